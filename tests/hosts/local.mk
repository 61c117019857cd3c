if SHARED
SCRIPT_TESTS += %D%/untidy.py
SCRIPT_HOSTS += %D%/host %D%/copies
PLUGINS += %D%/plugin.la %D%/destructing.la
endif
%C%_host_SOURCES = %D%/host.c %D%/host.h %D%/callbacks.c %D%/outputs.c \
	%D%/watched.c
%C%_host_LDADD = libbenchctr.la -ldl
%C%_copies_LDADD = -ldl

# Without an -rpath, libtool would make an archive.
PLUGIN_LDFLAGS = -module -avoid-version -shared -rpath /nowhere
%C%_plugin_la_LDFLAGS = $(PLUGIN_LDFLAGS)
%C%_plugin_la_LIBADD = libbenchctr.la
%C%_destructing_la_SOURCES = %D%/plugin.c
%C%_destructing_la_CPPFLAGS = $(AM_CPPFLAGS) -DWITH_DESTRUCTOR
%C%_destructing_la_LDFLAGS = $(PLUGIN_LDFLAGS)
%C%_destructing_la_LIBADD = libbenchctr.la

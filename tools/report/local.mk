if READERS
tools_benchctr_SOURCES += \
	%D%/command.c \
	%D%/convert.c %D%/convert.h \
	%D%/data.c %D%/data.h \
	%D%/html.h \
	%D%/measures.c %D%/measures.h \
	%D%/pprof.h \
	%D%/trace.c %D%/trace.h \
	%D%/trace_tracks.c %D%/trace_tracks.h
endif

if PPROF
tools_benchctr_SOURCES += %D%/pprof.c
nodist_tools_benchctr_SOURCES += %D%/pprof.pb-c.c
COMMAND_LIBS += $(PPROF_LIBS)
$(tools_benchctr_OBJECTS): | %D%/pprof.pb-c.c
endif

# The code must match the installed protobuf-c, so it is never distributed.
%D%/pprof.pb-c.c: %D%/pprof.proto
	$(AM_V_GEN)$(PROTOC_C) -I$(srcdir) --c_out=. $(srcdir)/%D%/pprof.proto
EXTRA_DIST += %D%/pprof.proto
MOSTLYCLEANFILES += %D%/pprof.pb-c.c %D%/pprof.pb-c.h

include %D%/html/local.mk

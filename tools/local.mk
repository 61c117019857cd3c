bin_PROGRAMS = %D%/benchctr
tools_benchctr_SOURCES = %D%/main.c
nodist_tools_benchctr_SOURCES =
tools_benchctr_CPPFLAGS = $(AM_CPPFLAGS) -DINCLUDEDIR='"$(includedir)"' \
	$(YAJL_CFLAGS) $(MUPARSER_CFLAGS) $(NCURSES_CFLAGS) $(PPROF_CFLAGS)
# Not AM_LDFLAGS, which is for programs that are never installed.
tools_benchctr_LDFLAGS =
tools_benchctr_LDADD = $(COMMAND_JIT) libbenchctr.la $(COMMAND_LIBS)
# The other libraries that the subcommands of this build need.
COMMAND_LIBS = -lm

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = %D%/completion/benchctr

include %D%/common/local.mk
include %D%/read/local.mk
include %D%/diff/local.mk
include %D%/dump/local.mk
include %D%/events/local.mk
include %D%/model/local.mk
include %D%/ps/local.mk
include %D%/report/local.mk
include %D%/run/local.mk
include %D%/stat/local.mk
include %D%/top/local.mk

# Failure injection. The libraries' own objects are linked, with --wrap for
# each function that inject.c has a wrapper for.

WRAPPED_LINK = $(AM_LDFLAGS) -Wl,@%D%/wraps
WRAPPED_LIBS = $(filter-out lib/base/%,$(libbenchctr_jit_la_OBJECTS)) \
	$(libbenchctr_la_OBJECTS) $(ELF_LIBS)
CLEANFILES += %D%/wraps %D%/subject.bpf.o

%D%/wraps: %D%/inject.$(OBJEXT)
	$(AM_V_GEN)$(NM) $< | sed -n 's/.* T __wrap_/--wrap=/p' >$@

if NATIVE
if JIT
if HAVE_CLANG
SUITES += %D%/sweep
endif
endif
endif
%C%_sweep_SOURCES = \
	%D%/counters.c \
	%D%/dumps.c \
	%D%/events.c \
	%D%/graphs.c \
	%D%/inject.c %D%/inject.h \
	%D%/jit.c \
	%D%/scenario.c %D%/scenario.h \
	%D%/scopes.c \
	%D%/snapshots.c \
	%D%/stores.c \
	%D%/sweep.c
%C%_sweep_LDFLAGS = $(WRAPPED_LINK)
%C%_sweep_LDADD = $(WRAPPED_LIBS)
EXTRA_%C%_sweep_DEPENDENCIES = libbenchctr-jit.la %D%/wraps %D%/subject.bpf.o
%D%/jit.$(OBJEXT): AM_CPPFLAGS += -DBUILD_DIR='"$(abs_builddir)"'
%D%/stores.$(OBJEXT): AM_CPPFLAGS += \
	-DSAMPLE_CORE='"$(abs_srcdir)/tests/torture/fuzz/seeds/stores/core"'

# The command once more, likewise.
EXTRA_PROGRAMS += %D%/benchctr
%C%_benchctr_SOURCES = %D%/command.c %D%/inject.c
%C%_benchctr_LDFLAGS = $(WRAPPED_LINK)
%C%_benchctr_LDADD = $(tools_benchctr_OBJECTS) $(WRAPPED_LIBS) $(COMMAND_LIBS)
EXTRA_%C%_benchctr_DEPENDENCIES = tools/benchctr$(EXEEXT) %D%/wraps \
	%D%/subject.bpf.o

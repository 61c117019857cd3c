.PHONY: bench
if BENCH
bench: %D%/bench
	@%D%/bench $(SECTIONS)
else
bench:
	@echo "configure left the benchmark out" >&2; exit 1
endif

EXTRA_PROGRAMS += %D%/bench
%C%_bench_SOURCES = \
	%D%/c_api.c \
	%D%/distributions.c \
	%D%/disturbance.c \
	%D%/harness.c %D%/harness.h \
	%D%/host.c %D%/host.h \
	%D%/increments.c %D%/increments.h \
	%D%/main.c \
	%D%/million.c \
	%D%/operations.c %D%/operations.h \
	%D%/placement.c \
	%D%/plain.c \
	%D%/regions.c %D%/regions.h \
	%D%/sample.c %D%/sample.h \
	%D%/scaling.c \
	%D%/scopes.c \
	%D%/sections.h \
	%D%/stops.c \
	%D%/store.c \
	%D%/stubs.c \
	%D%/sums.c \
	%D%/threads.c \
	%D%/windows.c \
	tests/flow/shapes.c
%C%_bench_CPPFLAGS = $(AM_CPPFLAGS)
%C%_bench_LDADD = libbenchctr.la

if STAT
%C%_bench_SOURCES += %D%/watching.c
%C%_bench_CPPFLAGS += -DCOMMAND='"$(abs_builddir)/tools/benchctr"'
bench: tools/benchctr$(EXEEXT)
endif
if PAPI_SDE
%C%_bench_SOURCES += %D%/peer_papi.c %D%/peer_papi_read.c
%C%_bench_CPPFLAGS += -DHAVE_PAPI_SDE
%C%_bench_LDADD += -lpapi -lsde
endif
if TBB
%C%_bench_SOURCES += %D%/peer_tbb.cc
%C%_bench_CPPFLAGS += -DHAVE_TBB $(TBB_CFLAGS)
%C%_bench_LDADD += $(TBB_LIBS)
endif
if PROMETHEUS_CPP
%C%_bench_SOURCES += %D%/peer_prometheus.cc
%C%_bench_CPPFLAGS += -DHAVE_PROMETHEUS_CPP $(PROMETHEUS_CPP_CFLAGS)
%C%_bench_LDADD += $(PROMETHEUS_CPP_LIBS)
endif

if JIT
if HAVE_CLANG
%C%_bench_SOURCES += \
	examples/bpf/native/list.c \
	%D%/jit.c \
	%D%/loads.c \
	%D%/profile.c \
	%D%/programs/list.c %D%/programs/list.h \
	%D%/variant.c %D%/variant.h
%C%_bench_CPPFLAGS += -DHAVE_JIT -DCLANG='"$(CLANG)"' \
	-DEXAMPLES_FOLDER='"$(abs_builddir)/examples/bpf"' \
	-DBPF_COMPILER='"$(BENCH_CLANG)"' -DNATIVE_COMPILER='"$(CC)"'
%C%_bench_LDADD += $(BENCH_NATIVE_OBJS) libbenchctr-jit.la -lm -ldl
EXTRA_%C%_bench_DEPENDENCIES = $(BENCH_BPF_OBJS) $(PEER_OBJS)
endif
endif

include %D%/programs/local.mk

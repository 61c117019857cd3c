ACLOCAL_AMFLAGS = -I m4

WARNINGS = -Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -Wwrite-strings \
	-Wno-unused-parameter $(WERROR)
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include
AM_CFLAGS = -std=gnu11 -pthread $(WARNINGS) -Wmissing-prototypes \
	-Wstrict-prototypes
AM_CXXFLAGS = -std=gnu++17 -pthread $(WARNINGS) -Wmissing-declarations
LDADD = libbenchctr.la

EXTRA_DIST = README.md docs scripts .clang-format .clang-tidy lib/benchctr.map

# The library

pkginclude_HEADERS = \
	include/benchctr/baseline.h \
	include/benchctr/benchctr.h \
	include/benchctr/common.h \
	include/benchctr/counter.h \
	include/benchctr/dump.h \
	include/benchctr/event.h \
	include/benchctr/gauge.h \
	include/benchctr/init.h \
	include/benchctr/inline.h \
	include/benchctr/safepoint.h \
	include/benchctr/snapshot.h \
	include/benchctr/stub.h

pkgconfig_DATA = benchctr.pc
lib_LTLIBRARIES = libbenchctr.la

libbenchctr_la_SOURCES = \
	arch/aarch64/encode.h \
	arch/aarch64/host.h \
	arch/aarch64/poll.c \
	arch/aarch64/stub.c \
	arch/aarch64/trampoline.S \
	arch/code.h \
	arch/poll.h \
	arch/sparc/encode.h \
	arch/sparc/host.h \
	arch/sparc/poll.c \
	arch/sparc/stub.c \
	arch/sparc/trampoline.S \
	arch/target.h \
	arch/targets.c \
	arch/x86_64/encode.h \
	arch/x86_64/host.h \
	arch/x86_64/poll.c \
	arch/x86_64/stub.c \
	arch/x86_64/trampoline.S \
	lib/core/block.c \
	lib/core/block.h \
	lib/core/count.c \
	lib/core/error.c \
	lib/core/error.h \
	lib/core/name.c \
	lib/core/name.h \
	lib/core/options.c \
	lib/core/options.h \
	lib/core/pages.c \
	lib/core/pages.h \
	lib/core/process.c \
	lib/core/process.h \
	lib/core/rcu.c \
	lib/core/rcu.h \
	lib/core/read.c \
	lib/core/registry.c \
	lib/core/registry.h \
	lib/core/sum.c \
	lib/core/thread.c \
	lib/core/thread.h \
	lib/core/util.h \
	lib/core/view.c \
	lib/core/view.h \
	lib/dump/dumper.c \
	lib/dump/dumper.h \
	lib/dump/fork.c \
	lib/dump/format/csv.c \
	lib/dump/format/format.c \
	lib/dump/format/format.h \
	lib/dump/format/graal.c \
	lib/dump/format/json.c \
	lib/dump/format/prometheus.c \
	lib/dump/format/text.c \
	lib/dump/format/text.h \
	lib/dump/format/text_events.c \
	lib/dump/orphan.c \
	lib/dump/output.c \
	lib/dump/output.h \
	lib/dump/settings.c \
	lib/dump/settings.h \
	lib/dump/trigger.c \
	lib/dump/wait.c \
	lib/dump/window.c \
	lib/dump/worker.c \
	lib/environment.c \
	lib/environment.h \
	lib/init.c \
	lib/init.h \
	lib/pmu/direct.c \
	lib/pmu/direct.h \
	lib/pmu/event.h \
	lib/pmu/generic.c \
	lib/pmu/group.c \
	lib/pmu/group.h \
	lib/pmu/list.c \
	lib/pmu/parse.c \
	lib/pmu/pmu.h \
	lib/pmu/probe.c \
	lib/pmu/region.c \
	lib/pmu/set.c \
	lib/pmu/tally.c \
	lib/pmu/thread_events.c \
	lib/pmu/thread_events.h \
	lib/pmu/total.c \
	lib/safepoint/futex.c \
	lib/safepoint/managed.c \
	lib/safepoint/request.c \
	lib/safepoint/safepoint.h \
	lib/snapshot/baseline.c \
	lib/snapshot/build.c \
	lib/snapshot/by_thread.c \
	lib/snapshot/delta.c \
	lib/snapshot/events.c \
	lib/snapshot/filter.c \
	lib/snapshot/gauge.c \
	lib/snapshot/gauge.h \
	lib/snapshot/snapshot.c \
	lib/snapshot/snapshot.h \
	lib/snapshot/table.c \
	lib/snapshot/table.h \
	lib/snapshot/take.c \
	lib/stub/emit.c \
	lib/stub/flush.c \
	lib/stub/patch.c \
	lib/stub/plan.c \
	lib/stub/poll.c \
	lib/stub/request.c \
	lib/stub/request.h

if LIBPFM
libbenchctr_la_SOURCES += lib/pmu/libpfm.c
else
libbenchctr_la_SOURCES += lib/pmu/no_libpfm.c
endif

libbenchctr_la_CPPFLAGS = $(AM_CPPFLAGS) -include config.h $(URCU_CFLAGS)
libbenchctr_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_la_LIBADD = $(URCU_LIBS) $(PFM_LIBS)
# nodelete: threads run our destructor at their exit, even after dlclose().
# now: a signal handler's first count must not enter the dynamic linker.
libbenchctr_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--version-script=$(srcdir)/lib/benchctr.map
EXTRA_libbenchctr_la_DEPENDENCIES = lib/benchctr.map

# Examples

noinst_PROGRAMS = examples/minimal

if SCANNER
noinst_PROGRAMS += examples/scanner/scanner
endif
examples_scanner_scanner_SOURCES = \
	examples/scanner/compile.cc \
	examples/scanner/compile.h \
	examples/scanner/main.cc \
	examples/scanner/pattern.cc \
	examples/scanner/pattern.h

# The benchmark

EXTRA_PROGRAMS = tests/bench/bench
CLEANFILES = $(EXTRA_PROGRAMS)

tests_bench_bench_SOURCES = \
	tests/bench/c_api.c \
	tests/bench/harness.c \
	tests/bench/harness.h \
	tests/bench/increments.c \
	tests/bench/increments.h \
	tests/bench/main.c \
	tests/bench/plain.c \
	tests/bench/regions.c \
	tests/bench/regions.h \
	tests/bench/sample.c \
	tests/bench/sample.h \
	tests/bench/sections.h \
	tests/bench/stops.c \
	tests/bench/stubs.c \
	tests/bench/sums.c
tests_bench_bench_CPPFLAGS = $(AM_CPPFLAGS)
tests_bench_bench_LDADD = $(LDADD)

if PAPI_SDE
tests_bench_bench_SOURCES += tests/bench/peer_papi.c tests/bench/peer_papi_read.c
tests_bench_bench_CPPFLAGS += -DHAVE_PAPI_SDE
tests_bench_bench_LDADD += -lpapi -lsde
endif
if TBB
tests_bench_bench_SOURCES += tests/bench/peer_tbb.cc
tests_bench_bench_CPPFLAGS += -DHAVE_TBB $(TBB_CFLAGS)
tests_bench_bench_LDADD += $(TBB_LIBS)
endif
if PROMETHEUS_CPP
tests_bench_bench_SOURCES += tests/bench/peer_prometheus.cc
tests_bench_bench_CPPFLAGS += -DHAVE_PROMETHEUS_CPP $(PROMETHEUS_CPP_CFLAGS)
tests_bench_bench_LDADD += $(PROMETHEUS_CPP_LIBS)
endif

.PHONY: bench
if BENCH
bench: tests/bench/bench
	@tests/bench/bench $(SECTIONS)
else
bench:
	@echo "configure left the benchmark out" >&2; exit 1
endif

# Tests

TEST_EXTENSIONS = .py .sh
PY_LOG_COMPILER = python3
SH_LOG_COMPILER = bash
EXTRA_DIST += tests/cross.sh tests/disassembly.py tests/formats.py \
	tests/install.sh tests/outside.c tests/perf_stat.sh tests/scanner.sh

EXTRA_DIST += tests/safepoint/model.sh tests/safepoint/stop.pml

SUITE = tests/libsuite.la
tests_libsuite_la_SOURCES = \
	tests/support/main.c \
	tests/support/process.c \
	tests/support/process.h \
	tests/support/support.c \
	tests/support/support.h
tests_libsuite_la_LIBADD = libbenchctr.la $(CHECK_LIBS)

tests_counter_LDADD = $(SUITE)
tests_dump_LDADD = $(SUITE)
tests_environment_LDADD = $(SUITE)
tests_events_LDADD = $(SUITE) $(PFM_LIBS)
tests_fiber_LDADD = $(SUITE)
tests_fork_LDADD = $(SUITE)
tests_host_LDADD = $(SUITE)
tests_malloc_LDADD = $(SUITE)
tests_output_LDADD = $(SUITE)
tests_safepoint_stop_LDADD = $(SUITE)
tests_signal_LDADD = $(SUITE)
tests_snapshot_LDADD = $(SUITE)
tests_stub_api_LDADD = $(SUITE)
tests_stub_foreign_LDADD = $(SUITE)
tests_stub_run_LDADD = $(SUITE)
tests_tally_LDADD = $(SUITE)
tests_thread_exit_LDADD = $(SUITE)
tests_threads_LDADD = $(SUITE)
tests_urcu_LDADD = $(SUITE) $(URCU_LIBS)
tests_write_LDADD = $(SUITE)

tests_events_CPPFLAGS = $(AM_CPPFLAGS) -include config.h

tests_dlopen_CPPFLAGS = $(AM_CPPFLAGS) \
	-DLIBRARY_PATH='"$(abs_builddir)/.libs/libbenchctr.so"'
tests_dlopen_LDADD = $(CHECK_LIBS)
EXTRA_tests_dlopen_DEPENDENCIES = libbenchctr.la

tests_stub_run_SOURCES = \
	tests/stub/machine.h \
	tests/stub/run.c \
	tests/stub/trial.c \
	tests/stub/trial.h

GUEST_SUPPORT = tests/guest/guest.c tests/guest/guest.h
tests_guest_exact_SOURCES = tests/guest/exact.c $(GUEST_SUPPORT)
tests_guest_exact_LDADD = $(SUITE)
tests_guest_status_SOURCES = tests/guest/status.c $(GUEST_SUPPORT)
tests_guest_status_LDADD = $(SUITE)
tests_guest_init_LDADD =

tests_listing_listing_SOURCES = \
	tests/listing/aarch64.c \
	tests/listing/listing.h \
	tests/listing/main.c \
	tests/listing/sparc.c \
	tests/listing/x86_64.c

if TESTS_ENABLED
AM_CPPFLAGS += $(CHECK_CFLAGS) $(URCU_CFLAGS)
check_LTLIBRARIES = $(SUITE)
check_PROGRAMS = $(SUITES) tests/formats_host tests/listing/listing
TESTS = $(SUITES)
# Programs, not wrapper scripts, so that an emulator can run them.
AM_LDFLAGS = -no-install

SUITES = \
	tests/counter \
	tests/dump \
	tests/environment \
	tests/events \
	tests/fiber \
	tests/fork \
	tests/host \
	tests/malloc \
	tests/output \
	tests/safepoint/stop \
	tests/signal \
	tests/snapshot \
	tests/stub/api \
	tests/stub/foreign \
	tests/tally \
	tests/thread_exit \
	tests/threads \
	tests/urcu \
	tests/write

if SHARED
SUITES += tests/dlopen
endif
if HOST_X86_64
SUITES += tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_x86_64.c tests/stub/machine_x86_64.S
endif
if HOST_SPARC64
SUITES += tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_sparc.c tests/stub/machine_sparc.S
endif
if HOST_AARCH64
SUITES += tests/stub/run
tests_stub_run_SOURCES += tests/stub/abi_aarch64.c tests/stub/machine_aarch64.S
# Only scripts/guest.sh runs these.
check_PROGRAMS += tests/guest/exact tests/guest/init tests/guest/status
endif
if NATIVE
TESTS += tests/disassembly.py tests/formats.py
endif
if SCANNER
TESTS += tests/perf_stat.sh tests/scanner.sh
endif
endif

include parts/flow.am
include parts/jit.am
include parts/lower.am
include parts/jit_tests.am
include parts/tools.am

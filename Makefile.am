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
	include/benchctr/gauge.h \
	include/benchctr/init.h \
	include/benchctr/inline.h \
	include/benchctr/snapshot.h \
	include/benchctr/stub.h

pkgconfig_DATA = benchctr.pc
lib_LTLIBRARIES = libbenchctr.la

libbenchctr_la_SOURCES = \
	arch/code.h \
	arch/target.h \
	arch/targets.c \
	arch/x86_64/encode.h \
	arch/x86_64/stub.c \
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
	lib/dump/format/csv.c \
	lib/dump/format/format.c \
	lib/dump/format/format.h \
	lib/dump/format/graal.c \
	lib/dump/format/json.c \
	lib/dump/format/prometheus.c \
	lib/dump/format/text.c \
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
	lib/snapshot/baseline.c \
	lib/snapshot/build.c \
	lib/snapshot/by_thread.c \
	lib/snapshot/delta.c \
	lib/snapshot/filter.c \
	lib/snapshot/gauge.c \
	lib/snapshot/gauge.h \
	lib/snapshot/snapshot.c \
	lib/snapshot/snapshot.h \
	lib/snapshot/table.c \
	lib/snapshot/table.h \
	lib/snapshot/take.c \
	lib/stub/emit.c \
	lib/stub/patch.c \
	lib/stub/plan.c \
	lib/stub/request.c \
	lib/stub/request.h

libbenchctr_la_CPPFLAGS = $(AM_CPPFLAGS) -include config.h $(URCU_CFLAGS)
libbenchctr_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_la_LIBADD = $(URCU_LIBS)
# nodelete: threads run our destructor at their exit, even after dlclose().
# now: a signal handler's first count must not enter the dynamic linker.
libbenchctr_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--version-script=$(srcdir)/lib/benchctr.map
EXTRA_libbenchctr_la_DEPENDENCIES = lib/benchctr.map

# Examples

noinst_PROGRAMS = examples/minimal

# Whole folders go into the tarball, so that no script or sample is missed.
# EXTRA_DIST would take the build's folder of that name too.
dist-hook:
	cp -fpR $(srcdir)/%D% $(distdir)
	chmod -R u+w $(distdir)
	find $(distdir) -name __pycache__ -prune -exec rm -r {} +

# Each folder adds to these.
# Check programs, each made of one C file unless its folder says otherwise:
SUITES =
# Scripts, which cannot run in a cross build, and the programs that they start:
SCRIPT_TESTS =
SCRIPT_HOSTS =
PLUGINS =
# Scripts that need heavy outside tools, for `scripts/check outside`:
OUTSIDE_TESTS =

if TESTS_ENABLED
AM_CPPFLAGS += $(CHECK_CFLAGS)
# Programs, not wrapper scripts, so that an emulator can run them.
AM_LDFLAGS = -no-install
check_LTLIBRARIES = $(SUITE) $(JIT_SUITE) $(PLUGINS)
check_PROGRAMS = $(SUITES) $(GUEST_TESTS)
TESTS = $(SUITES)
if NATIVE
check_PROGRAMS += $(SCRIPT_HOSTS)
TESTS += $(SCRIPT_TESTS)
endif
endif

TEST_EXTENSIONS = .py .sh
PY_LOG_COMPILER = python3
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export PYTHONPATH=$(abs_srcdir)/%D%/support \
	PYTHONDONTWRITEBYTECODE=1 CLANG_NEWEST='$(CLANG_NEWEST)';

# It has a main(), and is what a program links unless it names its own LDADD.
SUITE = %D%/libsuite.la
LDADD = $(SUITE)
%C%_libsuite_la_SOURCES = \
	%D%/support/main.c \
	%D%/support/process.c %D%/support/process.h \
	%D%/support/safe_fork.h \
	%D%/support/support.c %D%/support/support.h
%C%_libsuite_la_LIBADD = libbenchctr.la $(CHECK_LIBS)

include %D%/core/local.mk
include %D%/stub/local.mk
include %D%/arch/local.mk
include %D%/family/local.mk
include %D%/scope/local.mk
include %D%/safepoint/local.mk
include %D%/pmu/local.mk
include %D%/flow/local.mk
include %D%/profile/local.mk
include %D%/weights/local.mk
include %D%/symbols/local.mk
include %D%/snapshot/local.mk
include %D%/format/local.mk
include %D%/dump/local.mk
include %D%/store/local.mk
include %D%/hosts/local.mk
include %D%/disabled/local.mk
include %D%/small/local.mk
include %D%/jit/local.mk
include %D%/llvm/local.mk
include %D%/tools/local.mk
include %D%/examples/local.mk
include %D%/manual/local.mk
include %D%/compat/local.mk
include %D%/bench/local.mk
include %D%/torture/local.mk

pkgconfig_DATA = benchctr.pc
lib_LTLIBRARIES = libbenchctr.la

libbenchctr_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden \
	-ffunction-sections -fdata-sections
# nodelete: threads run our destructor at their exit, even after dlclose().
# now: a signal handler's first count must not enter the dynamic linker.
libbenchctr_la_LDFLAGS = -version-info 1:0:1 -Wl,-z,nodelete -Wl,-z,now \
	-Wl,--version-script=$(srcdir)/%D%/benchctr.map
EXTRA_libbenchctr_la_DEPENDENCIES = %D%/benchctr.map
EXTRA_DIST += %D%/benchctr.map

libbenchctr_la_SOURCES += %D%/inline.c

# Every static program takes these, for the BENCHCTR_* variables. They run seldom,
# or spend their time in system calls and stdio, so they are compiled for size.
SELDOM_RUN = callback/* dump/* format/* outside/* pmu/* store/* \
	base/futex base/last_error base/pages base/parse base/warn \
	core/descriptions core/fork core/keep core/process core/room core/root \
	core/start family/label profile/rows safepoint/request \
	snapshot/delta snapshot/notes \
	snapshot/answers snapshot/build snapshot/by_thread snapshot/descriptions \
	snapshot/events snapshot/rank snapshot/rank_name snapshot/records \
	snapshot/scopes snapshot/summary
COMPILED_FOR_SIZE = $(filter-out %-direct.lo %-region.lo,$(filter \
	$(subst *,%,$(addprefix %D%/,$(subst /,/libbenchctr_la-,$(SELDOM_RUN:=.lo)))), \
	$(libbenchctr_la_OBJECTS)))
$(COMPILED_FOR_SIZE): override CFLAGS := $(CFLAGS:-O2=-Os)

# All of it as two files. The tarball has them, and git does not.
.PHONY: amalgamation dist-amalgamation
amalgamation:
	$(AM_V_GEN)$(srcdir)/scripts/amalgamate.py $@
dist-hook: dist-amalgamation
dist-amalgamation:
	$(srcdir)/scripts/amalgamate.py $(distdir)/amalgamation

include %D%/base/local.mk
include %D%/store/local.mk
include %D%/core/local.mk
include %D%/stub/local.mk
include %D%/callback/local.mk
include %D%/gauge/local.mk
include %D%/family/local.mk
include %D%/scope/local.mk
include %D%/safepoint/local.mk
include %D%/pmu/local.mk
include %D%/flow/local.mk
include %D%/profile/local.mk
include %D%/symbols/local.mk
include %D%/snapshot/local.mk
include %D%/weights/local.mk
include %D%/format/local.mk
include %D%/outside/local.mk
include %D%/dump/local.mk
include %D%/listing/local.mk
include %D%/jit/local.mk
include %D%/llvm/local.mk

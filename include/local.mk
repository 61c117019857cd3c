pkginclude_HEADERS = \
	%D%/benchctr/baseline.h \
	%D%/benchctr/benchctr.h \
	%D%/benchctr/common.h \
	%D%/benchctr/counter.h \
	%D%/benchctr/distribution.h \
	%D%/benchctr/dump.h \
	%D%/benchctr/event.h \
	%D%/benchctr/family.h \
	%D%/benchctr/flow.h \
	%D%/benchctr/frequency.h \
	%D%/benchctr/gauge.h \
	%D%/benchctr/init.h \
	%D%/benchctr/inline.h \
	%D%/benchctr/outside.h \
	%D%/benchctr/perf_map.h \
	%D%/benchctr/probe.h \
	%D%/benchctr/safepoint.h \
	%D%/benchctr/scope.h \
	%D%/benchctr/snapshot.h \
	%D%/benchctr/stub.h \
	%D%/benchctr/summary.h \
	%D%/benchctr/table.h \
	%D%/benchctr/timer.h \
	%D%/benchctr/type_profile.h

if JIT
pkginclude_HEADERS += \
	%D%/benchctr/bpf.h \
	%D%/benchctr/jit.h \
	%D%/benchctr/profile.h \
	%D%/benchctr/profile_write.h
endif

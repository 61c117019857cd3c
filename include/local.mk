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
	%D%/benchctr/llvm.h \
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

disableddir = $(pkgincludedir)/disabled
disabled_HEADERS = \
	%D%/benchctr/disabled/baseline.h \
	%D%/benchctr/disabled/common.h \
	%D%/benchctr/disabled/compiler.h \
	%D%/benchctr/disabled/counter.h \
	%D%/benchctr/disabled/distribution.h \
	%D%/benchctr/disabled/dump.h \
	%D%/benchctr/disabled/event.h \
	%D%/benchctr/disabled/family.h \
	%D%/benchctr/disabled/flow.h \
	%D%/benchctr/disabled/frequency.h \
	%D%/benchctr/disabled/gauge.h \
	%D%/benchctr/disabled/init.h \
	%D%/benchctr/disabled/llvm.h \
	%D%/benchctr/disabled/outside.h \
	%D%/benchctr/disabled/perf_map.h \
	%D%/benchctr/disabled/probe.h \
	%D%/benchctr/disabled/safepoint.h \
	%D%/benchctr/disabled/scope.h \
	%D%/benchctr/disabled/snapshot.h \
	%D%/benchctr/disabled/stub.h \
	%D%/benchctr/disabled/summary.h \
	%D%/benchctr/disabled/table.h \
	%D%/benchctr/disabled/timer.h \
	%D%/benchctr/disabled/type_profile.h

if JIT
pkginclude_HEADERS += \
	%D%/benchctr/bpf.h \
	%D%/benchctr/jit.h \
	%D%/benchctr/profile.h \
	%D%/benchctr/profile_write.h
endif

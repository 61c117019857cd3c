libbenchctr_la_SOURCES += \
	%D%/code.h \
	%D%/header.h \
	%D%/pmu.h \
	%D%/poll.h \
	%D%/select.h \
	%D%/target.h \
	%D%/targets.c

EXTRA_DIST += %D%/notes.inc

libbenchctr_jit_la_SOURCES += %D%/lower.h %D%/lowerings.c %D%/op.h

include %D%/aarch64/local.mk
include %D%/sparc/local.mk
include %D%/x86_64/local.mk

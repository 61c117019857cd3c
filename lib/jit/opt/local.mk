libbenchctr_jit_la_SOURCES += \
	%D%/calls.c \
	%D%/fuse.c \
	%D%/fuse_address.c \
	%D%/fuse_bits.c \
	%D%/fuser.h \
	%D%/guess.c \
	%D%/liveness.c \
	%D%/opt.h \
	%D%/outline.c \
	%D%/poll.c \
	%D%/predicate.c \
	%D%/price.c \
	%D%/probe.c \
	%D%/prober.h \
	%D%/propagate.c \
	%D%/targets.c \
	%D%/unroll.c \
	%D%/weigh.c

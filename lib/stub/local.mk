libbenchctr_la_SOURCES += \
	%D%/check.c %D%/check.h \
	%D%/emit.c \
	%D%/flush.c \
	%D%/incr.c \
	%D%/patch.c \
	%D%/plan.c \
	%D%/poll.c \
	%D%/write.c

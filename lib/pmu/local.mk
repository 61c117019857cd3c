libbenchctr_la_SOURCES += \
	%D%/cover.c %D%/cover.h \
	%D%/direct.c %D%/direct.h \
	%D%/event.h \
	%D%/generic.c \
	%D%/group.c %D%/group.h \
	%D%/libpfm.c %D%/libpfm.h \
	%D%/list.c \
	%D%/meter.c %D%/meter.h \
	%D%/parse.c \
	%D%/pmu.h \
	%D%/probe.c \
	%D%/region.c \
	%D%/scale.c \
	%D%/set.c \
	%D%/share.c \
	%D%/sum.c \
	%D%/sysfs.c %D%/sysfs.h \
	%D%/terms.c \
	%D%/threads.c %D%/threads.h \
	%D%/total.c

libbenchctr_la_SOURCES += \
	%D%/axes.c %D%/axes.h \
	%D%/block.c %D%/block.h \
	%D%/change.c %D%/change.h \
	%D%/count.c \
	%D%/counters.c %D%/counters.h \
	%D%/dead.c %D%/dead.h \
	%D%/descriptions.c %D%/descriptions.h \
	%D%/fallback.c %D%/fallback.h \
	%D%/fork.c \
	%D%/hooks.h \
	%D%/index.c %D%/index.h \
	%D%/keep.c %D%/keep.h \
	%D%/name.c %D%/name.h \
	%D%/names.c %D%/names.h \
	%D%/owned.c \
	%D%/pool.c %D%/pool.h \
	%D%/process.c %D%/process.h \
	%D%/registry.c %D%/registry.h \
	%D%/room.c %D%/room.h \
	%D%/root.c %D%/root.h \
	%D%/scan.c %D%/scan.h \
	%D%/start.c \
	%D%/sum.c \
	%D%/thread.c %D%/thread.h \
	%D%/vector.c \
	%D%/view.c %D%/view.h

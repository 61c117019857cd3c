libbenchctr_la_SOURCES += \
	%D%/block.c %D%/block.h \
	%D%/change.c %D%/change.h \
	%D%/count.c \
	%D%/dead.c %D%/dead.h \
	%D%/index.c %D%/index.h \
	%D%/init.c %D%/init.h \
	%D%/pool.c %D%/pool.h \
	%D%/process.c %D%/process.h \
	%D%/rcu.c %D%/rcu.h \
	%D%/rcu_fork.c \
	%D%/read.c \
	%D%/registry.c %D%/registry.h \
	%D%/scan.c %D%/scan.h \
	%D%/sum.c \
	%D%/thread.c %D%/thread.h \
	%D%/view.c %D%/view.h

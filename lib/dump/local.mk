libbenchctr_la_SOURCES += \
	%D%/dumper.c %D%/dumper.h \
	%D%/environment.c \
	%D%/fork.c \
	%D%/heirs.c \
	%D%/keep.c %D%/keep.h \
	%D%/orphan.c \
	%D%/output.c %D%/output.h \
	%D%/replace.c %D%/replace.h \
	%D%/replace_draft.c \
	%D%/replace_sweep.c \
	%D%/settings.c %D%/settings.h \
	%D%/trigger.c \
	%D%/wait.c \
	%D%/window.c \
	%D%/window_dump.c \
	%D%/window_queue.c \
	%D%/window_write.c \
	%D%/worker.c \
	%D%/write.c

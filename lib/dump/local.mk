libbenchctr_la_SOURCES += \
	%D%/dumper.c %D%/dumper.h \
	%D%/environment.c \
	%D%/fork.c \
	%D%/orphan.c \
	%D%/output.c %D%/output.h \
	%D%/settings.c %D%/settings.h \
	%D%/trigger.c \
	%D%/wait.c \
	%D%/window.c \
	%D%/worker.c \
	%D%/write.c

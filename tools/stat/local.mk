if STAT
tools_benchctr_SOURCES += \
	%D%/stat.h \
	%D%/attach.c \
	%D%/command.c \
	%D%/endings.c \
	%D%/flags.c \
	%D%/measure.c \
	%D%/output.c \
	%D%/run.c %D%/run.h \
	%D%/signals.c \
	%D%/spread.c %D%/spread.h \
	%D%/table.c \
	%D%/threads.c
endif

if STAT
tools_benchctr_SOURCES += \
	%D%/stat.h \
	%D%/attach.c \
	%D%/command.c \
	%D%/cost.c \
	%D%/endings.c \
	%D%/flags.c \
	%D%/input.c %D%/input.h \
	%D%/labels.c \
	%D%/measure.c \
	%D%/medians.c \
	%D%/output.c \
	%D%/row.c \
	%D%/run.c %D%/run.h \
	%D%/signals.c \
	%D%/single.c \
	%D%/spread.c %D%/spread.h \
	%D%/table.c \
	%D%/threads.c \
	%D%/versus.c
endif

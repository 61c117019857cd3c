if STAT
tools_benchctr_SOURCES += \
	%D%/stat.h \
	%D%/command.c \
	%D%/flags.c \
	%D%/measure.c \
	%D%/output.c \
	%D%/signals.c \
	%D%/spread.c %D%/spread.h \
	%D%/table.c \
	%D%/threads.c
endif

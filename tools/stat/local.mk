if STAT
tools_benchctr_SOURCES += \
	%D%/command.c \
	%D%/flags.c %D%/flags.h \
	%D%/measure.c %D%/measure.h \
	%D%/output.c %D%/output.h \
	%D%/signals.c %D%/signals.h \
	%D%/spread.c %D%/spread.h \
	%D%/table.c \
	%D%/threads.c %D%/threads.h
endif

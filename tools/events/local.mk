tools_benchctr_SOURCES += \
	%D%/command.c \
	%D%/print.c %D%/print.h

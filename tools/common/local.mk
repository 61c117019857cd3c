tools_benchctr_SOURCES += \
	%D%/addresses.c %D%/addresses.h \
	%D%/by_name.c %D%/by_name.h \
	%D%/command.h \
	%D%/identity.c %D%/identity.h \
	%D%/merge.c %D%/merge.h \
	%D%/message.c \
	%D%/result.c %D%/result.h \
	%D%/sum.c %D%/sum.h \
	%D%/terminal.c %D%/terminal.h \
	%D%/values.c %D%/values.h

if READERS
tools_benchctr_SOURCES += \
	%D%/command.c \
	%D%/convert.c %D%/convert.h \
	%D%/html.h
endif

include %D%/html/local.mk

if READERS
tools_benchctr_SOURCES += \
	%D%/command.c \
	%D%/compare.h \
	%D%/data.c \
	%D%/diff.h \
	%D%/globs.c \
	%D%/judge.c \
	%D%/load.c \
	%D%/text.c
endif

if RUN
tools_benchctr_SOURCES += \
	%D%/clang.c %D%/clang.h \
	%D%/command.c \
	%D%/dumps.c %D%/dumps.h \
	%D%/fault.c %D%/fault.h \
	%D%/file.c %D%/file.h \
	%D%/profile.c %D%/profile.h \
	%D%/workers.c %D%/workers.h
COMMAND_JIT = libbenchctr-jit.la
endif

if RUN
tools_benchctr_SOURCES += \
	%D%/run.h \
	%D%/child.c \
	%D%/clang.c \
	%D%/command.c \
	%D%/copies.c \
	%D%/dumps.c \
	%D%/fault.c \
	%D%/file.c \
	%D%/profile.c \
	%D%/workers.c
if READERS
tools_benchctr_SOURCES += %D%/weights.c
endif
COMMAND_JIT = libbenchctr-jit.la
endif

libbenchctr_la_SOURCES += \
	%D%/encode.h \
	%D%/sized.h \
	%D%/stub/host.h \
	%D%/stub/poll.c \
	%D%/stub/select.c \
	%D%/stub/stub.c \
	%D%/stub/trampoline.S

libbenchctr_jit_la_SOURCES += \
	%D%/jit/alu.c \
	%D%/jit/branch.c \
	%D%/jit/divide.c \
	%D%/jit/lower.c %D%/jit/lower.h \
	%D%/jit/memory.c \
	%D%/jit/shadow.c

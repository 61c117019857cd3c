libbenchctr_la_SOURCES += \
	%D%/encode.h \
	%D%/encode_alu.h \
	%D%/encode_branch.h \
	%D%/encode_memory.h \
	%D%/stub/host.h \
	%D%/stub/poll.c \
	%D%/stub/select.c \
	%D%/stub/stub.c \
	%D%/stub/trampoline.S

libbenchctr_jit_la_SOURCES += \
	%D%/jit/alu.c \
	%D%/jit/branch.c \
	%D%/jit/lower.c %D%/jit/lower.h \
	%D%/jit/memory.c \
	%D%/jit/shadow.c

libbenchctr_jit_la_SOURCES += \
	%D%/abandon.c \
	%D%/memory.c \
	%D%/profile_read.c \
	%D%/run.c \
	%D%/targets.c

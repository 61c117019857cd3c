libbenchctr_jit_la_SOURCES += \
	%D%/profiled_run.c \
	%D%/read_calls.c \
	%D%/read_profile.c \
	%D%/run.c %D%/run.h

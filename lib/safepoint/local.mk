libbenchctr_la_SOURCES += \
	%D%/futex.c \
	%D%/managed.c \
	%D%/request.c \
	%D%/safepoint.h

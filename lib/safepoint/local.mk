libbenchctr_la_SOURCES += \
	%D%/managed.c \
	%D%/request.c \
	%D%/safepoint.h

libbenchctr_la_SOURCES += \
	%D%/pack.c \
	%D%/register.c \
	%D%/rows.c \
	%D%/shape.h

libbenchctr_la_SOURCES += \
	%D%/file.c \
	%D%/gather.c \
	%D%/take.c \
	%D%/weigh.c \
	%D%/weights.h

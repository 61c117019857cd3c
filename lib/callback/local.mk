libbenchctr_la_SOURCES += \
	%D%/callback.c %D%/callback.h \
	%D%/lifetime.c \
	%D%/round.c %D%/round.h

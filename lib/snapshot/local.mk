libbenchctr_la_SOURCES += \
	%D%/baseline.c \
	%D%/build.c \
	%D%/by_thread.c \
	%D%/cells.c \
	%D%/delta.c \
	%D%/events.c \
	%D%/filter.c \
	%D%/gauge.c %D%/gauge.h \
	%D%/snapshot.c %D%/snapshot.h \
	%D%/table.c %D%/table.h \
	%D%/take.c

libbenchctr_la_SOURCES += \
	%D%/counters.c \
	%D%/heap.c %D%/heap.h \
	%D%/heap_fork.c %D%/heap_room.h \
	%D%/kept.c \
	%D%/labels.c %D%/labels.h \
	%D%/loan.c \
	%D%/scope.c %D%/scope.h

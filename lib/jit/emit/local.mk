libbenchctr_jit_la_SOURCES += \
	%D%/align.c \
	%D%/assemble.c \
	%D%/copy.c \
	%D%/exits.c \
	%D%/items.c %D%/items.h \
	%D%/layout.c %D%/layout.h \
	%D%/perf_map.c %D%/perf_map.h

libbenchctr_jit_la_SOURCES += \
	%D%/align.c \
	%D%/assemble.c \
	%D%/callee.c \
	%D%/copy.c \
	%D%/emit.h \
	%D%/exits.c \
	%D%/items.c %D%/items.h \
	%D%/layout.c %D%/layout.h \
	%D%/perf_map.c \
	%D%/places.c \
	%D%/select.c \
	%D%/shortcut.c \
	%D%/tables.c

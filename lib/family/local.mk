libbenchctr_la_SOURCES += \
	%D%/distribution.c \
	%D%/emit.c \
	%D%/family.c \
	%D%/handle.h \
	%D%/label.c %D%/label.h \
	%D%/labeller.c \
	%D%/table.c \
	%D%/type_rows.c

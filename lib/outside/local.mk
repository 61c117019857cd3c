libbenchctr_la_SOURCES += \
	%D%/core.c \
	%D%/image.c %D%/image.h \
	%D%/members.c \
	%D%/names.c \
	%D%/notes.c \
	%D%/process.c \
	%D%/search.c %D%/search.h \
	%D%/snapshot.c \
	%D%/source.c \
	%D%/stores.c %D%/stores.h

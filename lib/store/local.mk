libbenchctr_la_SOURCES += \
	%D%/file.c %D%/file.h \
	%D%/identity.c \
	%D%/layout.h \
	%D%/scopes.h

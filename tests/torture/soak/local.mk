EXTRA_PROGRAMS += %D%/soak
%C%_soak_SOURCES = \
	%D%/books.c \
	%D%/churn.c \
	%D%/code.c \
	%D%/dumps.c \
	%D%/forks.c \
	%D%/main.c \
	%D%/observe.c \
	%D%/scopes.c \
	%D%/soak.h \
	%D%/stops.c \
	%D%/usage.c
%C%_soak_LDADD = libbenchctr-jit.la libbenchctr.la

SCRIPT_TESTS += %D%/disassembly.py

SCRIPT_HOSTS += %D%/listing
%C%_listing_SOURCES = \
	%D%/aarch64.c \
	%D%/aarch64_jit.c \
	%D%/listing.h \
	%D%/main.c \
	%D%/select.c \
	%D%/sparc.c \
	%D%/x86_64.c \
	%D%/x86_64_jit.c
%C%_listing_LDADD = libbenchctr.la

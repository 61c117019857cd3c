if LLVM
SUITES += %D%/llvm
OUTSIDE_TESTS += %D%/newer_llvm.py
endif
%C%_llvm_SOURCES = \
	%D%/api.c \
	%D%/code.c \
	%D%/endings.c \
	%D%/random.c \
	%D%/run.c %D%/run.h \
	%D%/shapes.c
%C%_llvm_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CFLAGS)
%C%_llvm_LDADD = libbenchctr-llvm.la $(LLVM_LIBS) $(SUITE)

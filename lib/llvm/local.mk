if LLVM
pkgconfig_DATA += benchctr-llvm.pc
lib_LTLIBRARIES += libbenchctr-llvm.la
endif

libbenchctr_llvm_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CFLAGS)
libbenchctr_llvm_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libbenchctr_llvm_la_LIBADD = libbenchctr.la $(LLVM_LIBS)
libbenchctr_llvm_la_LDFLAGS = -version-info 0:0:0 \
	-Wl,--version-script=$(srcdir)/%D%/benchctr-llvm.map
EXTRA_libbenchctr_llvm_la_DEPENDENCIES = %D%/benchctr-llvm.map
EXTRA_DIST += %D%/benchctr-llvm.map

# libbenchctr hides the first two. A static link takes only one copy of each.
libbenchctr_llvm_la_SOURCES = \
	lib/base/error.c \
	lib/base/sized.c \
	%D%/calls.c \
	%D%/costs.c \
	%D%/count.c \
	%D%/edges.c \
	%D%/graph.c \
	%D%/instrument.c \
	%D%/ir.c %D%/ir.h \
	%D%/plan.h \
	%D%/rewrite.c \
	%D%/source.c

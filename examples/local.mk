noinst_PROGRAMS = %D%/minimal %D%/gc/gc
%C%_minimal_LDADD = libbenchctr.la
%C%_gc_gc_SOURCES = \
	%D%/gc/collect.c \
	%D%/gc/counts.c %D%/gc/counts.h \
	%D%/gc/heap.c %D%/gc/heap.h \
	%D%/gc/main.c \
	%D%/gc/object.h
%C%_gc_gc_LDADD = libbenchctr.la

if SCANNER
noinst_PROGRAMS += %D%/scanner/scanner
endif
%C%_scanner_scanner_SOURCES = \
	%D%/scanner/compile.cc %D%/scanner/compile.h \
	%D%/scanner/main.cc \
	%D%/scanner/pattern.cc %D%/scanner/pattern.h \
	%D%/scanner/profile.cc %D%/scanner/profile.h
%C%_scanner_scanner_LDADD = libbenchctr.la

if GOOGLE_BENCHMARK
noinst_PROGRAMS += %D%/google_benchmark/interpreter
endif
%C%_google_benchmark_interpreter_SOURCES = \
	%D%/google_benchmark/counts.h \
	%D%/google_benchmark/main.cc
%C%_google_benchmark_interpreter_CPPFLAGS = $(AM_CPPFLAGS) $(GOOGLE_BENCHMARK_CFLAGS)
%C%_google_benchmark_interpreter_LDADD = libbenchctr.la $(GOOGLE_BENCHMARK_LIBS)

if JIT
noinst_PROGRAMS += %D%/embed
endif
%C%_embed_LDADD = libbenchctr-jit.la libbenchctr.la

# These have Makefiles of their own, and use an installed copy.
EXTRA_DIST += %D%/recipes %D%/runtimes

include %D%/bpf/local.mk

libbenchctr_la_SOURCES += \
	%D%/analysis.h \
	%D%/components.c \
	%D%/derive.c \
	%D%/direct.c \
	%D%/dominators.c \
	%D%/dot.c \
	%D%/estimate.c \
	%D%/expect.c \
	%D%/frequency.c \
	%D%/graph.c %D%/graph.h \
	%D%/loops.c \
	%D%/nesting.c \
	%D%/path.c \
	%D%/placement.c %D%/placement.h \
	%D%/probes.c %D%/probes.h \
	%D%/query.c \
	%D%/scratch.c %D%/scratch.h \
	%D%/search.c %D%/search.h \
	%D%/spanning.c \
	%D%/strategy.c \
	%D%/stream.c %D%/stream.h \
	%D%/verify.c

if READERS
tools_benchctr_SOURCES += \
	%D%/benchmarks.c \
	%D%/command.c \
	%D%/compare.c %D%/compare.h \
	%D%/data.c \
	%D%/diff.h \
	%D%/findings.c \
	%D%/globs.c \
	%D%/judge.c \
	%D%/load.c \
	%D%/markdown.c \
	%D%/noise.c %D%/noise.h \
	%D%/numbers.c \
	%D%/options.c \
	%D%/order.c \
	%D%/pair.c \
	%D%/runs.c \
	%D%/table.c %D%/table.h \
	%D%/text.c
endif

libbenchctr_jit_la_SOURCES += \
	%D%/array.c \
	%D%/block.c \
	%D%/cases.c \
	%D%/check.c \
	%D%/count.c \
	%D%/elf.c \
	%D%/frame.c \
	%D%/function.c \
	%D%/helper.c \
	%D%/insn.h \
	%D%/labels.c \
	%D%/lines.c \
	%D%/link.c \
	%D%/load.h \
	%D%/object.h \
	%D%/options.c \
	%D%/pairs.c \
	%D%/stack_sizes.c \
	%D%/symbol.c \
	%D%/translate.c \
	%D%/undefined.c

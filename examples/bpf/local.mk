# The examples for the JIT. From each NAME.c come:
#   NAME.bpf.o     BPF in the host's byte order, for clang's default processor
#   NAME.bpf19.o   the same from clang 19, with the newest instructions
#   NAME.bpfnew.o  the same from $(CLANG_NEWEST)
#   NAME.native.o  native code, whose entry is NAME_entry (see native/list.h)

BPF_EXAMPLES = \
	%D%/bank.c \
	%D%/bfs.c \
	%D%/hashmap.c \
	%D%/json.c \
	%D%/lz.c \
	%D%/matmul.c \
	%D%/queens.c \
	%D%/sha256.c \
	%D%/sort.c \
	%D%/vm.c
BPF_HEADERS_USED = %D%/example.h include/benchctr/bpf.h
EXTRA_DIST += $(BPF_EXAMPLES) %D%/example.h

BPF_FLAGS = -O2 -g -target $(BPF_TARGET) -ffreestanding -fstack-size-section \
	-I$(srcdir)/include $(WARNINGS)
BPF_SUFFIXES =
if HAVE_CLANG
BPF_SUFFIXES += .bpf.o
endif
if HAVE_CLANG19
BPF_SUFFIXES += .bpf19.o
endif
if HAVE_CLANG_NEWEST
BPF_SUFFIXES += .bpfnew.o
endif
# The objects that this machine's compilers can make of some C files.
bpf_objects = $(foreach suffix,$(BPF_SUFFIXES),$(1:.c=$(suffix)))

BPF_OBJS = $(call bpf_objects,$(BPF_EXAMPLES))
NATIVE_OBJS = $(BPF_EXAMPLES:.c=.native.o)
check_DATA = $(BPF_OBJS)
CLEANFILES += $(BPF_OBJS) $(NATIVE_OBJS)

%.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(BPF_FLAGS) -c -o $@ $<
%.bpf19.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG19) $(BPF_FLAGS) -mcpu=v4 -c -o $@ $<
%.bpfnew.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG_NEWEST) $(BPF_FLAGS) -mcpu=v4 -c -o $@ $<
%.native.o: %.c %D%/example.h $(pkginclude_HEADERS)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(COMPILE) -Dentry=$(*F)_entry -c -o $@ $<

noinst_PROGRAMS += %D%/native/native
%C%_native_native_SOURCES = \
	%D%/native/list.c %D%/native/list.h \
	%D%/native/main.c
%C%_native_native_LDADD = $(NATIVE_OBJS) libbenchctr.la

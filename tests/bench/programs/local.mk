# The examples and these programs, without counts: as native code, as `run`
# would compile them, and from the older clang.

BENCH_C = $(BPF_EXAMPLES) \
	%D%/bits.c \
	%D%/calls.c \
	%D%/codecs.c \
	%D%/convolve.c \
	%D%/dates.c \
	%D%/digits.c \
	%D%/edit.c \
	%D%/forest.c \
	%D%/heap.c \
	%D%/lists.c \
	%D%/match.c \
	%D%/merge.c \
	%D%/modmul.c \
	%D%/pixels.c \
	%D%/rules.c \
	%D%/sieve.c \
	%D%/text.c
BENCH_NATIVE_OBJS = $(BENCH_C:.c=.bench.native.o)
BENCH_BPF_OBJS = $(BENCH_C:.c=.bench.bpf.o) $(BENCH_C:.c=.bench-v3.bpf.o) \
	$(BENCH_C:.c=.bench-v1.bpf.o)
CLEANFILES += $(BENCH_NATIVE_OBJS) $(BENCH_BPF_OBJS)

if HAVE_CLANG19
BENCH_CLANG = $(CLANG19) -mcpu=v4
else
BENCH_CLANG = $(CLANG) -mcpu=v3
endif
BENCH_BPF_FLAGS = $(BPF_FLAGS) -I$(srcdir) -DBCTR_DISABLE

%.bench.native.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_CC)$(CC) -O2 -I$(srcdir) -I$(srcdir)/include -DBCTR_DISABLE \
		-Dentry=$(*F)_entry -c -o $@ $<
%.bench.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(BENCH_CLANG) $(BENCH_BPF_FLAGS) -c -o $@ $<
%.bench-v3.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) -mcpu=v3 $(BENCH_BPF_FLAGS) -c -o $@ $<
%.bench-v1.bpf.o: %.c $(BPF_HEADERS_USED)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) -mcpu=v1 $(BENCH_BPF_FLAGS) -c -o $@ $<

# The benchmark of profiles. Each peer is all the examples in one shared object,
# named COMPILER-KIND.so. The profiles that they write at exit stay beside them.

PEERS = examples/bpf/peers
PEER_OBJS =
if GCC_PROFILES
PEER_OBJS += $(PEERS)/gcc-bare.so $(PEERS)/gcc-plain.so $(PEERS)/gcc-atomic.so
endif
if CLANG_PROFILES
PEER_OBJS += $(PEERS)/clang-bare.so $(PEERS)/clang-plain.so \
	$(PEERS)/clang-atomic.so
endif

$(PEERS)/%.so: $(BPF_EXAMPLES) $(BPF_HEADERS_USED) tests/bench/peer_counts.ld
	@rm -rf $(PEERS)/$* && $(MKDIR_P) $(PEERS)/$*
	$(AM_V_GEN)set -e; folder=$(abs_builddir)/$(PEERS)/$*; \
	case $* in \
	gcc-*) cc=gcc count=-fprofile-arcs;; \
	*) cc="$(CLANG)" count=-fprofile-instr-generate=$$folder/profraw;; \
	esac; \
	case $* in \
	*-plain) cc="$$cc $$count -fprofile-update=single";; \
	*-atomic) cc="$$cc $$count -fprofile-update=atomic";; \
	esac; \
	for source in $(BPF_EXAMPLES) examples/bpf/native/list.c; do \
		name=$$(basename $$source .c); \
		$$cc -O2 -fPIC -fdata-sections -I$(srcdir)/include \
			-DBCTR_DISABLE -Dentry=$${name}_entry \
			-c -o $$folder/$$name.o $(srcdir)/$$source; \
	done; \
	$$cc -shared -Wl,-Bsymbolic -Wl,-T,$(srcdir)/tests/bench/peer_counts.ld \
		-o $@ $$folder/*.o

clean-local:
	rm -rf $(PEERS)

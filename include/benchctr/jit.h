/* SPDX-License-Identifier: MIT */
/*
 * The JIT runtime, in libbenchctr-jit (pkg-config benchctr-jit). It compiles
 * eBPF, as RFC 9669 defines it, to code that counts and polls.
 *
 * It is NOT a sandbox. A program can read and write all of the process.
 */
#ifndef BENCHCTR_JIT_H
#define BENCHCTR_JIT_H

#ifdef BCTR_DISABLE
#error "the JIT runs on libbenchctr, so it cannot be used under BCTR_DISABLE"
#endif

#include <benchctr/flow.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_JIT_MAX_INSNS 1000000 /* a wide load counts twice */
#define BCTR_JIT_MAX_DATA 268435456 /* bytes, in all data sections */
#define BCTR_JIT_MAX_FRAME 32768 /* bytes below r10 */

/* It gets r1 to r5, and its result goes to r0. It must return. */
typedef uint64_t (*bctr_helper_fn)(uint64_t, uint64_t, uint64_t, uint64_t,
				   uint64_t);

/*
 * A call to it is a safepoint: the thread polls as the helper returns, so a
 * loop that always calls it needs no other poll. Mark each helper that polls,
 * or has a blocking region.
 */
#define BCTR_HELPER_SAFEPOINT 0x1u

/* Passed in arrays, so its size will never change. */
struct bctr_helper {
	bctr_helper_fn fn;
	const char *name; /* for an extern function in an object, or NULL */
	int32_t number; /* for `call N`; beside a name, 0 or less for none */
	uint32_t flags; /* BCTR_HELPER_* */
	uint64_t reserved[2]; /* 0 */
};

/* What the code counts of itself. <benchctr/profile.h> reads the counts. */
enum bctr_profile_mode {
	BCTR_PROFILE_NONE,
	BCTR_PROFILE_BLOCKS, /* every block and edge, directly */
	BCTR_PROFILE_EDGES, /* a few cold edges, from which the rest follow */
	BCTR_PROFILE_BOTH /* the two side by side, to check one by the other */
};

struct bctr_snapshot;

/* Nothing that these point to is needed once the load has returned. */
struct bctr_jit_options {
	size_t size;
	/* In an object. By default "entry", or the only global function. */
	const char *entry;
	/* Starts each error about the program. A file's name, say. */
	const char *name;
	/*
	 * They add to the built-in ones, or replace them: number 5 reads the
	 * monotonic clock, and memcpy, memmove, memset and memcmp go by name.
	 */
	const struct bctr_helper *helpers;
	size_t n_helpers;
	/* For the frames of one run: by default 8 MiB, and at most 4 GiB. */
	size_t stack_size;
	enum bctr_strategy strategy;
	uint32_t flags; /* none yet */
	enum bctr_profile_mode profile;
	uint32_t reserved;
	/*
	 * An earlier profile, as for bctr_graph_weigh(), or NULL. It places the
	 * probes, and keeps branches that nearly always go one way as branches.
	 */
	const struct bctr_snapshot *weights;
};

struct bctr_program;

/*
 * Compiles `length` bytes of instructions, in the host's byte order and at any
 * alignment. The first is the entry, and each call's target starts a function.
 *
 * Fails with -ENOEXEC for a malformed program, -ENOENT for an unknown helper,
 * symbol or entry, -E2BIG past a limit, -EINVAL for bad options, -ENOMEM, or
 * -ENOTSUP on a processor without a JIT. The error names the instruction or the
 * symbol, and *program is then NULL.
 */
BCTR_API int bctr_jit_load(const void *insns, size_t length,
			   const struct bctr_jit_options *options,
			   struct bctr_program **program);

/* Likewise, the bytes of an object from `clang -target bpf -c`. */
BCTR_API int bctr_jit_load_elf(const void *object, size_t length,
			       const struct bctr_jit_options *options,
			       struct bctr_program **program);

/*
 * Calls the entry on this thread, as managed code, with `memory` in r1 and
 * `length` in r2. Any number of threads may run one program, whose global
 * variables they share, and a helper may start another run.
 *
 * Returns 0 with r0 in *result, which may be NULL. Or else -ECANCELED after
 * bctr_thread_cancel(), -EOVERFLOW if it ran out of stack, -EFAULT for a call
 * or a jump through a register that held no valid target, -ENOEXEC if it
 * trapped or a noreturn call returned, or an error of bctr_managed_enter().
 * What it counted until then stands.
 */
BCTR_API int bctr_jit_run(struct bctr_program *program, void *memory,
			  size_t length, uint64_t *result);

/*
 * A load gives one reference, and freeing drops one. A run holds its own, so a
 * program may be freed while it runs. For a thread that may not have begun its
 * run by then, take another. Both accept NULL.
 */
BCTR_API struct bctr_program *bctr_jit_ref(struct bctr_program *program);
BCTR_API void bctr_jit_free(struct bctr_program *program);

/* The program owns this, and the library may add fields at its end. */
struct bctr_program_info {
	const void *code; /* readable, for a disassembler */
	size_t code_size;
	size_t data_size;
	uint32_t n_insns;
	uint32_t n_functions;
	uint32_t n_polls; /* as placed: edges may share one */
	uint32_t n_entry_polls; /* those of n_polls that begin a function */
	uint32_t n_polled_edges;
	/* Functions that the option `weights` fits: see enum bctr_fit. */
	uint32_t n_whole_fits;
	uint32_t n_partial_fits;
};

BCTR_API const struct bctr_program_info *
bctr_jit_info(const struct bctr_program *program);

/*
 * Likewise the program's. Instructions are numbered from 0 in units of 8 bytes,
 * through all of an object's text sections in order.
 */
struct bctr_polled_edge {
	const char *function; /* its symbol, or else as in "function_12" */
	uint32_t from; /* the last instruction of the block that it leaves */
	uint32_t to;
};

/* They go in order of `from`. NULL past the last. */
BCTR_API const struct bctr_polled_edge *
bctr_jit_polled_edge(const struct bctr_program *program, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Reads the profile of a program that was loaded with the option `profile`. In
 * libbenchctr-jit.
 *
 * Counts are of the program as it was written, whatever the compiler made of
 * it. Each load counts from 0, in scopes that end as the program is freed.
 */
#ifndef BENCHCTR_PROFILE_H
#define BENCHCTR_PROFILE_H

#include <benchctr/jit.h>

#ifdef __cplusplus
extern "C" {
#endif

/* "none", "blocks", "edges" or "both", and NULL past the last. */
BCTR_API const char *bctr_profile_mode_name(enum bctr_profile_mode mode);
BCTR_API int bctr_profile_mode_parse(const char *name,
				     enum bctr_profile_mode *mode);

struct bctr_profile_options {
	size_t size;
	/* For BCTR_PROFILE_BOTH: which counters to read. By default, edges. */
	enum bctr_profile_mode mode;
	uint32_t reserved;
};

/* A copy, which never changes and outlives the program. */
struct bctr_profile;

/*
 * Any thread may call this at any time, and `options` may be NULL. Fails with
 * -EINVAL if the program does not count in that mode, -ENODATA if the group
 * "profile" is switched off, or -ENOMEM.
 */
BCTR_API int bctr_profile_read(const struct bctr_program *program,
			       const struct bctr_profile_options *options,
			       struct bctr_profile **profile);
BCTR_API void bctr_profile_free(struct bctr_profile *profile);

/*
 * The profile owns all that follows, and the library may add fields at the end
 * of each struct. A call that takes an index returns NULL past the last.
 */

/* Runs were under way, so the counts need not agree with one another. */
#define BCTR_PROFILE_ESTIMATE 0x1u

struct bctr_profile_info {
	const char *name; /* the program's, or NULL */
	uint64_t hash; /* of its code */
	uint64_t runs; /* those that have begun */
	enum bctr_profile_mode mode; /* blocks or edges */
	uint32_t flags; /* BCTR_PROFILE_ESTIMATE */
	uint32_t n_functions;
	uint32_t n_counters; /* that this mode keeps for blocks and edges */
};

BCTR_API const struct bctr_profile_info *
bctr_profile_get_info(const struct bctr_profile *profile);

/* They go in the order of their code. */
struct bctr_profile_function {
	const char *name; /* its symbol, or else as in "function_12" */
	/* Times that a call got to block 0, which a loop may also go to. */
	uint64_t entries;
	uint32_t first_insn; /* in the program: each `pc` counts from here */
	uint32_t n_blocks; /* at least 1, and with those that nothing reaches */
	uint32_t n_edges;
	uint32_t n_calls; /* through a register */
};

BCTR_API const struct bctr_profile_function *
bctr_profile_get_function(const struct bctr_profile *profile, uint32_t index);

/* It ends in a trap, and not in a return. */
#define BCTR_PROFILE_BLOCK_TRAPS 0x1u

/* They go in order of `pc`. A call does not end a block. */
struct bctr_profile_block {
	uint64_t count; /* times that it was entered */
	uint32_t pc;
	uint32_t n_insns;
	uint32_t first_edge; /* the edges that leave it are consecutive */
	uint32_t n_edges; /* 0 if it returns or traps; past 2 for jump tables */
	const char *file; /* of its first line; NULL unless clang had -g */
	uint32_t line;
	uint32_t flags; /* BCTR_PROFILE_BLOCK_* */
};

BCTR_API const struct bctr_profile_block *
bctr_profile_get_block(const struct bctr_profile_function *function,
		       uint32_t index);

/* It is a jump, and not the way on to the next instruction. */
#define BCTR_PROFILE_EDGE_JUMPS 0x1u

/* Both edges of a branch may go to the same block. */
struct bctr_profile_edge {
	uint64_t count; /* times that it was taken */
	uint32_t from, to; /* the indexes of blocks */
	uint32_t flags; /* BCTR_PROFILE_EDGE_* */
};

BCTR_API const struct bctr_profile_edge *
bctr_profile_get_edge(const struct bctr_profile_function *function,
		      uint32_t index);

/* A call through a register. They go in order of `pc`. */
struct bctr_profile_call {
	uint64_t count; /* that of its targets, and `unrecorded` */
	uint64_t unrecorded; /* calls to targets that found no free row */
	uint32_t pc;
	uint32_t n_targets;
};

BCTR_API const struct bctr_profile_call *
bctr_profile_get_call(const struct bctr_profile_function *function,
		      uint32_t index);

/* The most frequent comes first. */
struct bctr_profile_target {
	/* A function's or a helper's, or as in "helper_5", or "invalid". */
	const char *name;
	uint64_t count;
	uint32_t function; /* its index, or BCTR_FLOW_NONE if it is not one */
};

BCTR_API const struct bctr_profile_target *
bctr_profile_get_target(const struct bctr_profile_call *call, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif

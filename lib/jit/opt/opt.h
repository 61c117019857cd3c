/* SPDX-License-Identifier: MIT */
/* The second stage: better ops, and the places of polls and counts. */
#ifndef LIB_JIT_OPT_OPT_H
#define LIB_JIT_OPT_OPT_H

#include "lib/jit/load/load.h"

int bctr_jit_propagate(struct unit *unit, struct function *function);
int bctr_jit_prune(struct unit *unit, struct function *function);
int bctr_jit_fuse(struct unit *unit, struct function *function);
int bctr_jit_find_entry_polls(struct unit *unit);
int bctr_jit_size_stack(struct unit *unit);
int bctr_jit_place_polls(struct unit *unit, struct function *function);
int bctr_jit_list_polled_edges(struct unit *unit);
int bctr_jit_start_profiler(struct unit *unit);
int bctr_jit_outline(struct unit *unit, struct function *function);
int bctr_jit_count_directly(struct unit *unit, struct function *function);
int bctr_jit_weigh(struct unit *unit, struct function *function);
int bctr_jit_predicate(struct unit *unit, struct function *function);
int bctr_jit_unroll(struct unit *unit, struct function *function);
int bctr_jit_verify_polls(struct unit *unit, struct function *function);
int bctr_jit_place_probes(struct unit *unit, struct function *function);
int bctr_jit_register_calls(struct unit *unit);

/*
 * Whether a branch is likely to go one way far more than the other: a value
 * seldom equals a constant, unless it is a truth value.
 */
static inline bool seems_lopsided(const struct op *branch)
{
	return (branch->cond == COND_EQ || branch->cond == COND_NE) &&
	       branch->b == OP_IMM && branch->imm != 0 && branch->imm != 1;
}

#define MAX_SELECT_OPS 3
#define MAX_SELECT_MOVES 2

/* A block without its branch: `ops` run either way, and `moves` choose. */
struct select {
	struct op ops[MAX_SELECT_OPS], moves[MAX_SELECT_MOVES];
	unsigned int n_ops, n_moves;
	uint8_t place[OP_NONE + 1]; /* of each register's value, after `ops` */
};

/* Returns whether the block can be one. */
bool bctr_jit_build_select(const struct unit *unit, const struct block *arm,
			   struct select *select);

/*
 * The register that a predicated block leaves as 1 if the branch before it went
 * that way, and as 0 if not. OP_NONE if there is none.
 */
unsigned int bctr_jit_find_flag(const struct unit *unit,
				const struct block *arm, enum exit way);

/* Labels the function's graph, and returns as bctr_graph_weigh() does. */
int bctr_jit_weigh_graph(const struct unit *unit,
			 const struct function *function,
			 struct bctr_graph *graph);

#endif

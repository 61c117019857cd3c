/* SPDX-License-Identifier: MIT */
/* A program while it is compiled: what one pass leaves for the next. */
#ifndef LIB_JIT_UNIT_H
#define LIB_JIT_UNIT_H

#include "lib/base/util.h"
#include "lib/jit/load/insn.h"
#include "lib/jit/profiler.h"
#include "lib/jit/program.h"

/* The *cells* to add one to as control passes a place: ids, or NO_CELL. */
struct cell_pair {
	bctr_id direct; /* for BCTR_PROFILE_BLOCKS */
	bctr_id probe; /* for BCTR_PROFILE_EDGES */
};

struct edge {
	uint32_t to; /* a block of the same function, or NONE */
	bool is_polled;
	struct cell_pair cells;
};

/*
 * Only its last op can be a jump, a branch, a return or a trap. The copies that
 * unrolling makes of it share its ops.
 */
struct block {
	uint32_t first, end; /* its ops */
	struct edge exits[N_EXITS];
	/* Its exits instead, if it jumps through a register: see cases.c. */
	struct edge *cases;
	uint32_t n_cases;
	bool is_reachable;
	bool is_predicated; /* the block before runs its ops: see predicate.c */
	/* By an earlier profile, it seldom or mostly follows that block. */
	bool is_lopsided;

	uint32_t origin; /* its number before unrolling */
	/* If it was unrolled: the first copy's header, and which it is. */
	uint32_t loop;
	uint8_t copy, n_copies; /* or else 0 */
	struct cell_pair cells;
	/* For frames abandoned at the poll before it, and at a call. */
	uint32_t poll_cell, call_cell;
	uint32_t return_cell;
	const struct edge *landing; /* is counted just before it, or NULL */
	uint32_t first_item; /* once it is laid out, or else 0 */
};

static inline const struct edge *end_of_exits(const struct block *block)
{
	return block->cases ? block->cases + block->n_cases :
			      block->exits + N_EXITS;
}

#define first_exit(block) ((block)->cases ? (block)->cases : (block)->exits)

/* The exits that lead somewhere, in the order of their numbers in a graph. */
#define for_each_exit(name, block)                                  \
	for (typeof (&(block)->exits[0])(name) = first_exit(block); \
	     (name) < end_of_exits(block); (name)++)                \
		if ((name)->to != NONE)

struct function {
	const char *name; /* lasts as long as the program */
	uint32_t first, end; /* its instructions, and so its ops */
	struct block *blocks; /* in the order of their code */
	uint32_t n_blocks;
	uint32_t n_cases; /* of all its blocks */
	struct frame frame;
	uint32_t frame_margin; /* bytes of it that no code shows a need for */
	bool needs_entry_poll; /* unless the strategy is none */
	bool polls_on_entry;
	bool is_weighed; /* an earlier profile has counts for it */
	struct cell_pair cells; /* of its prologue */
	uint32_t end_item; /* of its blocks: cold code follows */
};

enum alignment {
	ALIGN_NONE,
	ALIGN_FUNCTION,
	ALIGN_LOOP,
};

/* An op in its final place. */
struct item {
	struct op op;
	uint32_t offset, length; /* in bytes; a label's length is its padding */
	uint32_t loop_end; /* with ALIGN_LOOP: the item that jumps back */
	uint32_t cell; /* for a frame that is abandoned here, or NO_CELL */
	bool is_cold;
	uint8_t alignment; /* of a label */
	uint8_t form; /* of an op that goes to a label */
};

struct helper_name {
	const char *name;
	uint64_t id;
};

/* The labels that a jump through a register may go to. */
struct jump_table {
	const struct insn **labels; /* each once, in order of key */
	uint32_t n_labels;
	uint32_t lowest, highest; /* of their instructions */
};

struct unit {
	struct bctr_program *program;
	struct bctr_jit_options options;
	const struct lowering *lowering;
	struct helper_name *helper_names; /* sorted */
	size_t n_helper_names;
	bool is_object; /* and not an array of instructions */

	struct insn *insns;
	uint32_t n_insns;
	uint32_t entry; /* an instruction */
	uint64_t hash; /* of its code: the same in each load */
	struct function *functions;
	uint32_t n_functions;
	struct jump_table *tables; /* by their symbols: most are empty */
	size_t n_tables;
	uint32_t n_keys; /* that labels have taken */
	uint32_t n_cases; /* of all functions */
	uint32_t n_laid_out_cases;

	/* ops[i] began as insns[i]. One that is removed becomes OP_NOP. */
	struct op *ops;
	uint32_t *live; /* after each op: see liveness.c */
	uint32_t n_added_ops; /* by unrolling */

	/* Labels are numbered from 0, and the first are those of functions. */
	struct item *items;
	size_t n_items, max_items;
	uint32_t n_labels;
};

static inline struct counted_function *
counted_of(const struct unit *unit, const struct function *function)
{
	return &unit->program->profiler->functions[function - unit->functions];
}

/* No fewer than its graph has. */
static inline size_t max_edges(const struct function *function)
{
	return (size_t)N_EXITS * function->n_blocks + function->n_cases;
}

/*
 * Whether the branch that ends it jumps to the next block, as in an unrolled
 * loop.
 */
static inline bool should_flip(const struct block *block, uint32_t number)
{
	uint32_t next = block->exits[EXIT_NEXT].to;

	return block->exits[EXIT_TAKEN].to == number + 1 && next != NONE &&
	       next != number + 1;
}

/* Of a block that does not end with a branch. It may lead to NONE. */
static inline const struct edge *sole_exit(const struct block *block)
{
	return &block->exits[block->exits[EXIT_NEXT].to == NONE ? EXIT_TAKEN :
								  EXIT_NEXT];
}

#define fail_memory() bctr_fail(ENOMEM, "no memory to compile the program")

#endif

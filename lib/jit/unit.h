/* SPDX-License-Identifier: MIT */
/* A program while it is compiled, and the passes that compile.c runs on it. */
#ifndef LIB_JIT_UNIT_H
#define LIB_JIT_UNIT_H

#include "lib/base/util.h"
#include "lib/jit/load/insn.h"
#include "lib/jit/profiler.h"
#include "lib/jit/program.h"

/* The cells to add one to as control passes a place. Either may be NO_CELL. */
struct cell_pair {
	uint32_t direct; /* for BCTR_PROFILE_BLOCKS */
	uint32_t probe; /* for BCTR_PROFILE_EDGES */
};

struct edge {
	uint32_t to; /* a block of the same function, or NONE */
	bool is_polled;
	struct cell_pair cells;
};

/*
 * Only its last op can be a jump, a branch or a return. The copies that
 * unrolling makes of it share its ops.
 */
struct block {
	uint32_t first, end; /* its ops */
	struct edge exits[N_EXITS];
	bool is_reachable;
	bool is_predicated; /* the block before runs its ops: see predicate.c */

	uint32_t origin; /* its number before unrolling */
	/* If its loop was unrolled: the first copy's header, and which it is.
	 */
	uint32_t loop;
	uint8_t copy, n_copies; /* or else 0 */
	struct cell_pair cells;
	/* The cells for frames abandoned at the poll before it, and at a call.
	 */
	uint32_t poll_cell, call_cell;
	uint32_t return_cell;
	const struct edge *landing; /* is counted just before it, or NULL */
};

struct function {
	uint32_t first, end; /* its instructions, and so its ops */
	struct block *blocks; /* in the order of their code */
	uint32_t n_blocks;
	struct frame frame;
	bool needs_entry_poll; /* unless the strategy is none */
	bool polls_on_entry;
	struct cell_pair cells; /* of its prologue */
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

struct unit {
	struct bctr_program *program;
	struct bctr_jit_options options;
	const struct lowering *lowering;
	struct helper_name *helper_names; /* sorted */
	size_t n_helper_names;
	bool is_object; /* and not an array of instructions */
	char *symbols; /* a copy of the names in the object */

	struct insn *insns;
	uint32_t n_insns;
	uint32_t entry; /* an instruction */
	uint64_t hash; /* of its code: the same in each load */
	struct function *functions;
	uint32_t n_functions;

	/* ops[i] began as insns[i]. Passes leave OP_NOP where they remove one.
	 */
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

/* Whether the branch that ends it jumps to the next block, as in an unrolled
 * loop. */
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

/* Starts the last error with an instruction's number and function. */
void bctr_jit_locate_error(const struct unit *unit, uint32_t insn);

#define fail_at(unit, insn, error, ...) \
	(bctr_explain(__VA_ARGS__), bctr_jit_locate_error(unit, insn), -(error))
#define malformed(unit, insn, ...) fail_at(unit, insn, ENOEXEC, __VA_ARGS__)
#define fail_memory() bctr_fail(ENOMEM, "no memory to compile the program")

/* Loading */

int bctr_jit_set_helpers(struct unit *unit);
const struct helper *bctr_jit_helper_named(const struct unit *unit,
					   const char *name);
/* The built-in memmove, memset and memcmp. */
uint64_t bctr_jit_compare(uint64_t a, uint64_t b, uint64_t length, uint64_t r4,
			  uint64_t r5);
uint64_t bctr_jit_move(uint64_t to, uint64_t from, uint64_t length, uint64_t r4,
		       uint64_t r5);
uint64_t bctr_jit_fill(uint64_t to, uint64_t byte, uint64_t length, uint64_t r4,
		       uint64_t r5);
int bctr_jit_reserve_insns(struct unit *unit, size_t n);
void bctr_jit_decode(struct insn *insns, const uint8_t *bytes, size_t n);
/* Before they are linked, as that puts addresses in them. */
void bctr_jit_hash_insns(struct unit *unit);
int bctr_jit_read_array(struct unit *unit, const void *bytes, size_t length);
int bctr_jit_read_elf(struct unit *unit, const void *bytes, size_t length);

/* The passes over the whole program */

int bctr_jit_compile(struct unit *unit);
int bctr_jit_check_insns(struct unit *unit);
int bctr_jit_find_functions(struct unit *unit);
int bctr_jit_translate(struct unit *unit);
int bctr_jit_find_entry_polls(struct unit *unit);
int bctr_jit_list_polled_edges(struct unit *unit);
int bctr_jit_start_profiler(struct unit *unit);
int bctr_jit_register_cells(struct unit *unit);
int bctr_jit_register_calls(struct unit *unit);
int bctr_jit_list_abandon_points(struct unit *unit);
int bctr_jit_align_loops(struct unit *unit);
int bctr_jit_assemble(struct unit *unit);

/* The passes over one function */

int bctr_jit_size_frame(struct unit *unit, struct function *function);
int bctr_jit_find_blocks(struct unit *unit, struct function *function);
int bctr_jit_propagate(struct unit *unit, struct function *function);
int bctr_jit_prune(struct unit *unit, struct function *function);
int bctr_jit_fuse(struct unit *unit, struct function *function);
int bctr_jit_place_polls(struct unit *unit, struct function *function);
int bctr_jit_predicate(struct unit *unit, struct function *function);
int bctr_jit_outline(struct unit *unit, struct function *function);
int bctr_jit_count_directly(struct unit *unit, struct function *function);
int bctr_jit_place_probes(struct unit *unit, struct function *function);
int bctr_jit_unroll(struct unit *unit, struct function *function);
int bctr_jit_verify_polls(struct unit *unit, struct function *function);
int bctr_jit_lay_out(struct unit *unit, struct function *function);

/* The number of the function that holds an instruction. */
uint32_t bctr_jit_function_at(const struct unit *unit, uint32_t insn);
/* Its symbol, or a name made up. To be freed; NULL without the memory. */
char *bctr_jit_function_name(const struct unit *unit,
			     const struct function *function);
/* Whether the run can be abandoned at one of its calls. */
bool bctr_jit_can_abandon_in(const struct unit *unit,
			     const struct block *block);
/* The function's blocks, with their exits as edges, in order. */
int bctr_jit_make_graph(const struct function *function,
			struct bctr_graph **graph);

#endif

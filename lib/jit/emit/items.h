/* SPDX-License-Identifier: MIT */
/* A function while it is laid out: what layout.c asks of items.c. */
#ifndef LIB_JIT_EMIT_ITEMS_H
#define LIB_JIT_EMIT_ITEMS_H

#include "lib/jit/emit/emit.h"

/* Cold code that counts an edge, and goes on to the edge's target. */
struct detour {
	uint32_t label, target;
	uint32_t insn;
	struct cell_pair cells;
};

struct items {
	struct unit *unit;
	size_t cold_from; /* the first item that lacks its cold code, or 0 */
	struct detour *detours; /* with room for one per block */
	uint32_t n_detours;
	bool has_failed; /* for want of memory */
};

static inline bool has_cells(const struct cell_pair *cells)
{
	return cells->direct != NO_CELL || cells->probe != NO_CELL;
}

/* Returns the first of them. */
uint32_t bctr_jit_new_labels(struct unit *unit, uint32_t n);

/* `cell` counts the frames that are abandoned at the op, or at the poll. */
void bctr_jit_append(struct items *items, struct op op, uint32_t cell);
void bctr_jit_append_to(struct items *items, enum op_kind kind, uint32_t target,
			uint32_t insn);
void bctr_jit_append_counts(struct items *items, const struct cell_pair *cells,
			    uint32_t insn);

/* select.c: a predicated block, the branch before it, and their counts. */
void bctr_jit_append_select(struct items *items, const struct block *arm);
/* copy.c: OP_COPY, OP_FILL or OP_ORDER. */
void bctr_jit_append_copy(struct items *items, const struct op *op);
/* shortcut.c: OP_CALL. */
void bctr_jit_append_call(struct items *items, const struct op *call,
			  uint32_t cell);
/* callee.c: what goes just before OP_CALL_INDIRECT, and its cold code. */
void bctr_jit_append_target_count(struct items *items, const struct op *call);
void bctr_jit_append_cold_search(struct items *items, const struct item *count);

/* Notes that the next items need cold code. Returns the first label for it. */
uint32_t bctr_jit_owe_cold_code(struct items *items, uint32_t n_labels);
/* These leave cold code to come. A detour returns its label. */
void bctr_jit_append_poll(struct items *items, uint32_t cell, uint32_t insn);
void bctr_jit_append_stack_check(struct items *items, uint32_t insn);
uint32_t bctr_jit_add_detour(struct items *items, const struct cell_pair *cells,
			     uint32_t target, uint32_t insn);

void bctr_jit_append_cold_code(struct items *items);
/* Does that, with a jump over it, if it would soon be out of a poll's reach. */
void bctr_jit_keep_cold_code_near(struct items *items, uint32_t insn);

#endif

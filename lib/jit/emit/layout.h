/* SPDX-License-Identifier: MIT */
/* Blocks while they are laid out: what layout.c asks of exits.c. */
#ifndef LIB_JIT_EMIT_LAYOUT_H
#define LIB_JIT_EMIT_LAYOUT_H

#include "lib/jit/effects.h"
#include "lib/jit/emit/items.h"

#define NEEDS_LABEL 0x1u /* something jumps to it */
#define NEEDS_POLL 0x2u /* which the polled edges into it share */
#define NEEDS_PAD(label) \
	(0x4u << (label)) /* a jump through a register goes there */

/* The labels of a block. */
enum block_label {
	LABEL_LANDING,
	LABEL_POLL,
	LABEL_HEAD,
	N_BLOCK_LABELS
};

struct layout {
	struct items items;
	const struct function *function;
	uint32_t first_label;
	uint8_t *needs; /* for each block: NEEDS_* */
};

static inline uint32_t labels_of(const struct layout *layout, uint32_t block)
{
	return layout->first_label + N_BLOCK_LABELS * block;
}

static inline uint32_t edge_label(const struct layout *layout,
				  const struct edge *edge)
{
	return labels_of(layout, edge->to) +
	       (edge->is_polled ? LABEL_POLL : LABEL_HEAD);
}

/* Where a case enters its block, or N_BLOCK_LABELS if it takes a detour. */
static inline enum block_label case_label(const struct layout *layout,
					  const struct edge *edge)
{
	if (layout->function->blocks[edge->to].landing == edge)
		return LABEL_LANDING;
	if (has_cells(&edge->cells))
		return N_BLOCK_LABELS;
	return edge->is_polled ? LABEL_POLL : LABEL_HEAD;
}

/* tables.c: the OP_JUMP_TABLE that ends the block. */
void bctr_jit_append_cases(struct layout *layout, const struct block *block,
			   struct op jump);
/* `last` is the block's last op, which is left to append if it jumps. */
void bctr_jit_append_exits(struct layout *layout, uint32_t number,
			   struct op last);
/* Instead, for the block before this one, and all of this one. */
void bctr_jit_append_predicated(struct layout *layout, uint32_t number);

#endif

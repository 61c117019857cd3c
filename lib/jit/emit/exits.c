// SPDX-License-Identifier: MIT
/* The jumps and branches that end blocks, and the counts of their edges. */
#include "lib/jit/emit/layout.h"

static void append_jump(struct layout *layout, const struct edge *edge,
			uint32_t insn)
{
	bctr_jit_append_counts(&layout->items, &edge->cells, insn);
	bctr_jit_append_to(&layout->items, OP_JUMP, edge_label(layout, edge),
			   insn);
}

static void append_branch(struct layout *layout, struct op op,
			  const struct edge *taken)
{
	struct items *items = &layout->items;

	op.offset = layout->function->frame.size;
	op.target = edge_label(layout, taken);
	if (!has_cells(&taken->cells)) {
		bctr_jit_append(items, op, NO_CELL);
	} else if (layout->function->blocks[taken->to].landing == taken) {
		op.target = labels_of(layout, taken->to) + LABEL_LANDING;
		bctr_jit_append(items, op, NO_CELL);
	} else if (taken->is_polled) {
		/*
		 * It closes a loop, so it is likely, and must stay one taken
		 * jump.
		 */
		op.cond ^= 1;
		op.target = bctr_jit_new_labels(items->unit, 1);
		bctr_jit_append(items, op, NO_CELL);
		append_jump(layout, taken, op.insn);
		bctr_jit_append_to(items, OP_LABEL, op.target, op.insn);
	} else {
		op.target = bctr_jit_add_detour(items, &taken->cells, op.target,
						op.insn);
		bctr_jit_append(items, op, NO_CELL);
	}
}

void bctr_jit_append_exits(struct layout *layout, uint32_t number,
			   struct op last)
{
	const struct block *block = &layout->function->blocks[number];
	bool flips = should_flip(block, number);
	const struct edge *taken =
		&block->exits[flips ? EXIT_NEXT : EXIT_TAKEN];
	const struct edge *next = &block->exits[flips ? EXIT_TAKEN : EXIT_NEXT];

	last.cond ^= flips;
	if (last.kind == OP_JUMP)
		append_jump(layout, taken, last.insn);
	else if (last.kind == OP_BRANCH)
		append_branch(layout, last, taken);
	else if (last.kind == OP_JUMP_TABLE)
		bctr_jit_append_cases(layout, block, last);

	if (next->to == number + 1 && !block[1].landing)
		bctr_jit_append_counts(&layout->items, &next->cells, last.insn);
	else if (next->to != NONE)
		append_jump(layout, next, last.insn);
}

void bctr_jit_append_predicated(struct layout *layout, uint32_t number)
{
	const struct block *block = &layout->function->blocks[number];
	const struct edge *exit = sole_exit(block);

	bctr_jit_append_select(&layout->items, block);
	if (exit->to != number + 1 || block[1].landing)
		bctr_jit_append_to(&layout->items, OP_JUMP,
				   edge_label(layout, exit), block->end - 1);
}

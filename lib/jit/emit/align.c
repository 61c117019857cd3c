// SPDX-License-Identifier: MIT
/* Picks the labels to align: functions, and the tops of innermost loops. */
#include "lib/jit/effects.h"
#include "lib/jit/emit/emit.h"

#include <stdlib.h>

/* The jumps that end cold code go back, but close no loop. */
static bool may_close_loop(const struct item *item)
{
	return !item->is_cold &&
	       (item->op.kind == OP_BRANCH || item->op.kind == OP_JUMP);
}

int bctr_jit_align_loops(struct unit *unit)
{
	/* The item of each label so far. Item 0 is the top of no loop. */
	uint32_t *item_of = calloc(unit->n_labels, sizeof(*item_of));
	uint32_t least_top = 0;

	if (!item_of)
		return fail_memory();
	for (uint32_t i = 0; i < unit->n_items; i++) {
		struct item *item = &unit->items[i];
		uint32_t top;

		if (item->op.kind == OP_LABEL) {
			item_of[item->op.target] = i;
			if (item->op.target < unit->n_functions)
				item->alignment = ALIGN_FUNCTION;
		}
		/* Round these, padding would be run more than it would save. */
		if (is_call(&item->op) || item->op.kind == OP_RETURN)
			least_top = i;
		if (!may_close_loop(item))
			continue;
		top = item_of[item->op.target];
		if (top && top >= least_top) {
			unit->items[top].alignment = ALIGN_LOOP;
			unit->items[top].loop_end = i;
			least_top = top;
		}
	}
	free(item_of);
	return 0;
}

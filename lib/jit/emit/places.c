// SPDX-License-Identifier: MIT
/* Places in profiled code: its blocks, and where a run can leave a frame. */
#include "lib/jit/effects.h"
#include "lib/jit/emit/emit.h"

#include <stdlib.h>

int bctr_jit_list_abandon_points(struct unit *unit)
{
	struct profiler *profiler = unit->program->profiler;
	uint32_t function = 0;
	size_t n = 0;

	for (size_t i = 0; i < unit->n_items; i++)
		n += can_abandon_at(&unit->items[i].op);
	profiler->abandon_points =
		calloc(n + 1, sizeof(*profiler->abandon_points));
	if (!profiler->abandon_points)
		return fail_memory();

	for (size_t i = 0; i < unit->n_items; i++) {
		const struct item *item = &unit->items[i];

		if (item->op.kind == OP_ENTER) {
			function = item->op.target;
			profiler->functions[function].frame =
				unit->functions[function].frame;
		} else if (can_abandon_at(&item->op)) {
			profiler->abandon_points[profiler->n_abandon_points++] =
				(struct abandon_point){ item->offset +
								item->length,
							function, item->cell };
		}
	}
	return 0;
}

/* Backwards, so that a block's first copy has the last word. */
int bctr_jit_locate_blocks(struct unit *unit, struct function *function)
{
	const struct counted_function *counted = counted_of(unit, function);
	const struct item *last = &unit->items[function->end_item - 1];
	uint32_t end = last->offset + last->length;
	int err = 0;

	for (uint32_t i = function->n_blocks; i-- && !err;) {
		const struct block *block = &function->blocks[i];
		uint32_t start = block->first_item < function->end_item ?
					 unit->items[block->first_item].offset :
					 end;
		const uint8_t *code = unit->program->code.start + start;

		if (!block->first_item || start >= end)
			continue;
		if (counted->direct.probes)
			err = bctr_probes_set_code(counted->direct.probes,
						   block->origin, code,
						   end - start);
		if (counted->derived.probes && !err)
			err = bctr_probes_set_code(counted->derived.probes, i,
						   code, end - start);
		end = start;
	}
	return err;
}

// SPDX-License-Identifier: MIT
/* Lists the places in the code where a profiled run can leave a frame. */
#include "lib/jit/effects.h"
#include "lib/jit/emit/emit.h"

#include <stdlib.h>

static bool is_abandon_point(const struct item *item)
{
	return item->op.kind == OP_LEAVE || can_abandon_at(&item->op);
}

int bctr_jit_list_abandon_points(struct unit *unit)
{
	struct profiler *profiler = unit->program->profiler;
	uint32_t function = 0;
	size_t n = 0;

	for (size_t i = 0; i < unit->n_items; i++)
		n += is_abandon_point(&unit->items[i]);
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
		} else if (is_abandon_point(item)) {
			profiler->abandon_points[profiler->n_abandon_points++] =
				(struct abandon_point){ item->offset +
								item->length,
							function, item->cell };
		}
	}
	return 0;
}

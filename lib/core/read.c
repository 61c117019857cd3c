// SPDX-License-Identifier: MIT
/* Totals. They take no lock and call no malloc. */
#include "lib/core/block.h"
#include "lib/core/process.h"
#include "lib/core/registry.h"
#include "lib/core/view.h"

#include <string.h>

uint64_t bctr_read(bctr_id id)
{
	const struct view *view;
	uint64_t total;

	if (id == 0 || id >= bctr_slots_in_use())
		return 0;
	view = bctr_view_enter();
	total = id < view->pool_slots ? view->pool[id] : 0;
	for_each_thread(thread)
		if (view_counts(view, thread))
			total += read_slot(thread->base, id);
	bctr_view_leave();
	return total + bctr_fallback_read(id);
}

size_t bctr_read_all(uint64_t *totals, size_t n)
{
	size_t slots, summed;

	bctr_first_use();
	slots = bctr_slots_in_use();
	summed = min_size(n, slots);
	if (!totals || !n)
		return slots;
	bctr_view_sum(bctr_view_enter(), totals, summed);
	bctr_view_leave();
	if (bctr_fallback_used(summed))
		for (bctr_id id = 1; id < summed; id++)
			totals[id] += bctr_fallback_read(id);
	totals[0] = 0;
	memset(totals + summed, 0, (n - summed) * sizeof(*totals));
	return slots;
}

// SPDX-License-Identifier: MIT
/*
 * Totals: the pool of ended threads, plus the block of each other thread, plus
 * the fallback block. They take no lock and call no malloc.
 */
#include "lib/core/block.h"
#include "lib/core/counters.h"
#include "lib/core/fallback.h"
#include "lib/core/process.h"
#include "lib/core/scan.h"
#include "lib/core/view.h"

#include <string.h>

static void copy_pool(const struct view *view, uint64_t *totals, size_t n)
{
	size_t pooled = min_size(n, view->pool_slots);

	if (pooled)
		memcpy(totals, view->pool, pooled * sizeof(*totals));
	memset(totals + pooled, 0, (n - pooled) * sizeof(*totals));
}

/* Returns false, with nothing added, if every page may hold counts. */
static bool sum_if_sparse(uint64_t *totals, size_t n, int pagemap,
			  const uint64_t *base)
{
	struct scan scan;

	bctr_scan_start(&scan, pagemap, base, 0, n);
	while (bctr_scan_stretch(&scan)) {
		const uint64_t *from = base + scan.at;

		if (scan.stop - scan.at == n)
			return false;
		bctr_blocks_sum(totals + scan.at, scan.stop - scan.at, &from,
				1);
	}
	return true;
}

void bctr_view_sum(const struct view *view, uint64_t *totals, size_t n)
{
	int pagemap = bctr_pagemap_open(n);
	const uint64_t *bases[SUM_WIDTH];
	size_t n_bases = 0;

	copy_pool(view, totals, n);
	for_each_thread(thread) {
		if (!view_counts(view, thread) ||
		    (pagemap >= 0 &&
		     sum_if_sparse(totals, n, pagemap, thread->base)))
			continue;
		bases[n_bases++] = thread->base;
		if (n_bases == SUM_WIDTH) {
			bctr_blocks_sum(totals, n, bases, n_bases);
			n_bases = 0;
		}
	}
	bctr_blocks_sum(totals, n, bases, n_bases);
	bctr_pagemap_close(pagemap);
}

uint64_t bctr_read(bctr_id id)
{
	struct view *view;
	uint64_t total;

	if (id == 0 || id >= bctr_slots_in_use())
		return 0;
	view = bctr_view_enter();
	total = id < view->pool_slots ? view->pool[id] : 0;
	for_each_thread(thread)
		if (view_counts(view, thread))
			total += read_slot(thread->base, id);
	bctr_view_leave(view);
	return total + bctr_fallback_read(id);
}

size_t bctr_read_all(uint64_t *totals, size_t n)
{
	size_t slots, summed;
	struct view *view;

	bctr_first_use();
	slots = bctr_slots_in_use();
	summed = min_size(n, slots);
	if (!totals || !n)
		return slots;
	view = bctr_view_enter();
	bctr_view_sum(view, totals, summed);
	bctr_view_leave(view);
	if (bctr_fallback_used(summed))
		for (bctr_id id = 1; id < summed; id++)
			totals[id] += bctr_fallback_read(id);
	totals[0] = 0;
	memset(totals + summed, 0, (n - summed) * sizeof(*totals));
	return slots;
}

// SPDX-License-Identifier: MIT
/*
 * Totals: the pool of ended threads, plus the block of each other thread, plus
 * the fallback block. They take no lock and call no malloc.
 */
#include "lib/core/axes.h"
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

static uint64_t read_total(const struct view *view, bctr_id id)
{
	uint64_t total = id < view->pool_slots ? view->pool[id] : 0;

	for_each_thread(thread)
		if (view_counts(view, thread))
			total += read_slot(thread->base, id);
	return total + bctr_fallback_read(id);
}

static uint64_t read_ranges(const struct view *view, bctr_id sum)
{
	/* Before the ranges are read. Pairs with bctr_register_range(). */
	bctr_id first = load_acquire(&bctr_counter(sum)->newest_range);
	uint64_t total = 0;

	for (; first; first = bctr_counter(first)->family->older_range)
		for (uint32_t i = 0; i < loan_of(first)->capacity; i++)
			total += read_total(view, first + i);
	return total;
}

/* It takes the cells below n from `totals`, so that they add up to the sum. */
static uint64_t read_column(const struct view *view, bctr_id sum,
			    const uint64_t *totals, size_t n)
{
	const struct column column = bctr_column_of(sum);
	uint64_t total = 0;

	for_each_in_column(id, column)
		total += id < n ? totals[id] : read_total(view, id);
	return total;
}

/* What earlier scopes have counted in the slot. */
static uint64_t base_of_slot(bctr_id id)
{
	struct store_loan *loan = loan_of(id);

	if (!loan || load_relaxed(&loan->forks) != bctr_process.forks)
		return 0;
	return load_relaxed(
		&loan->cells[id - bctr_counter(id)->family->first].base);
}

uint64_t bctr_read(bctr_id id)
{
	struct view *view;
	uint64_t total;

	if (id == 0 || id >= bctr_slots_in_use())
		return 0;
	/* The base first, as it never gets ahead of a later total. */
	total = -base_of_slot(id);
	view = bctr_view_enter();
	total += read_total(view, id) + read_ranges(view, id) +
		 read_column(view, id, NULL, 0);
	bctr_view_leave(view);
	return total;
}

static void settle_ranges(const struct view *view, uint64_t *totals, size_t n,
			  size_t slots)
{
	for (bctr_id id = 1; id < slots; id++) {
		const struct store_loan *loan = loan_of(id);

		if (loan && loan->sum < n)
			totals[loan->sum] += id < n ? totals[id] :
						      read_total(view, id);
		if (loan && id < n)
			totals[id] -= base_of_slot(id);
	}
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
	if (bctr_fallback_used(summed))
		for (bctr_id id = 1; id < summed; id++)
			totals[id] += bctr_fallback_read(id);
	if (bctr_has_ranges)
		settle_ranges(view, totals, summed, slots);
	for_each_column_sum(id, summed)
		totals[id] += read_column(view, id, totals, summed);
	bctr_view_leave(view);
	totals[0] = 0;
	memset(totals + summed, 0, (n - summed) * sizeof(*totals));
	return slots;
}

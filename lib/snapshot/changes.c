// SPDX-License-Identifier: MIT
/* From a reading to rows, at a cost that goes by how many there are. */
#include "lib/base/buckets.h"
#include "lib/base/error.h"
#include "lib/core/axes.h"
#include "lib/core/block.h"
#include "lib/core/fallback.h"
#include "lib/snapshot/reading.h"

#include <string.h>

#define SLOTS_PER_COMPARE 128

size_t bctr_next_change(const struct totals *now, const struct totals *then,
			size_t id)
{
	const size_t both = min_size(now->n, then->n);

	while (id < both) {
		size_t n = min_size(SLOTS_PER_COMPARE, both - id);

		if (now->by_id[id] != then->by_id[id] ||
		    memcmp(now->by_id + id, then->by_id + id,
			   n * sizeof(uint64_t)) != 0) {
			while (now->by_id[id] == then->by_id[id])
				id++;
			return id;
		}
		id += n;
	}
	return bctr_skip_zeros(now->by_id, min_size(id, now->n), now->n);
}

static bool is_in_snapshots(bctr_id id, uint64_t total)
{
	struct counter *counter = bctr_counter(id);

	return total || !counter->family ||
	       load_relaxed(&counter->has_counted) ||
	       load_relaxed(&counter->static_count);
}

/* Likewise, but a counter that is past `known` is news even if it is 0. */
static size_t next_news(const struct totals *now, const struct totals *known,
			size_t id)
{
	const struct totals common = { now->by_id, min_size(now->n, known->n) };

	if (id < common.n)
		id = bctr_next_change(&common, known, id);
	while (id >= common.n && id < now->n &&
	       !is_in_snapshots(id, now->by_id[id]))
		id++;
	return id;
}

/* The sum of scopes, or of a column, is so if any of their slots is. */
static bool is_inexact(bctr_id id)
{
	/* Before the ranges are read. Pairs with bctr_register_range(). */
	bctr_id first = load_acquire(&bctr_counter(id)->newest_range);
	const struct column column = bctr_column_of(id);

	for_each_in_column(cell, column)
		if (bctr_fallback_is_inexact(cell))
			return true;
	for (; first; first = bctr_counter(first)->family->older_range)
		for (uint32_t i = 0; i < loan_of(first)->capacity; i++)
			if (bctr_fallback_is_inexact(first + i))
				return true;
	return bctr_fallback_is_inexact(id);
}

static int add_changed_row(struct bctr_snapshot *snapshot,
			   const struct reading *reading, bctr_id id)
{
	struct counter *counter = bctr_counter(id);
	struct bctr_counter row;

	bctr_fill_row(&row, id, reading->now.by_id[id]);
	row.delta -= total_at(&reading->origin, id);
	if (!reading->is_of_one_thread && is_inexact(id))
		row.flags = BCTR_COUNTER_INEXACT;
	if (counter->family) {
		int err = bctr_snapshot_label_cell(snapshot, &row, false);

		if (err)
			return err;
		if (!load_relaxed(&counter->has_counted))
			store_relaxed(&counter->has_counted, true);
	}
	return bctr_table_append(table_for(snapshot, &row), &row) ? 0 : -ENOMEM;
}

int bctr_snapshot_add_changes(struct bctr_snapshot *snapshot,
			      const struct reading *reading,
			      const struct totals *known)
{
	const struct totals *now = &reading->now;
	size_t moved = bctr_next_change(now, &reading->origin, 1);
	size_t news = known ? next_news(now, known, 1) : now->n;
	size_t sum = now->n, id;
	int err = 0;

	while (!err && (id = min_size(min_size(moved, news), sum)) < now->n) {
		const struct family *family = bctr_counter(id)->family;

		if (!family || !family->loan)
			err = add_changed_row(snapshot, reading, id);
		/* Buckets bring their sum, which zeros leave as it was. */
		if (family && !family->loan && is_bucket(family->kind))
			sum = family->first + family->n;
		if (id == sum)
			sum = now->n;
		if (id == moved)
			moved = bctr_next_change(now, &reading->origin, id + 1);
		if (id == news)
			news = next_news(now, known, id + 1);
	}
	return err;
}

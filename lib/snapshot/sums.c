// SPDX-License-Identifier: MIT
/*
 * Slots that count for another counter: those of scopes, and the cells of a
 * column. A new snapshot has a row for every id, in order. Its shares have only
 * the rows that are not 0, so there a sum may have none yet.
 */
#include "lib/base/error.h"
#include "lib/core/axes.h"
#include "lib/snapshot/snapshot.h"

#include <stdlib.h>

static int by_id(const void *left, const void *right)
{
	bctr_id a = ((const struct bctr_counter *)left)->id;
	bctr_id b = ((const struct bctr_counter *)right)->id;

	return (a > b) - (a < b);
}

static void absorb(struct bctr_counter *sum, const struct bctr_counter *part)
{
	sum->total = sum->delta += part->total;
	sum->flags |= part->flags;
}

static void merge_by_id(struct table *table)
{
	struct bctr_counter *rows = table->rows;
	size_t kept = 0;

	if (table->n)
		qsort(rows, table->n, sizeof(*rows), by_id);
	for (size_t i = 0; i < table->n; i++) {
		if (kept && rows[kept - 1].id == rows[i].id)
			absorb(&rows[kept - 1], &rows[i]);
		else
			rows[kept++] = rows[i];
	}
	bctr_table_truncate(table, kept);
}

static void fold_share(struct table *table)
{
	struct bctr_counter *rows = table->rows;

	for (size_t i = 0; i < table->n; i++)
		if (loan_of(rows[i].id))
			rows[i].id = loan_of(rows[i].id)->sum;
	merge_by_id(table);
}

void bctr_snapshot_fold_ranges(struct bctr_snapshot *snapshot)
{
	struct bctr_counter *rows = snapshot->counters.rows;
	size_t kept = 0;

	for (size_t i = 0; i < snapshot->n_shares; i++)
		fold_share(&snapshot->shares[i]->counters);
	for (size_t i = 0; i < snapshot->counters.n; i++)
		if (loan_of(rows[i].id))
			absorb(&rows[loan_of(rows[i].id)->sum - 1], &rows[i]);
	for (size_t i = 0; i < snapshot->counters.n; i++)
		if (!loan_of(rows[i].id))
			rows[kept++] = rows[i];
	bctr_table_truncate(&snapshot->counters, kept);
}

static int sum_share(struct table *table, const bctr_id *sum_of)
{
	for (size_t i = 0, n = table->n; i < n; i++) {
		struct bctr_counter part;

		if (!sum_of[table->rows[i].id])
			continue;
		bctr_fill_row(&part, sum_of[table->rows[i].id],
			      table->rows[i].total);
		part.flags = table->rows[i].flags;
		part.static_count = 0;
		if (!bctr_table_append(table, &part))
			return -ENOMEM;
	}
	merge_by_id(table);
	return 0;
}

int bctr_snapshot_sum_columns(struct bctr_snapshot *snapshot)
{
	struct bctr_counter *rows = snapshot->counters.rows;
	const bctr_id end = snapshot->counters.n + 1;
	bctr_id *sum_of;
	int err = 0;

	if (!bctr_has_column_sums)
		return 0;
	sum_of = calloc(end, sizeof(*sum_of));
	if (!sum_of)
		return bctr_fail_memory("a snapshot's sums");
	for_each_column_sum(sum, end) {
		const struct column column = bctr_column_of(sum);

		/* A family that came after the counts were read has no rows. */
		if (column.end >= end)
			continue;
		for_each_in_column(id, column) {
			sum_of[id] = sum;
			absorb(&rows[sum - 1], &rows[id - 1]);
		}
	}
	for (size_t i = 0; !err && i < snapshot->n_shares; i++)
		err = sum_share(&snapshot->shares[i]->counters, sum_of);
	free(sum_of);
	return err;
}

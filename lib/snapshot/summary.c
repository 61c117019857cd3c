// SPDX-License-Identifier: MIT
/* From buckets to a count, a mean and quantiles. */
#include "lib/snapshot/summary.h"
#include "lib/base/buckets.h"
#include "lib/base/sized.h"
#include "lib/family/handle.h"

#include <stdlib.h>
#include <string.h>

static uint64_t count_in(const struct bctr_summary *summary,
			 const struct bctr_counter *row)
{
	return summary->flags & BCTR_SUMMARY_DELTAS ? row->delta : row->total;
}

static uint64_t quantile(const struct bctr_summary *summary, double q)
{
	const struct bctr_counter *const *bucket = summary->buckets;
	unsigned __int128 rank = quantile_rank(summary->count, q);

	for (; bucket < summary->buckets + summary->n_buckets - 1 &&
	       count_in(summary, *bucket) < rank;
	     bucket++)
		rank -= count_in(summary, *bucket);
	return bucket_middle((*bucket)->cell, (*bucket)->key);
}

int bctr_summary_quantile(const struct bctr_summary *summary, double q,
			  uint64_t *value)
{
	int err = bctr_check_quantile(q, value);

	if (err || !summary)
		return err ?: bctr_fail_null("the summary");
	if (!summary->count || !summary->n_buckets)
		return bctr_fail(ENODATA, "the distribution has no values");
	*value = quantile(summary, q);
	return 0;
}

/*
 * A sum that the buckets rule out has wrapped, or lacks values that were added
 * by their bucket's id, or comes of a dump that has no sums.
 */
static void work_out(struct bctr_summary *summary,
		     const struct bctr_counter *sum)
{
	unsigned __int128 least = 0, most = 0;
	double estimate = 0;

	summary->sum = sum ? count_in(summary, sum) : 0;
	for (size_t i = 0; i < summary->n_buckets; i++) {
		const struct bctr_counter *row = summary->buckets[i];
		unsigned __int128 n = count_in(summary, row);

		summary->count += n;
		least += n * row->key;
		most += n * bucket_high(row->cell, row->key);
		estimate += (double)n * bucket_middle(row->cell, row->key);
	}
	if (!summary->count)
		return;
	if (summary->sum < least || summary->sum > most)
		summary->flags |= BCTR_SUMMARY_ESTIMATED;
	else
		estimate = summary->sum;
	summary->mean = estimate / summary->count;
	summary->p50 = quantile(summary, 0.5);
	summary->p90 = quantile(summary, 0.9);
	summary->p99 = quantile(summary, 0.99);
	summary->max = quantile(summary, 1);
}

static struct summaries summarize(const struct bctr_snapshot *snapshot,
				  const struct bctr_counter **rows, size_t n)
{
	BCTR_SIZED(bctr_summary, summary, .group = rows[0]->group,
		   .name = rows[0]->name, .cell = BCTR_CELL_HISTOGRAM,
		   .buckets = rows);
	struct summaries both = { 0 };

	summary.unit =
		bctr_snapshot_unit(snapshot, summary.group, summary.name);
	for (size_t i = 0; i < n; i++) {
		if (rows[i]->flags & BCTR_COUNTER_INEXACT)
			summary.flags = BCTR_SUMMARY_INEXACT;
		if (rows[i]->cell == BCTR_CELL_SUM)
			both.sum = rows[i];
		else if (!summary.n_buckets++)
			summary.cell = rows[i]->cell;
	}
	both.totals = both.deltas = summary;
	both.deltas.flags |= BCTR_SUMMARY_DELTAS;
	work_out(&both.totals, both.sum);
	work_out(&both.deltas, both.sum);
	return both;
}

static int by_family(const struct bctr_counter *a, const struct bctr_counter *b)
{
	return strcmp(a->group, b->group) ?: strcmp(a->name, b->name);
}

/* The sum comes last. */
static int by_bucket(const void *left, const void *right)
{
	const struct bctr_counter *a = *(void *const *)left,
				  *b = *(void *const *)right;
	int order =
		by_family(a, b) ?:
			(a->cell == BCTR_CELL_SUM) - (b->cell == BCTR_CELL_SUM);

	return order ?: (a->key > b->key) - (a->key < b->key);
}

/* What a filter has left of a histogram does not give its figures. */
static bool is_cut_summary(const struct bctr_snapshot *snapshot,
			   const struct bctr_counter *row)
{
	const struct bctr_counter title = { .group = row->group,
					    .name = row->name,
					    .label = "",
					    .cell = BCTR_CELL_HISTOGRAM };

	return snapshot->left_out.n &&
	       bctr_table_find(&snapshot->left_out, &title);
}

int bctr_each_summaries(const struct bctr_snapshot *snapshot,
			int (*visit)(const struct summaries *, void *arg),
			void *arg)
{
	const struct table *table = &snapshot->counters;
	const struct bctr_counter **rows;
	size_t n = snapshot->sums.n, at = 0;
	int result = 0;

	for (size_t i = 0; i < table->n; i++)
		n += is_bucket(table->rows[i].cell);
	rows = n ? calloc(n, sizeof(void *)) : NULL;
	if (!rows)
		return n ? bctr_fail_memory("a summary") : 0;
	for (size_t i = 0; i < table->n; i++)
		if (is_bucket(table->rows[i].cell))
			rows[at++] = &table->rows[i];
	for (size_t i = 0; i < snapshot->sums.n; i++)
		rows[at++] = &snapshot->sums.rows[i];
	qsort(rows, n, sizeof(void *), by_bucket);
	for (size_t first = 0, end = 0; !result && first < n; first = end) {
		struct summaries both;

		while (end < n && !by_family(rows[first], rows[end]))
			end++;
		if (is_cut_summary(snapshot, rows[first]))
			continue;
		both = summarize(snapshot, rows + first, end - first);
		result = visit(&both, arg);
	}
	free(rows);
	return result;
}

struct visitor {
	bctr_summary_fn visit;
	void *arg;
	bool of_deltas;
};

static int visit_one(const struct summaries *both, void *arg)
{
	const struct visitor *visitor = arg;

	return visitor->visit(visitor->of_deltas ? &both->deltas :
						   &both->totals,
			      visitor->arg);
}

int bctr_snapshot_summarize(const struct bctr_snapshot *snapshot,
			    uint32_t flags, bctr_summary_fn visit, void *arg)
{
	struct visitor visitor = { visit, arg, flags };

	if (!snapshot || !visit)
		return bctr_fail_null("the snapshot, or the function to call,");
	return bctr_check_flags(flags, BCTR_SUMMARY_DELTAS, 0, "a summary") ?:
		       bctr_snapshot_complete(snapshot)			    ?:
		       bctr_each_summaries(snapshot, visit_one, &visitor);
}

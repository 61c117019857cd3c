// SPDX-License-Identifier: MIT
#include "tools/common/value_set.h"
#include "lib/base/buckets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct value_bucket {
	uint64_t middle;
	unsigned __int128 count;
};

static bool add_bucket(struct value_set *set, struct value_bucket bucket)
{
	struct value_bucket *all = set->buckets;
	size_t n = set->n_buckets, at = 0;

	for (size_t end = n; at < end;) {
		size_t half = at + (end - at) / 2;

		if (all[half].middle < bucket.middle)
			at = half + 1;
		else
			end = half;
	}
	if (at == n || all[at].middle != bucket.middle) {
		if (!(n & (n - 1)))
			all = reallocarray(all, 2 * n ?: 1, sizeof(bucket));
		if (!all)
			return false;
		memmove(all + at + 1, all + at, (n - at) * sizeof(bucket));
		all[at] = (struct value_bucket){ .middle = bucket.middle };
		set->buckets = all;
		set->n_buckets++;
	}
	all[at].count += bucket.count;
	set->count += bucket.count;
	return true;
}

bool value_set_add_summary(struct value_set *set,
			   const struct bctr_summary *summary)
{
	for (size_t i = 0; i < summary->n_buckets; i++) {
		const struct bctr_counter *row = summary->buckets[i];
		struct value_bucket bucket = {
			bucket_middle(row->cell, row->key),
			summary->flags & BCTR_SUMMARY_DELTAS ? row->delta :
							       row->total
		};

		if (bucket.count && !add_bucket(set, bucket))
			return false;
	}
	set->sum += summary->flags & BCTR_SUMMARY_ESTIMATED ?
			    summary->mean * (double)summary->count :
			    (double)summary->sum;
	return true;
}

bool value_set_add(struct value_set *set, const struct value_set *more)
{
	for (size_t i = 0; i < more->n_buckets; i++)
		if (!add_bucket(set, more->buckets[i]))
			return false;
	set->sum += more->sum;
	return true;
}

void value_set_clear(struct value_set *set)
{
	free(set->buckets);
	*set = (struct value_set){ 0 };
}

const char *const statistic_names[N_STATISTICS] = { "mean", "p50", "p90", "p99",
						    "max" };

double summary_statistic(const struct bctr_summary *summary,
			 enum statistic which)
{
	const double all[N_STATISTICS] = { summary->mean, (double)summary->p50,
					   (double)summary->p90,
					   (double)summary->p99,
					   (double)summary->max };

	return summary->count ? all[which] : NAN;
}

double value_set_statistic(const struct value_set *set, enum statistic which)
{
	static const double quantiles[N_STATISTICS] = { 0, 0.5, 0.9, 0.99, 1 };

	if (which == STATISTIC_MEAN && set->count)
		return set->sum / (double)set->count;
	return value_set_quantile(set, quantiles[which]);
}

double value_set_quantile(const struct value_set *set, double q)
{
	unsigned __int128 rank = quantile_rank(set->count, q), seen = 0;

	for (size_t i = 0; i < set->n_buckets; i++) {
		seen += set->buckets[i].count;
		if (seen >= rank)
			return (double)set->buckets[i].middle;
	}
	return NAN;
}

/* SPDX-License-Identifier: MIT */
/*
 * The values of several distributions as one, as of many processes or windows.
 * Quantiles cannot be averaged, so it keeps the buckets.
 */
#ifndef TOOLS_COMMON_VALUE_SET_H
#define TOOLS_COMMON_VALUE_SET_H

#include "tools/common/command.h"

#include <benchctr/summary.h>
#include <stdbool.h>

/* Zeroed, it is empty. */
struct value_set {
	struct value_bucket
		*buckets; /* those that have counted, lowest first */
	size_t n_buckets;
	unsigned __int128 count;
	double sum;
};

/* Both return false if memory ran out. */
bool value_set_add_summary(struct value_set *set,
			   const struct bctr_summary *summary);
bool value_set_add(struct value_set *set, const struct value_set *more);
void value_set_clear(struct value_set *set);

/* What outputs say of a distribution. */
enum statistic {
	STATISTIC_MEAN,
	STATISTIC_P50,
	STATISTIC_P90,
	STATISTIC_P99,
	STATISTIC_MAX,
	N_STATISTICS,
};

extern const char *const statistic_names[N_STATISTICS];

/* These give NaN if there are no values. */
double summary_statistic(const struct bctr_summary *summary,
			 enum statistic which);
double value_set_statistic(const struct value_set *set, enum statistic which);
double value_set_quantile(const struct value_set *set, double q);

/*
 * Whether a row is worth showing by itself. A histogram's few buckets are, as
 * they say more than its coarse quantiles.
 */
static inline bool stands_alone(enum bctr_cell cell)
{
	return cell != BCTR_CELL_DISTRIBUTION && cell != BCTR_CELL_SUM;
}

/* bctr_snapshot_summarize(), for a `visit` that returns a status. */
static inline enum status summarize(const struct bctr_snapshot *snapshot,
				    uint32_t flags, bctr_summary_fn visit,
				    void *arg)
{
	int result = bctr_snapshot_summarize(snapshot, flags, visit, arg);

	return result < 0 ? fail("%s", bctr_last_error()) : result;
}

#endif

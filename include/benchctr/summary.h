/* SPDX-License-Identifier: MIT */
/* What the buckets of a snapshot's distributions and histograms amount to. */
#ifndef BENCHCTR_SUMMARY_H
#define BENCHCTR_SUMMARY_H

#include <benchctr/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The sum is not known, or has wrapped, so the mean is from the buckets. */
#define BCTR_SUMMARY_ESTIMATED 0x1u
/* One of its cells has BCTR_COUNTER_INEXACT. */
#define BCTR_SUMMARY_INEXACT 0x2u
/* It is of the deltas, and not of the totals. */
#define BCTR_SUMMARY_DELTAS 0x4u

/* Quantiles are the middle of their bucket. With a count of 0, all are 0. */
struct bctr_summary {
	size_t size;
	const char *group;
	const char *name;
	const char *unit; /* of the values, as from bctr_snapshot_unit() */
	enum bctr_cell cell; /* of the buckets */
	uint32_t flags; /* BCTR_SUMMARY_* */
	uint64_t count, sum;
	double mean;
	uint64_t p50, p90, p99, max;
	const struct bctr_counter *const *buckets; /* the lowest first */
	size_t n_buckets;
};

typedef int (*bctr_summary_fn)(const struct bctr_summary *summary, void *arg);

/*
 * Calls `visit` for each distribution and histogram, by group and name, until
 * it returns other than 0, which is then the result. `flags` is 0 or
 * BCTR_SUMMARY_DELTAS. A summary is good during its call.
 */
BCTR_API int bctr_snapshot_summarize(const struct bctr_snapshot *snapshot,
				     uint32_t flags, bctr_summary_fn visit,
				     void *arg);

/* As bctr_distribution_quantile(). */
BCTR_API int bctr_summary_quantile(const struct bctr_summary *summary, double q,
				   uint64_t *value);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/summary.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

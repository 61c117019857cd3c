/* SPDX-License-Identifier: MIT */
#ifndef LIB_SNAPSHOT_SUMMARY_H
#define LIB_SNAPSHOT_SUMMARY_H

#include "lib/base/buckets.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/summary.h>

/* One distribution or histogram of a snapshot. */
struct summaries {
	struct bctr_summary totals, deltas;
	const struct bctr_counter *sum; /* NULL if it has none */
};

/* For formats that give each its own row. The mean is rounded. */
enum {
	FIGURE_SUM = 1,
	FIGURE_MEAN,
	N_FIGURES = 7
};

struct figures {
	const char *names[N_FIGURES];
	uint64_t values[N_FIGURES];
};

static inline struct figures figures_of(const struct bctr_summary *of)
{
	return (struct figures){ { FIGURE_NAMES },
				 { of->count, of->sum,
				   of->mean < 0x1p62 ? nearest(of->mean) :
				   of->mean < 0x1p64 ? (uint64_t)of->mean :
						       UINT64_MAX,
				   of->p50, of->p90, of->p99, of->max } };
}

static inline bool is_worth_writing(const struct summaries *both)
{
	return both->totals.count || both->totals.sum || both->deltas.count ||
	       both->deltas.sum;
}

int bctr_each_summaries(const struct bctr_snapshot *snapshot,
			int (*visit)(const struct summaries *, void *arg),
			void *arg);

#endif

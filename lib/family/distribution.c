// SPDX-License-Identifier: MIT
/* Distributions, histograms and timers: families of buckets, and a sum. */
#include "lib/base/buckets.h"
#include "lib/base/sized.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/family/handle.h"

#include <benchctr/timer.h>
#include <stdlib.h>

#define RESOLVED (UINT64_C(1) << 63)

static int register_buckets(const char *group, const char *name,
			    enum bctr_cell kind,
			    const struct bctr_distribution_options *given,
			    struct bctr_family *cells)
{
	struct bctr_distribution_options options;
	struct family *family = NULL;
	int err;

	bctr_first_use();
	if (!cells)
		return bctr_note_refusal(
			bctr_fail_null("the place for the handle"));
	err = bctr_read_sized(&options, given, description,
			      "distribution options");
	err = err   ?:
		      bctr_check_description(group, name, options.unit,
					     options.description);
	err = err   ?:
		      bctr_register_cells(group, name, kind, bucket_count(kind),
					  &family);
	err = err   ?:
		      bctr_describe(group, name, options.unit,
				    options.description);
	*cells = family && !err ?
			 (struct bctr_family){ family->first, family->n } :
			 bctr_sink_handle(bucket_count(kind) + 1);
	return bctr_note_refusal(err);
}

int bctr_histogram_register(const char *group, const char *name,
			    struct bctr_histogram *histogram)
{
	return register_buckets(group, name, BCTR_CELL_HISTOGRAM, NULL,
				histogram ? &histogram->cells : NULL);
}

int bctr_distribution_register(const char *group, const char *name,
			       const struct bctr_distribution_options *options,
			       struct bctr_distribution *distribution)
{
	return register_buckets(group, name, BCTR_CELL_DISTRIBUTION, options,
				distribution ? &distribution->cells : NULL);
}

/* From one reading, as other threads may be adding. */
static int find_quantile(const struct bctr_family *cells, uint64_t *counts,
			 double q, uint64_t *value)
{
	unsigned __int128 count = 0, rank;
	uint32_t i;

	for (i = 0; i < cells->n; i++) {
		counts[i] = bctr_read(cells->first + i);
		count += counts[i];
	}
	if (!count)
		return bctr_fail(ENODATA, "the distribution has no values");
	rank = quantile_rank(count, q);
	for (i = 0; counts[i] < rank; i++)
		rank -= counts[i];
	*value = bucket_middle(BCTR_CELL_DISTRIBUTION,
			       bucket_key(BCTR_CELL_DISTRIBUTION, i));
	return 0;
}

int bctr_distribution_quantile(const struct bctr_distribution *distribution,
			       double q, uint64_t *value)
{
	const struct bctr_family *cells = distribution ? &distribution->cells :
							 NULL;
	uint64_t *counts;
	int err = bctr_check_quantile(q, value);

	err = err   ?:
		      check_handle(cells, BCTR_CELL_DISTRIBUTION,
				   "the distribution");
	if (err)
		return err;
	counts = calloc(BCTR_DISTRIBUTION_BUCKETS, sizeof(*counts));
	if (!counts)
		return bctr_fail_memory("a quantile");
	err = find_quantile(cells, counts, q, value);
	free(counts);
	return err;
}

int bctr_check_quantile(double q, uint64_t *value)
{
	if (!value)
		return bctr_fail_null("the place for the quantile");
	*value = 0;
	if (q >= 0 && q <= 1)
		return 0;
	return bctr_fail(EINVAL,
			 "a quantile is from 0 to 1, as 0.99 is for p99");
}

uint64_t bctr_now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

uint64_t bctr_resolve_timer_(const char *group, const char *name, int may_cache,
			     uint64_t *cache)
{
	BCTR_SIZED(bctr_distribution_options, options, .unit = "ns");
	struct bctr_distribution timer;
	int saved_errno = errno;
	int err = bctr_distribution_register(group, name, &options, &timer);
	uint64_t packed = RESOLVED | (uint64_t)timer.cells.n << 32 |
			  timer.cells.first;

	/* As in bctr_resolve_(). Pairs with the inlined load of BCTR_TIME. */
	if (err != -ENOMEM && may_cache)
		__atomic_store_n(cache, packed, __ATOMIC_RELEASE);
	errno = saved_errno;
	return packed;
}

/* SPDX-License-Identifier: MIT */
/*
 * Distributions: the count, the sum and the quantiles of values, such as pause
 * times or object sizes. A histogram is one with fewer, wider buckets.
 *
 * Each bucket is an ordinary counter, and so is the sum. Handles are plain
 * values that may be copied, and are never freed. A zeroed one counts nothing.
 */
#ifndef BENCHCTR_DISTRIBUTION_H
#define BENCHCTR_DISTRIBUTION_H

#include <benchctr/family.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 32 for each power of two, so quantiles are within 1.6%, and exact below 64.
 */
#define BCTR_DISTRIBUTION_BUCKETS 1920
#define BCTR_DISTRIBUTION_BITS_ 5

struct bctr_distribution {
	struct bctr_family cells; /* indexed by bucket; the last is the sum */
};

struct bctr_distribution_options {
	size_t size;
	const char *unit; /* both as for bctr_describe() */
	const char *description;
};

/*
 * The same names give the same distribution, and names that are in use for
 * anything else give -EEXIST. After an error the handle counts nothing.
 */
BCTR_API int
bctr_distribution_register(const char *group, const char *name,
			   const struct bctr_distribution_options *options,
			   struct bctr_distribution *distribution);

BCTR_API void
bctr_distribution_add(const struct bctr_distribution *distribution,
		      uint64_t value);

/*
 * The least value that a fraction `q` of all values do not exceed, over all
 * threads: 0.5 is the median, and 1 the maximum. -ENODATA if there are none.
 */
BCTR_API int
bctr_distribution_quantile(const struct bctr_distribution *distribution,
			   double q, uint64_t *value);

/* A stub that adds the value in `reg`, with the promises of bctr_emit_add(). */
BCTR_API int
bctr_emit_distribution_add(void *buf, size_t cap, const struct bctr_site *site,
			   const struct bctr_distribution *distribution,
			   unsigned int reg, struct bctr_stub_info *info);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/distribution.h>
#else
BCTR_INLINE_ void
bctr_distribution_add(const struct bctr_distribution *distribution,
		      uint64_t value)
{
	bctr_add_value_(&distribution->cells, BCTR_DISTRIBUTION_BITS_, value,
			1);
}
#endif

#ifdef __cplusplus
}
#endif

#endif

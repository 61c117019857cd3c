// SPDX-License-Identifier: MIT
/* Makes a row for each number of each benchmark, and says which rows gate. */
#include "tools/diff/diff.h"

#include <stdlib.h>
#include <string.h>

/* So that both sides have every series, if only an empty one. */
static enum status mirror(const struct benchmark *benchmark)
{
	for (size_t i = 0; i < benchmark->series.n; i++) {
		const struct series *series = benchmark->series.entries[i];
		struct series *twin =
			get_series(benchmark->partner, &series->key);

		if (!twin)
			return STATUS_FAILED;
		twin->place = series->place;
		if (!*twin->unit)
			memcpy(twin->unit, series->unit, sizeof(twin->unit));
	}
	return STATUS_OK;
}

/* A count that a run lacks was 0. That is not so for the others. */
static enum status fill_gaps(struct series *series, uint64_t runs)
{
	if (series->key.kind == METRIC_COUNTER ||
	    (series->key.kind == KIND_DISTRIBUTION &&
	     series->place == PLACE_OF_COUNT))
		return samples_add(&series->samples, 0,
				   runs - series->samples.n);
	if (series->samples.n && series->quality == QUALITY_UNAVAILABLE)
		series->quality = QUALITY_PARTIAL;
	return STATUS_OK;
}

/* An estimate may be far from the mean, so it is set only against its like. */
static void use_estimates(struct series *series)
{
	samples_clear(&series->samples);
	series->samples = series->estimates;
	series->estimates = (struct samples){ 0 };
	if (series->quality == QUALITY_OK)
		series->quality = QUALITY_ESTIMATED;
}

/* The largest value is one sample, and so is a quantile with none above it. */
static bool is_too_far_out(const struct series *quantile,
			   const struct series *count)
{
	if (quantile->place == STATISTIC_MAX)
		return true;
	return count && samples_median(&count->samples) <
				(quantile->place == STATISTIC_P99 ? 100 :
				 quantile->place == STATISTIC_P90 ? 10 :
								    0);
}

static bool is_gated(const struct diff *diff, const struct benchmark *old,
		     const struct series *series)
{
	struct metric_key count = series->key;

	if (series->key.kind == KIND_RUN)
		return diff->options->gated & 1u << series->place;
	count.label = COUNT_LABEL;
	return series->key.kind != KIND_DISTRIBUTION ||
	       !is_too_far_out(series, by_name_find(&old->series, &count));
}

/* A count's row comes before those of its quantiles, which need it sorted. */
static enum status add_changes(struct diff *diff, const struct benchmark *old)
{
	const struct benchmark *new = old->partner;

	for (size_t i = 0; i < old->series.n; i++) {
		struct series *from = old->series.entries[i];
		struct series *to = by_name_find(&new->series, &from->key);

		if (from->quality == QUALITY_ESTIMATED ||
		    to->quality == QUALITY_ESTIMATED) {
			use_estimates(from);
			use_estimates(to);
		}
		if (fill_gaps(from, old->runs) || fill_gaps(to, new->runs))
			return STATUS_FAILED;
		samples_sort(&from->samples);
		samples_sort(&to->samples);
		diff->changes[diff->n_changes++] = (struct change){
			.sides = { from, to },
			.benchmark = *new->key.name ? new->key.name :
						      old->key.name,
			.is_gated = is_gated(diff, old, from),
			.is_turned = globs_match(&diff->turned, &from->key),
			.is_unmatched = !old->runs || !new->runs,
		};
	}
	return STATUS_OK;
}

enum status diff_pair(struct diff *diff)
{
	const struct by_name *benchmarks = &diff->inputs[OLD].benchmarks;
	size_t n = 0;

	if (diff_match_benchmarks(diff))
		return STATUS_FAILED;
	for (size_t i = 0; i < benchmarks->n; i++) {
		const struct benchmark *old = benchmarks->entries[i];

		if (mirror(old) || mirror(old->partner))
			return STATUS_FAILED;
		n += old->series.n;
	}
	diff->changes = calloc(n + 1, sizeof(*diff->changes));
	if (!diff->changes)
		return fail("out of memory");
	for (size_t i = 0; i < benchmarks->n; i++)
		if (add_changes(diff, benchmarks->entries[i]))
			return STATUS_FAILED;
	return STATUS_OK;
}

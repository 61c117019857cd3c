// SPDX-License-Identifier: MIT
/* Decides what each change amounts to, and whether it fails the threshold. */
#include "lib/base/buckets.h"
#include "tools/diff/diff.h"
#include "tools/diff/noise.h"

/* Below this, one count more is over 1%. */
#define SMALL_COUNT 100

/*
 * Small counts and quantiles move in wide steps. As rivals of the others they
 * would hide every modest rise, so they are rivals only of their own sort.
 */
enum sort {
	FINE,
	COARSE,
	SORTS
};

static enum sort sort_of(const struct series *old)
{
	bool is_whole = old->key.kind <= METRIC_EVENT ||
			(old->key.kind == KIND_DISTRIBUTION &&
			 old->place == PLACE_OF_COUNT);
	bool is_small = fabsl(samples_median(&old->samples)) < SMALL_COUNT;

	return old->buckets || (is_whole && is_small) ? COARSE : FINE;
}

static double percent_of(long double from, long double to)
{
	if (from == to)
		return 0;
	if (from == 0)
		return to > 0 ? INFINITY : -INFINITY;
	return 100 * (to - from) / fabsl(from);
}

/* The lowest or highest that its median can stand for. */
static long double bound(const struct series *series, bool is_upper)
{
	long double median = samples_median(&series->samples);
	uint64_t value, power, mask;

	if (!series->buckets || median < 1)
		return median;
	value = fminl(median, UINT64_MAX);
	power = UINT64_C(1) << (63 - __builtin_clzll(value));
	mask = bucket_high(series->buckets, power) - power;
	return is_upper ? value | mask : value & ~mask;
}

/* A quantile may cross into the next bucket by moving next to nothing. */
static double least_percent(const struct change *change)
{
	bool rose = change->size > 0;
	double percent = percent_of(bound(change->sides[OLD], rose),
				    bound(change->sides[NEW], !rose));

	return change->size != 0 && (percent > 0) == rose ? percent : 0;
}

static bool is_past(const struct diff_options *options,
		    const struct change *change, double percent)
{
	/* A change of just the threshold passes, however both were rounded. */
	const double slack = 1 + 1e-14;

	percent = change->is_turned ? -percent : percent;
	return percent > options->max_rise * slack ||
	       -percent > options->max_fall * slack;
}

static enum verdict verdict_of(const struct change *change,
			       enum evidence evidence)
{
	static const enum verdict verdicts[] = {
		[EVIDENCE_NOISE] = VERDICT_NOISE,
		[EVIDENCE_UNSURE] = VERDICT_UNSURE,
		[EVIDENCE_REAL] = VERDICT_CHANGED,
	};
	enum quality old = change->sides[OLD]->quality;
	enum quality new = change->sides[NEW]->quality;

	if (old == QUALITY_UNAVAILABLE || new == QUALITY_UNAVAILABLE)
		return VERDICT_UNAVAILABLE;
	if (old == QUALITY_ABSENT)
		return VERDICT_NEW;
	if (new == QUALITY_ABSENT)
		return VERDICT_VANISHED;
	return change->size == 0 ? VERDICT_SAME : verdicts[evidence];
}

/* A job must not pass because it has lost its means to measure. */
static bool is_unmeasured(const struct change *change)
{
	const struct series *old = change->sides[OLD];
	const struct series *new = change->sides[NEW];

	if (old->quality == QUALITY_INEXACT || new->quality == QUALITY_INEXACT)
		return true;
	if (change->is_unmatched)
		return old->samples.n;
	if (old->key.kind == KIND_RUN)
		return !change->has_size;
	/* With no values there is no mean, and the count says so. */
	return old->key.kind != KIND_DISTRIBUTION && old->samples.n &&
	       !new->samples.n;
}

static void judge(const struct diff_options *options, struct change *change,
		  const struct rivals rivals[SORTS])
{
	const struct series *old = change->sides[OLD];
	const struct series *new = change->sides[NEW];
	long double from = samples_median(&old->samples);
	long double to = samples_median(&new->samples);
	enum evidence evidence = EVIDENCE_NOISE;
	double least;

	change->has_size = old->samples.n && new->samples.n;
	change->size = change->has_size ? to - from : 0;
	change->percent = change->has_size ? percent_of(from, to) : 0;
	least = least_percent(change);
	if (change->size != 0)
		evidence = weigh_change(&old->samples, &new->samples,
					&rivals[sort_of(old)],
					change->is_gated);
	change->verdict = verdict_of(change, evidence);
	change->is_past = is_past(options, change, least);
	change->fails = change->is_gated && has_threshold(options) &&
			(is_unmeasured(change) ||
			 (change->is_past && evidence == EVIDENCE_REAL));

	if (old->key.kind == METRIC_COUNTER && from < 0 && to > from)
		change->reason = "rose from below zero";
	else if (!change->is_past && is_past(options, change, change->percent))
		change->reason = "may be only its bucket's width";
}

enum status diff_judge(struct diff *diff)
{
	struct rivals rivals[SORTS] = { 0 };
	enum status status = STATUS_OK;

	for (size_t i = 0; !status && i < diff->n_changes; i++) {
		const struct series *old = diff->changes[i].sides[OLD];

		if (!diff->changes[i].is_gated || !old->samples.n)
			continue;
		status = rivals_add(&rivals[COARSE], &old->samples);
		if (!status && sort_of(old) == FINE)
			status = rivals_add(&rivals[FINE], &old->samples);
	}
	for (enum sort sort = 0; sort < SORTS; sort++)
		rivals_sort(&rivals[sort]);
	for (size_t i = 0; !status && i < diff->n_changes; i++)
		judge(diff->options, &diff->changes[i], rivals);
	for (enum sort sort = 0; sort < SORTS; sort++)
		rivals_clear(&rivals[sort]);
	return status;
}

// SPDX-License-Identifier: MIT
/* Decides what each change amounts to, and whether it fails the threshold. */
#include "tools/diff/diff.h"

#include <math.h>
#include <stdlib.h>

const char *const kind_words[] = {
	[METRIC_COUNTER] = "counter",
	[METRIC_GAUGE] = "gauge",
	[METRIC_EVENT] = "event",
};

const char *const verdict_words[] = {
	[VERDICT_SAME] = "same",	 [VERDICT_NOISE] = "noise",
	[VERDICT_CHANGED] = "changed",	 [VERDICT_NEW] = "new",
	[VERDICT_VANISHED] = "vanished", [VERDICT_UNAVAILABLE] = "unavailable",
};

const char *const quality_words[] = {
	[QUALITY_ABSENT] = "absent",   [QUALITY_OK] = "ok",
	[QUALITY_INEXACT] = "inexact", [QUALITY_SCALED] = "scaled",
	[QUALITY_PARTIAL] = "partial", [QUALITY_UNAVAILABLE] = "unavailable",
};

/* A counter that a run lacks counted nothing. That is not so for the others. */
static void fill_gaps(const struct diff *diff, struct change *change,
		      enum side side)
{
	struct samples *samples = &change->samples[side];

	if (change->key.kind == METRIC_COUNTER)
		samples_add(samples, 0, diff->inputs[side].runs - samples->n);
	else if (samples->n && change->quality[side] == QUALITY_UNAVAILABLE)
		change->quality[side] = QUALITY_PARTIAL;
}

static void measure(struct change *change)
{
	const struct samples *old = &change->samples[OLD];
	const struct samples *new = &change->samples[NEW];
	double base = fabs(fraction_value(samples_mean(old)));

	change->has_size = old->n && new->n;
	change->size = samples_change(old, new);
	if (!change->has_size || !change->size.top)
		change->size.top = 0;
	else if (base > 0)
		change->percent = 100 * fraction_value(change->size) / base;
	else
		change->percent = change->size.top > 0 ? INFINITY : -INFINITY;
}

static enum verdict verdict_of(const struct change *change, bool is_noise)
{
	if (change->quality[OLD] == QUALITY_UNAVAILABLE ||
	    change->quality[NEW] == QUALITY_UNAVAILABLE)
		return VERDICT_UNAVAILABLE;
	if (change->quality[OLD] == QUALITY_ABSENT)
		return VERDICT_NEW;
	if (change->quality[NEW] == QUALITY_ABSENT)
		return VERDICT_VANISHED;
	if (!change->size.top)
		return VERDICT_SAME;
	return is_noise ? VERDICT_NOISE : VERDICT_CHANGED;
}

static bool is_past(const struct diff *diff, const struct change *change)
{
	/* A change of just the threshold passes, however both were rounded. */
	const double slack = 1 + 1e-14;

	return change->percent > diff->max_rise * slack ||
	       -change->percent > diff->max_fall * slack;
}

static void judge(struct diff *diff, struct change *change)
{
	bool is_noise;

	fill_gaps(diff, change, OLD);
	fill_gaps(diff, change, NEW);
	measure(change);
	is_noise = change->size.top &&
		   within_noise(&change->samples[OLD], &change->samples[NEW]);
	change->verdict = verdict_of(change, is_noise);
	/* A job must not pass because it has lost its means to measure. */
	if ((change->samples[OLD].n && !change->samples[NEW].n) ||
	    change->quality[OLD] == QUALITY_INEXACT ||
	    change->quality[NEW] == QUALITY_INEXACT)
		change->fails = diff_has_threshold(diff);
	else
		change->fails = !is_noise && is_past(diff, change);
	diff->failures += change->fails;
}

static int by_kind_then_size(const void *left, const void *right)
{
	const struct change *a = *(void *const *)left,
			    *b = *(void *const *)right;
	double a_size = fabs(fraction_value(a->size));
	double b_size = fabs(fraction_value(b->size));

	if (a->key.kind == b->key.kind && a_size != b_size)
		return a_size > b_size ? -1 : 1;
	return compare_keys(&a->key, &b->key);
}

void diff_judge(struct diff *diff)
{
	for (size_t i = 0; i < diff->changes.n; i++)
		judge(diff, diff->changes.entries[i]);
	qsort(diff->changes.entries, diff->changes.n, sizeof(void *),
	      by_kind_then_size);
}

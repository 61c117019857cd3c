// SPDX-License-Identifier: MIT
#include "tools/report/html/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_SLOTS 256
#define MIN_SLOTS 16
/* For all series together, until they are down to MIN_SLOTS. */
#define MAX_BYTES ((size_t)64 << 20)

/* Times are clamped to this, so that their sums do not wrap. */
#define MAX_NS (UINT64_C(1) << 62)
#define START_SLACK_NS (UINT64_C(3) * NS_PER_MS)

static size_t n_slots(const struct timeline *timeline)
{
	return MAX_SLOTS >> timeline->halvings;
}

static uint64_t first_slot(const struct timeline *timeline, struct span span)
{
	return span.begin >> timeline->shift;
}

static bool reaches(const struct timeline *timeline, struct span span,
		    uint64_t slot)
{
	return slot << timeline->shift < span.end;
}

static struct span within_slot(const struct timeline *timeline, uint64_t slot,
			       struct span span)
{
	return (struct span){ MAX(span.begin, slot << timeline->shift),
			      MIN(span.end, (slot + 1) << timeline->shift) };
}

static double seconds(struct span span)
{
	return (double)(span.end - span.begin) / 1e9;
}

/* Makes the slots wide enough to cover `all`, with fewer of them if asked. */
static void resize(struct timeline *timeline, struct span all,
		   unsigned int halvings)
{
	size_t n = MAX_SLOTS >> halvings;
	unsigned int shift = timeline->shift;

	while (((all.end - 1) >> shift) - (all.begin >> shift) >= n)
		shift++;
	if (shift == timeline->shift && halvings == timeline->halvings) {
		timeline->all = all;
		return;
	}
	for (struct series *s = timeline->first; s; s = s->next) {
		double merged[MAX_SLOTS] = { 0 };

		for (uint64_t slot = first_slot(timeline, timeline->all);
		     reaches(timeline, timeline->all, slot); slot++)
			merged[(slot >> (shift - timeline->shift)) & (n - 1)] +=
				s->slots[slot & (n_slots(timeline) - 1)];
		memcpy(s->slots, merged, n * sizeof(double));
		s->slots = reallocarray(s->slots, n, sizeof(double)) ?:
								       s->slots;
	}
	timeline->all = all;
	timeline->shift = shift;
	timeline->halvings = halvings;
}

/*
 * time_ms is rounded, so dumps placed by it would overlap or leave gaps, which
 * show as spikes. They are placed by elapsed_ns from one start instead.
 */
static uint64_t end_of(struct timeline *timeline,
		       const struct bctr_snapshot_info *info)
{
	uint64_t *known = &timeline->starts[info->pid % CACHED_STARTS];
	uint64_t now = MIN(info->time_ms, MAX_NS / NS_PER_MS) * NS_PER_MS;
	uint64_t elapsed = MIN(info->elapsed_ns, MAX_NS);
	uint64_t start = now - MIN(now, elapsed);

	if (MAX(start, *known) - MIN(start, *known) > START_SLACK_NS)
		*known = start;
	return *known + elapsed;
}

uint64_t timeline_turn_to(struct timeline *timeline,
			  const struct bctr_snapshot_info *info)
{
	uint64_t end = end_of(timeline, info);
	uint64_t length = MIN(info->interval_ns, end);
	struct span all = timeline->dump = (struct span){ end - length, end };

	if (!length)
		return 0;
	if (timeline->all.end) {
		all.begin = MIN(all.begin, timeline->all.begin);
		all.end = MAX(all.end, timeline->all.end);
	}
	resize(timeline, all, timeline->halvings);
	return length;
}

static enum status add_series(struct timeline *timeline, struct series *series)
{
	size_t n = n_slots(timeline);

	if (n > MIN_SLOTS &&
	    timeline->n_series * n * sizeof(double) >= MAX_BYTES)
		resize(timeline, timeline->all, timeline->halvings + 1);
	series->slots = calloc(n_slots(timeline), sizeof(double));
	if (!series->slots)
		return fail("out of memory");
	series->next = timeline->first;
	timeline->first = series;
	timeline->n_series++;
	return STATUS_OK;
}

enum status timeline_spread(struct timeline *timeline, struct series *series,
			    double amount)
{
	struct span dump = timeline->dump;
	double per_ns;

	if (!amount || dump.begin == dump.end)
		return STATUS_OK;
	if (!series->slots && add_series(timeline, series))
		return STATUS_FAILED;
	per_ns = amount / (double)(dump.end - dump.begin);
	for (uint64_t slot = first_slot(timeline, dump);
	     reaches(timeline, dump, slot); slot++) {
		struct span part = within_slot(timeline, slot, dump);

		series->slots[slot & (n_slots(timeline) - 1)] +=
			per_ns * (double)(part.end - part.begin);
	}
	return STATUS_OK;
}

void timeline_clear(struct timeline *timeline)
{
	for (struct series *s = timeline->first; s; s = s->next)
		free(s->slots);
	*timeline = (struct timeline){ 0 };
}

void put_time(struct data *data, const struct timeline *timeline)
{
	struct span all = timeline->all;

	put_open(data, "time", '{');
	put_count(data, "start_ms", all.begin / NS_PER_MS);
	put_real(data, "seconds", seconds(all));
	put_real(data, "step", (double)(UINT64_C(1) << timeline->shift) / 1e9);
	put_open(data, "points", '[');
	for (uint64_t slot = first_slot(timeline, all);
	     reaches(timeline, all, slot); slot++) {
		struct span part = within_slot(timeline, slot, all);

		put_real(data, NULL,
			 seconds((struct span){ all.begin, part.begin }) +
				 seconds(part) / 2);
	}
	put_close(data, ']');
	put_close(data, '}');
}

static double amount_in(const struct timeline *timeline,
			const struct series *series, uint64_t slot)
{
	return series->slots ? series->slots[slot & (n_slots(timeline) - 1)] :
			       0;
}

/* Processes that run at once cover the same seconds. */
static double seconds_in(const struct timeline *timeline,
			 const struct series *covered, uint64_t slot)
{
	return MIN(amount_in(timeline, covered, slot),
		   seconds(within_slot(timeline, slot, timeline->all)));
}

void put_points(struct data *data, const struct timeline *timeline,
		const struct series *series, const struct series *covered)
{
	put_open(data, "points", '[');
	for (uint64_t slot = first_slot(timeline, timeline->all);
	     reaches(timeline, timeline->all, slot); slot++) {
		double time = seconds_in(timeline, covered, slot);

		put_real(data, NULL,
			 time ? amount_in(timeline, series, slot) / time : NAN);
	}
	put_close(data, ']');
}

void put_mean(struct data *data, const struct timeline *timeline,
	      const struct series *series, const struct series *covered)
{
	double amount = 0, time = 0;

	for (uint64_t slot = first_slot(timeline, timeline->all);
	     reaches(timeline, timeline->all, slot); slot++) {
		amount += amount_in(timeline, series, slot);
		time += seconds_in(timeline, covered, slot);
	}
	if (time)
		put_real(data, "rate", amount / time);
}

// SPDX-License-Identifier: MIT
#include "tools/report/html/timeline.h"

#include <math.h>
#include <sys/param.h>

#define MAX_STEPS 8192
#define MIN_STEPS 32
/* For all series together, until they are down to MIN_STEPS. */
#define MAX_BYTES ((size_t)32 << 20)

#define MIN_CHARTED_STEPS 64
/* A chart may have one in so many of the spare steps, so the first get most. */
#define SPARE_DIVISOR 16
#define MAX_COVERED_STEPS 512
#define MAX_STEP_BYTES 56
#define CLEAR_PEAK 0.02
#define LEVEL_DIGITS 4

/* Times are clamped to this, so that their sums do not wrap. */
#define MAX_NS (UINT64_C(1) << 62)
#define START_SLACK_NS (UINT64_C(3) * NS_PER_MS)
#define CLOCK_JUMP_NS (UINT64_C(1000) * NS_PER_MS)
#define BRIEF_DIVISOR 16 /* of the length of the dump before */

/*
 * time_ms is rounded, and read a little apart from elapsed_ns, so dumps placed
 * by it would overlap or leave gaps. They are placed from one start instead.
 */
static struct span place(struct last_dump *last,
			 const struct bctr_snapshot_info *info)
{
	uint64_t now = MIN(info->time_ms, MAX_NS / NS_PER_MS) * NS_PER_MS;
	uint64_t elapsed = MIN(info->elapsed_ns, MAX_NS);
	uint64_t start = now - MIN(now, elapsed), end;
	bool follows = elapsed > info->interval_ns &&
		       last->start_ns + elapsed - info->interval_ns ==
			       last->span.end;

	if (MAX(start, last->start_ns) - MIN(start, last->start_ns) >
	    (follows ? CLOCK_JUMP_NS : START_SLACK_NS))
		last->start_ns = start;
	end = last->start_ns + elapsed;
	return (struct span){ end - MIN(info->interval_ns, end), end };
}

enum status timeline_turn_to(struct timeline *timeline,
			     const struct bctr_snapshot_info *info)
{
	struct last_dump *last =
		&timeline->last[(uint32_t)info->pid % CACHED_PROCESSES];
	struct span span = place(last, info), *all = &timeline->all;

	/* A few counts in the instant before an exit are not a burst. */
	timeline->is_borrowed = info->reason == BCTR_REASON_EXIT &&
				span.begin == last->span.end &&
				seconds_of(span) <
					seconds_of(last->span) / BRIEF_DIVISOR;
	if (!timeline->is_borrowed)
		last->span = span;
	timeline->dump = span = last->span;
	if (span.begin < span.end) {
		all->begin = all->end ? MIN(all->begin, span.begin) :
					span.begin;
		all->end = MAX(all->end, span.end);
	}
	return timeline_add_level(timeline, &timeline->covered, 1);
}

static enum status add(struct timeline *timeline, struct series *series,
		       double level)
{
	size_t most;

	timeline->n_series += !series->room;
	most = MAX_BYTES / sizeof(struct step) / timeline->n_series;
	most = series == &timeline->covered ? MAX_STEPS : MIN(most, MAX_STEPS);
	return series_add(series, timeline->dump, level, MAX(most, MIN_STEPS));
}

enum status timeline_add_delta(struct timeline *timeline, struct series *series,
			       double delta)
{
	double seconds = seconds_of(timeline->dump);

	return seconds ? add(timeline, series, delta / seconds) : STATUS_OK;
}

enum status timeline_add_level(struct timeline *timeline, struct series *series,
			       double level)
{
	if (timeline->is_borrowed || !seconds_of(timeline->dump))
		return STATUS_OK;
	return add(timeline, series, level);
}

enum status covered_seconds(struct series *covered, double *seconds)
{
	*seconds = 0;
	if (series_settle(covered, SIZE_MAX))
		return STATUS_FAILED;
	for (size_t i = 0; i < covered->n; i++) {
		struct step *step = &covered->steps[i];

		/* Processes that run at once cover the same seconds. */
		step->peak = step->level = MIN(step->level, 1);
		*seconds += step->level * seconds_of(step->span);
	}
	return STATUS_OK;
}

enum status put_time(struct data *data, struct timeline *timeline)
{
	struct allowance allowance = { 1, MAX_COVERED_STEPS, SIZE_MAX };

	put_open(data, "time", '{');
	put_count(data, "start_ms", timeline->all.begin / NS_PER_MS);
	put_integer(
		data, "us",
		(int64_t)((timeline->all.end - timeline->all.begin) / 1000));
	if (covered_seconds(&timeline->covered, &timeline->seconds) ||
	    put_steps(data, timeline, &timeline->covered, &allowance))
		return STATUS_FAILED;
	put_close(data, '}');
	return STATUS_OK;
}

enum status put_steps(struct data *data, const struct timeline *timeline,
		      struct series *series, struct allowance *allowance)
{
	size_t extra = allowance->spare / MIN(allowance->charts, SPARE_DIVISOR);
	size_t room = allowance->max_end - MIN(allowance->max_end, data->bytes);
	int64_t end = 0;

	extra = MIN(extra, room / MAX_STEP_BYTES);
	if (series_settle(series, MIN(MIN_CHARTED_STEPS + extra, MAX_STEPS)))
		return STATUS_FAILED;
	allowance->spare -= series->n - MIN(series->n, MIN_CHARTED_STEPS);
	allowance->charts--;
	put_open(data, "steps", '[');
	for (size_t i = 0; i < series->n; i++) {
		const struct step *step = &series->steps[i];
		uint64_t origin = timeline->all.begin;
		int64_t begin = (int64_t)((step->span.begin - origin) / 1000);

		put_open(data, NULL, '[');
		put_integer(data, NULL, begin - end);
		end = (int64_t)((step->span.end - origin) / 1000);
		put_integer(data, NULL, end - begin);
		put_rounded(data, NULL, step->level, LEVEL_DIGITS);
		if (step->peak - step->level > CLEAR_PEAK * fabs(step->level))
			put_rounded(data, NULL, step->peak, LEVEL_DIGITS);
		put_close(data, ']');
	}
	put_close(data, ']');
	return STATUS_OK;
}

// SPDX-License-Identifier: MIT
#include "tools/report/html/history.h"
#include "tools/common/words.h"
#include "tools/report/convert.h"
#include "tools/report/html/totals.h"

#include <benchctr/summary.h>
#include <stdlib.h>
#include <sys/param.h>

#define MAX_GAUGES 1000
#define MAX_EVENTS 256
/* Of gauges, and of events. */
#define MAX_CHARTS 12
#define SPARE_STEPS 3000

struct track {
	struct metric_key key;
	struct series levels;
	wide_count deltas; /* their sum */
};

/* A gauge or an event, which is not known to be 0 where it is missing. */
struct sampled_track {
	struct track track;
	struct series covered; /* by an event */
	int64_t least, most; /* of a gauge */
};

static enum status add_delta(struct history *history, struct track *track,
			     uint64_t delta)
{
	track->deltas += delta;
	return timeline_add_delta(&history->timeline, &track->levels,
				  (double)delta);
}

static enum status add_count(struct history *history,
			     const struct metric_key *key, uint64_t delta)
{
	struct track *track;

	if (!delta)
		return STATUS_OK;
	track = by_name_get(&history->tracks, key, sizeof(*track));
	return track ? add_delta(history, track, delta) : STATUS_FAILED;
}

static enum status add_metric_of(struct history *history,
				 const struct metric *metric)
{
	struct timeline *timeline = &history->timeline;
	int64_t value = (int64_t)metric->total;
	struct sampled_track *t;
	bool is_first;

	if (metric->cell == BCTR_CELL_DISTRIBUTION ||
	    metric->status == BCTR_EVENT_UNAVAILABLE)
		return STATUS_OK;
	if (metric->key.kind == METRIC_COUNTER)
		return add_count(history, &metric->key, metric->delta);
	t = by_name_get(&history->tracks, &metric->key, sizeof(*t));
	if (!t)
		return STATUS_FAILED;
	is_first = !t->track.levels.is_sampled;
	t->track.levels.is_sampled = true;
	if (metric->key.kind == METRIC_EVENT)
		return timeline_add_level(timeline, &t->covered, 1) ?:
			       add_delta(history, &t->track, metric->delta);
	t->least = is_first ? value : MIN(t->least, value);
	t->most = is_first ? value : MAX(t->most, value);
	return timeline_add_level(timeline, &t->track.levels, (double)value);
}

static int add_distribution(const struct bctr_summary *summary, void *history)
{
	const struct metric_key key = { METRIC_COUNTER, summary->group,
					summary->name, COUNT_LABEL };

	if (summary->cell != BCTR_CELL_DISTRIBUTION)
		return STATUS_OK;
	return add_count(history, &key, summary->count);
}

enum status history_add(struct history *history, struct bctr_snapshot *dump,
			const char *filter)
{
	enum status status;

	history->dumps++;
	if (timeline_turn_to(&history->timeline,
			     bctr_snapshot_get_info(dump)) ||
	    summarize(dump, BCTR_SUMMARY_DELTAS, add_distribution, history))
		return STATUS_FAILED;
	status = apply_filter(dump, filter);
	for_each_metric(metric, dump)
		status = status ?: add_metric_of(history, &metric);
	return status;
}

void history_clear(struct history *history)
{
	for (size_t i = 0; i < history->tracks.n; i++) {
		struct track *track = history->tracks.entries[i];

		free(track->levels.steps);
		if (track->key.kind != METRIC_COUNTER)
			free(((struct sampled_track *)track)->covered.steps);
	}
	free(history->timeline.covered.steps);
	by_name_clear(&history->tracks);
}

enum status put_rates(struct data *data, struct history *history,
		      const struct bctr_counter *counter,
		      struct allowance *allowance)
{
	const struct metric_key key = { METRIC_COUNTER, counter->group,
					counter->name, counter->label ?: "" };
	struct track *track = by_name_find(&history->tracks, &key);
	wide_count deltas = track ? track->deltas : 0;

	/* Only dumps that cover the same time twice can do this. */
	if ((uint64_t)deltas > counter->total)
		put_flag(data, "repeated", true);
	if (history->timeline.seconds)
		put_real(data, "rate",
			 (double)deltas / history->timeline.seconds);
	if (!allowance || !track)
		return STATUS_OK;
	return put_steps(data, &history->timeline, &track->levels, allowance);
}

static enum status put_gauges(struct data *data, struct history *history,
			      const struct bctr_snapshot *sum)
{
	struct list list = list_begin(data, "gauges", MAX_GAUGES, 250 * KB);
	struct allowance allowance = { 0, SPARE_STEPS, list.max_end };
	size_t n = 0;

	while (bctr_snapshot_gauge(sum, n))
		n++;
	allowance.charts = MIN(n, MAX_CHARTS);
	for (size_t i = 0; i < n && list_next(&list); i++) {
		const struct bctr_gauge *gauge = bctr_snapshot_gauge(sum, i);
		struct metric_key key = { METRIC_GAUGE, gauge->group,
					  gauge->name, "" };
		struct sampled_track *t = by_name_find(&history->tracks, &key);

		put_name(data, sum, gauge->group, gauge->name);
		put_signed(data, "last", gauge->value);
		put_signed(data, "least", t->least);
		put_signed(data, "most", t->most);
		if (allowance.charts && put_steps(data, &history->timeline,
						  &t->track.levels, &allowance))
			return STATUS_FAILED;
	}
	list_end(&list, n);
	return STATUS_OK;
}

static enum status put_events(struct data *data, struct history *history,
			      const struct bctr_snapshot *sum)
{
	struct list list = list_begin(data, "events", MAX_EVENTS, 150 * KB);
	struct allowance allowance = { 0, SPARE_STEPS, list.max_end };
	size_t n = 0;

	while (bctr_snapshot_event(sum, n))
		n++;
	allowance.charts = MIN(n, MAX_CHARTS);
	for (size_t i = 0; i < n && list_next(&list); i++) {
		const struct bctr_event *event = bctr_snapshot_event(sum, i);
		struct metric_key key = { METRIC_EVENT, "", event->name, "" };
		struct sampled_track *t = by_name_find(&history->tracks, &key);
		double seconds;

		put_text(data, "name", event->name);
		put_text(data, "status", status_words[event->status]);
		put_text(data, "why", event->why ?: "");
		if (event->status == BCTR_EVENT_UNAVAILABLE)
			continue;
		put_count(data, "total", event->total);
		if (covered_seconds(&t->covered, &seconds))
			return STATUS_FAILED;
		if (seconds)
			put_real(data, "rate",
				 (double)t->track.deltas / seconds);
		if (allowance.charts && put_steps(data, &history->timeline,
						  &t->track.levels, &allowance))
			return STATUS_FAILED;
	}
	list_end(&list, n);
	return STATUS_OK;
}

enum status put_history(struct data *data, struct history *history,
			const struct bctr_snapshot *sum)
{
	put_count(data, "dumps", history->dumps);
	if (put_time(data, &history->timeline) ||
	    put_gauges(data, history, sum))
		return STATUS_FAILED;
	return put_events(data, history, sum);
}

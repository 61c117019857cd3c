// SPDX-License-Identifier: MIT
#include "tools/report/html/history.h"
#include "tools/common/words.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_GAUGES 1000
#define MAX_EVENTS 256
/* Of gauges, and of events. */
#define MAX_CHARTS 12

struct track {
	struct metric_key key;
	struct series amounts;
	uint64_t deltas; /* their sum, modulo 2^64 */
};

/* A gauge or an event, which is not known to be 0 where it is missing. */
struct sampled_track {
	struct track track;
	struct series covered;
	bool sampled;
	int64_t least, most;
};

static enum status add_to_track(struct history *history,
				const struct metric *metric, double seconds)
{
	struct timeline *timeline = &history->timeline;
	bool is_counter = metric->key.kind == METRIC_COUNTER;
	double amount = (double)metric->delta;
	int64_t value = (int64_t)metric->total;
	struct sampled_track *t;
	struct track *track;

	if (is_counter ? !metric->delta :
			 metric->status == BCTR_EVENT_UNAVAILABLE)
		return STATUS_OK;
	track = by_name_get(&history->tracks, &metric->key,
			    is_counter ? sizeof(*track) : sizeof(*t));
	if (!track)
		return STATUS_FAILED;
	track->deltas += metric->delta;
	t = (struct sampled_track *)track;
	if (metric->key.kind == METRIC_GAUGE) {
		t->least = t->sampled ? MIN(t->least, value) : value;
		t->most = t->sampled ? MAX(t->most, value) : value;
		t->sampled = true;
		/* A sample is taken to have held since the dump before. */
		amount = (double)value * seconds;
	}
	if (!is_counter && timeline_spread(timeline, &t->covered, seconds))
		return STATUS_FAILED;
	return timeline_spread(timeline, &track->amounts, amount);
}

static enum status add_window(struct history *history, const char *name,
			      uint64_t ns)
{
	struct windows *windows = history->windows;
	struct windows *end = windows + history->n_window_names;

	while (windows < end && strcmp(windows->name, name) != 0)
		windows++;
	if (windows == history->windows + MAX_WINDOW_NAMES) {
		history->other_windows++;
		return STATUS_OK;
	}
	if (windows == end) {
		windows->name = strdup(name);
		if (!windows->name)
			return fail("out of memory");
		history->n_window_names++;
	}
	windows->count++;
	windows->total_ns += ns;
	windows->longest_ns = MAX(windows->longest_ns, ns);
	return STATUS_OK;
}

enum status history_add(struct history *history,
			const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	enum status status;
	double seconds;

	if (info->window || info->reason == BCTR_REASON_WINDOW)
		return add_window(history, info->window ?: "",
				  info->interval_ns);
	history->dumps++;
	seconds = (double)timeline_turn_to(&history->timeline, info) / 1e9;
	status =
		timeline_spread(&history->timeline, &history->covered, seconds);
	for_each_metric(metric, dump)
		status = status ?: add_to_track(history, &metric, seconds);
	return status;
}

void history_clear(struct history *history)
{
	for (size_t i = 0; i < history->n_window_names; i++)
		free(history->windows[i].name);
	timeline_clear(&history->timeline);
	by_name_clear(&history->tracks);
}

void put_rates(struct data *data, const struct history *history,
	       const struct bctr_counter *counter, bool with_points)
{
	static const struct track idle;
	const struct metric_key key = { METRIC_COUNTER, counter->group,
					counter->name, counter->label ?: "" };
	const struct track *track = by_name_find(&history->tracks, &key) ?:
									   &idle;

	/* Only dumps that cover the same time twice can do this. */
	if (track->deltas > counter->total)
		put_flag(data, "repeated", true);
	put_mean(data, &history->timeline, &track->amounts, &history->covered);
	if (with_points && track != &idle)
		put_points(data, &history->timeline, &track->amounts,
			   &history->covered);
}

static void put_gauges(struct data *data, const struct history *history,
		       const struct bctr_snapshot *sum)
{
	struct list list = list_begin(data, "gauges", MAX_GAUGES, 200 * KB);
	const struct bctr_gauge *gauge;
	size_t n;

	for (n = 0; (gauge = bctr_snapshot_gauge(sum, n)); n++) {
		struct metric_key key = { METRIC_GAUGE, gauge->group,
					  gauge->name, "" };
		const struct sampled_track *t =
			by_name_find(&history->tracks, &key);

		if (!list_next(&list))
			continue;
		put_text(data, "group", gauge->group);
		put_text(data, "name", gauge->name);
		put_signed(data, "last", gauge->value);
		put_signed(data, "least", t->least);
		put_signed(data, "most", t->most);
		if (n < MAX_CHARTS)
			put_points(data, &history->timeline, &t->track.amounts,
				   &t->covered);
	}
	list_end(&list, n);
}

static void put_events(struct data *data, const struct history *history,
		       const struct bctr_snapshot *sum)
{
	struct list list = list_begin(data, "events", MAX_EVENTS, 150 * KB);
	const struct bctr_event *event;
	size_t n, charts = 0;

	for (n = 0; (event = bctr_snapshot_event(sum, n)); n++) {
		struct metric_key key = { METRIC_EVENT, "", event->name, "" };
		const struct sampled_track *t =
			by_name_find(&history->tracks, &key);

		if (!list_next(&list))
			continue;
		put_text(data, "name", event->name);
		put_text(data, "status", status_words[event->status]);
		put_text(data, "why", event->why ?: "");
		if (event->status == BCTR_EVENT_UNAVAILABLE)
			continue;
		put_count(data, "total", event->total);
		put_mean(data, &history->timeline, &t->track.amounts,
			 &t->covered);
		if (charts++ < MAX_CHARTS)
			put_points(data, &history->timeline, &t->track.amounts,
				   &t->covered);
	}
	list_end(&list, n);
}

static void put_windows(struct data *data, const struct history *history)
{
	struct list list = list_begin(data, "windows", SIZE_MAX, 50 * KB);
	uint64_t hidden = history->other_windows;

	for (size_t i = 0; i < history->n_window_names; i++) {
		const struct windows *windows = &history->windows[i];

		if (!list_next(&list)) {
			hidden += windows->count;
			continue;
		}
		put_text(data, "name", windows->name);
		put_count(data, "count", windows->count);
		put_real(data, "seconds", (double)windows->total_ns / 1e9);
		put_real(data, "longest", (double)windows->longest_ns / 1e9);
	}
	list_end(&list, list.rows + hidden);
}

void put_history(struct data *data, const struct history *history,
		 const struct bctr_snapshot *sum)
{
	put_count(data, "dumps", history->dumps);
	put_time(data, &history->timeline);
	put_gauges(data, history, sum);
	put_events(data, history, sum);
	put_windows(data, history);
}

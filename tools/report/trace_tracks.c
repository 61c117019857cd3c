// SPDX-License-Identifier: MIT
/* A viewer holds a track's value until the next, so only changes are written.
 */
#include "tools/report/trace_tracks.h"
#include "lib/base/buckets.h"
#include "tools/common/value_set.h"
#include "tools/common/words.h"

struct track {
	struct metric_key key;
	char unit[BCTR_MAX_UNIT + sizeof(" per second")];
	double height; /* a rate or a statistic */
	int64_t value; /* of a gauge */
	uint64_t round; /* the last dump that had it */
};

struct interval {
	struct data *data;
	struct process *process;
	uint64_t begin_us, ns;
};

void open_event(struct data *data, const struct process *process,
		const char *phase, const char *name, uint64_t us)
{
	put_open(data, NULL, '{');
	put_text(data, "ph", phase);
	put_text(data, "name", name);
	put_integer(data, "pid", process->number);
	put_integer(data, "tid", process->number);
	put_integer(data, "ts", us);
}

void close_event(struct data *data)
{
	put_close(data, '}');
	put_close(data, '}');
	fputc('\n', data->out);
}

const char *full_name(const struct metric_key *key, const char *unit)
{
	static char name[MAX_TEXT + 2];

	snprintf(name, sizeof(name), "%s%s%s%s%s%s%s%s%s", key->group,
		 *key->group ? "/" : "", key->name, *key->label ? "[" : "",
		 key->label, *key->label ? "]" : "", *unit ? " (" : "", unit,
		 *unit ? ")" : "");
	return name;
}

struct metric_key marked_key(const struct metric *metric)
{
	struct metric_key key = metric->key;

	if (metric->status)
		key.label = status_words[metric->status];
	return key;
}

const char *described_unit(const struct bctr_snapshot *dump,
			   const struct metric *metric)
{
	const struct bctr_description *about = bctr_snapshot_find_description(
		dump, metric->key.group, metric->key.name);

	return about && !is_bucket(metric->cell) ? about->unit : "";
}

/* A viewer names a track by its unit too, so that must not change. */
static struct track *get_track(struct process *process, struct metric_key key,
			       const char *unit, const char *suffix)
{
	struct track *track =
		by_name_get(&process->tracks, &key, sizeof(*track));

	if (track && !track->unit[0])
		snprintf(track->unit, sizeof(track->unit), "%s%s%s",
			 *unit || *suffix ? unit : "value",
			 *unit && *suffix ? " " : "", suffix);
	return track;
}

static void move(struct data *data, const struct process *process,
		 struct track *track, double height, uint64_t us)
{
	if (height == track->height)
		return;
	track->height = height;
	open_event(data, process, "C", full_name(&track->key, ""), us);
	put_open(data, "args", '{');
	put_real(data, track->unit, height);
	close_event(data);
}

static enum status set_height(const struct interval *interval,
			      struct track *track, double height)
{
	if (!track)
		return STATUS_FAILED;
	move(interval->data, interval->process, track, height,
	     interval->begin_us);
	track->round = interval->process->round;
	return STATUS_OK;
}

static enum status set_rate(const struct interval *interval,
			    struct metric_key key, const char *unit,
			    double delta)
{
	if (delta == 0 || !interval->ns)
		return STATUS_OK;
	return set_height(interval,
			  get_track(interval->process, key, unit, "per second"),
			  delta * 1e9 / (double)interval->ns);
}

static enum status set_gauge(struct data *data, struct process *process,
			     const struct metric *gauge, const char *unit)
{
	struct track *track = get_track(process, gauge->key, unit, "");

	if (!track)
		return STATUS_FAILED;
	if (!track->round || (int64_t)gauge->total != track->value) {
		track->value = (int64_t)gauge->total;
		open_event(data, process, "C", full_name(&track->key, ""),
			   process->end_us);
		put_open(data, "args", '{');
		put_integer(data, track->unit, track->value);
		close_event(data);
	}
	track->round = process->round;
	return STATUS_OK;
}

static int set_statistics(const struct bctr_summary *summary, void *arg)
{
	const struct interval *interval = arg;
	struct metric_key key = { METRIC_COUNTER, summary->group, summary->name,
				  "count" };
	enum status status;

	if (!summary->count || !interval->ns)
		return STATUS_OK;
	status = set_rate(interval, key, "", (double)summary->count);
	key.label = "sum";
	status = status ?:
			  set_rate(interval, key, summary->unit,
				   summary->mean * (double)summary->count);
	for (int i = 0; !status && i < N_STATISTICS; i++) {
		key.label = statistic_names[i];
		status = set_height(interval,
				    get_track(interval->process, key,
					      summary->unit, ""),
				    summary_statistic(summary, i));
	}
	return status;
}

/* Tracks that this round's dump has not set fall to 0, but for gauges. */
static void end_round(struct data *data, struct process *process, uint64_t us)
{
	for (size_t i = 0; i < process->tracks.n; i++) {
		struct track *track = process->tracks.entries[i];

		if (track->round != process->round)
			move(data, process, track, 0, us);
	}
	process->round++;
}

void end_tracks(struct data *data, struct process *process)
{
	end_round(data, process, process->end_us);
	by_name_clear(&process->tracks);
}

enum status put_tracks(struct data *data, struct process *process,
		       const struct bctr_snapshot *dump, uint64_t begin_us)
{
	struct interval interval = {
		data, process, begin_us,
		bctr_snapshot_get_info(dump)->interval_ns
	};
	enum status status = STATUS_OK;

	for_each_metric(metric, dump) {
		const char *unit = described_unit(dump, &metric);

		if (status || !stands_alone(metric.cell))
			continue;
		status = metric.key.kind == METRIC_GAUGE ?
				 set_gauge(data, process, &metric, unit) :
				 set_rate(&interval, marked_key(&metric), unit,
					  (double)metric.delta);
	}
	status = status ?:
			  summarize(dump, BCTR_SUMMARY_DELTAS, set_statistics,
				    &interval);
	end_round(data, process, begin_us);
	return status;
}

// SPDX-License-Identifier: MIT
/*
 * A viewer holds a track's value until the next, so only changes are written.
 * Times are whole microseconds since 1970, which a double still holds exactly.
 */
#include "tools/report/trace.h"
#include "tools/common/by_name.h"
#include "tools/common/words.h"

#include <inttypes.h>
#include <sys/param.h>

#define NS_PER_US 1000
/* Times are clamped to this, so that their sums fit a viewer's int64_t. */
#define MAX_NS (UINT64_C(1) << 61)

struct track {
	struct metric_key key;
	double rate;
	int64_t value; /* of a gauge */
	uint64_t round; /* the last dump that had it */
};

struct process {
	struct identity identity;
	uint32_t number; /* not its pid, which may be 0 or used again */
	uint64_t start_ns;
	uint64_t end_us; /* of its last dump */
	uint64_t round;
	struct by_name tracks;
};

/* The caller adds "args", and leaves that open for close_event(). */
static void open_event(struct data *data, const struct process *process,
		       const char *phase, const char *name, uint64_t us)
{
	put_open(data, NULL, '{');
	put_text(data, "ph", phase);
	put_text(data, "name", name);
	put_integer(data, "pid", process->number);
	put_integer(data, "tid", process->number);
	put_integer(data, "ts", us);
}

static void close_event(struct data *data)
{
	put_close(data, '}');
	put_close(data, '}');
	fputc('\n', data->out);
}

/* It is good until the next call. */
static const char *full_name(const struct metric_key *key)
{
	static char name[MAX_TEXT + 2];

	snprintf(name, sizeof(name), "%s%s%s%s%s%s", key->group,
		 *key->group ? "/" : "", key->name, *key->label ? "[" : "",
		 key->label, *key->label ? "]" : "");
	return name;
}

/* An event's count that is not exact says so, as in "cycles[scaled]". */
static struct metric_key marked_key(const struct metric *metric)
{
	struct metric_key key = metric->key;

	if (metric->status)
		key.label = status_words[metric->status];
	return key;
}

static void set_rate(struct data *data, const struct process *process,
		     struct track *track, double rate, uint64_t us)
{
	if (rate == track->rate)
		return;
	track->rate = rate;
	open_event(data, process, "C", full_name(&track->key), us);
	put_open(data, "args", '{');
	put_real(data, "per second", rate);
	close_event(data);
}

static void set_gauge(struct data *data, const struct process *process,
		      struct track *track, int64_t value)
{
	if (track->round && value == track->value)
		return;
	track->value = value;
	open_event(data, process, "C", full_name(&track->key), process->end_us);
	put_open(data, "args", '{');
	put_integer(data, "value", value);
	close_event(data);
}

/* Rates that this round's dump has not set fall to 0. */
static void end_round(struct data *data, struct process *process, uint64_t us)
{
	for (size_t i = 0; i < process->tracks.n; i++) {
		struct track *track = process->tracks.entries[i];

		if (track->round != process->round)
			set_rate(data, process, track, 0, us);
	}
	process->round++;
}

static void end_tracks(struct data *data, struct process *process)
{
	end_round(data, process, process->end_us);
	by_name_clear(&process->tracks);
}

static enum status put_tracks(struct data *data, struct process *process,
			      const struct bctr_snapshot *dump,
			      uint64_t begin_us)
{
	uint64_t ns = bctr_snapshot_get_info(dump)->interval_ns;

	for_each_metric(metric, dump) {
		struct metric_key key = marked_key(&metric);
		struct track *track;

		if (key.kind != METRIC_GAUGE && (!metric.delta || !ns))
			continue;
		track = by_name_get(&process->tracks, &key, sizeof(*track));
		if (!track)
			return STATUS_FAILED;
		if (key.kind == METRIC_GAUGE)
			set_gauge(data, process, track, (int64_t)metric.total);
		else
			set_rate(data, process, track,
				 (double)metric.delta * 1e9 / (double)ns,
				 begin_us);
		track->round = process->round;
	}
	end_round(data, process, begin_us);
	return STATUS_OK;
}

/* As an asynchronous slice, since windows need not nest. */
static void put_window(struct trace *trace, const struct process *process,
		       const struct bctr_snapshot *dump, const uint64_t us[2])
{
	const char *name = bctr_snapshot_get_info(dump)->window ?: "window";
	struct data *data = &trace->data;
	char id[sizeof("0xffffffffffffffff")];

	snprintf(id, sizeof(id), "%#" PRIx64, ++trace->n_windows);
	for (int is_end = 0; is_end < 2; is_end++) {
		open_event(data, process, is_end ? "e" : "b", name, us[is_end]);
		put_text(data, "cat", "window");
		put_text(data, "id", id);
		put_open(data, "args", '{');
		for_each_metric(metric, dump) {
			struct metric_key key = marked_key(&metric);

			if (!is_end && metric.delta)
				put_count(data, full_name(&key), metric.delta);
		}
		close_event(data);
	}
}

static void put_notes(struct data *data, const struct process *process,
		      const struct bctr_snapshot *dump)
{
	for_each_note(note, dump) {
		open_event(data, process, "i", note->name, process->end_us);
		put_text(data, "s", "p");
		put_open(data, "args", '{');
		put_text(data, "text", note->text);
		close_event(data);
	}
}

static void begin_process(struct trace *trace, struct process *process,
			  const struct bctr_snapshot_info *info)
{
	uint64_t now = MIN(info->time_ms, MAX_NS / NS_PER_MS) * NS_PER_MS;
	char name[sizeof("pid -2147483648")];

	if (!trace->n_processes)
		fputs("{\"traceEvents\":[\n", trace->data.out);
	process->number = ++trace->n_processes;
	process->round = 1;
	/* time_ms is rounded, so its later dumps go by elapsed_ns alone. */
	process->start_ns = now - MIN(now, info->elapsed_ns);
	snprintf(name, sizeof(name), "pid %d", info->pid);
	open_event(&trace->data, process, "M", "process_name", 0);
	put_open(&trace->data, "args", '{');
	put_text(&trace->data, "name", info->pid ? name : "all processes");
	close_event(&trace->data);
}

enum status trace_add(struct trace *trace, const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct process *process =
		identify(&trace->processes, info, sizeof(*process));
	uint64_t end, us[2];

	if (!process)
		return fail("out of memory");
	if (!process->number)
		begin_process(trace, process, info);
	end = process->start_ns + MIN(info->elapsed_ns, MAX_NS);
	us[0] = (end - MIN(end, info->interval_ns)) / NS_PER_US;
	us[1] = end / NS_PER_US;
	if (info->window || info->reason == BCTR_REASON_WINDOW) {
		put_window(trace, process, dump, us);
		return STATUS_OK;
	}
	/* No rate is known for time that no dump covers. */
	if (us[0] != process->end_us)
		end_tracks(&trace->data, process);
	process->end_us = us[1];
	if (put_tracks(&trace->data, process, dump, us[0]))
		return STATUS_FAILED;
	put_notes(&trace->data, process, dump);
	if (is_exit(dump))
		end_tracks(&trace->data, process);
	return STATUS_OK;
}

void trace_end(struct trace *trace)
{
	for (struct identity *at = trace->processes.newest; at; at = at->older)
		end_tracks(&trace->data, (struct process *)at);
	if (trace->n_processes)
		fputs("]}\n", trace->data.out);
	identities_clear(&trace->processes);
}

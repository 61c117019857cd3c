// SPDX-License-Identifier: MIT
/* Times are whole microseconds since 1970, which a double still holds exactly.
 */
#include "tools/report/trace.h"
#include "tools/common/value_set.h"
#include "tools/report/trace_tracks.h"

#include <inttypes.h>
#include <sys/param.h>

#define NS_PER_US 1000
/* Times are clamped to this, so that their sums fit a viewer's int64_t. */
#define MAX_NS (UINT64_C(1) << 61)

static int put_distribution(const struct bctr_summary *summary, void *data)
{
	struct metric_key key = { METRIC_COUNTER, summary->group, summary->name,
				  "count" };

	if (!summary->count)
		return STATUS_OK;
	put_count(data, full_name(&key, ""), summary->count);
	key.label = "sum";
	if (!(summary->flags & BCTR_SUMMARY_ESTIMATED))
		put_count(data, full_name(&key, summary->unit), summary->sum);
	for (int i = 0; i < N_STATISTICS; i++) {
		key.label = statistic_names[i];
		put_real(data, full_name(&key, summary->unit),
			 summary_statistic(summary, i));
	}
	return STATUS_OK;
}

static enum status put_deltas(struct data *data,
			      const struct bctr_snapshot *window)
{
	for_each_metric(metric, window) {
		struct metric_key key = marked_key(&metric);

		if (metric.delta && stands_alone(metric.cell))
			put_count(data,
				  full_name(&key,
					    described_unit(window, &metric)),
				  metric.delta);
	}
	return summarize(window, BCTR_SUMMARY_DELTAS, put_distribution, data);
}

/* As an asynchronous slice, since windows need not nest. */
static enum status put_window(struct trace *trace,
			      const struct process *process,
			      const struct bctr_snapshot *dump,
			      const uint64_t us[2])
{
	const char *name = bctr_snapshot_get_info(dump)->window ?: "window";
	struct data *data = &trace->data;
	enum status status = STATUS_OK;
	char id[sizeof("0xffffffffffffffff")];

	snprintf(id, sizeof(id), "%#" PRIx64, ++trace->n_windows);
	for (int is_end = 0; is_end < 2; is_end++) {
		open_event(data, process, is_end ? "e" : "b", name, us[is_end]);
		put_text(data, "cat", "window");
		put_text(data, "id", id);
		put_open(data, "args", '{');
		if (!is_end)
			status = put_deltas(data, dump);
		close_event(data);
	}
	return status;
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
	if (info->window || info->reason == BCTR_REASON_WINDOW)
		return put_window(trace, process, dump, us);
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

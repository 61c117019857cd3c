// SPDX-License-Identifier: MIT
/*
 * Prometheus text exposition. Names go in labels and the HELP lines never
 * vary, so that a collector can merge the files of many processes.
 */
#include "lib/format/prometheus.h"

struct metric {
	const char *name, *type, *help;
	bool has_samples;
};

void bctr_prometheus_put_owner(FILE *out, const struct bctr_snapshot_info *info)
{
	put_number(out, PID_LABEL, (uint32_t)info->pid);
	putc_unlocked('"', out);
	if (!info->process)
		return;
	fputs_unlocked(PROCESS_LABEL, out);
	put_backslashed(out, info->process);
}

/* Up to the last label that all metrics have. */
static void begin_sample(FILE *out, struct metric *metric,
			 const struct bctr_snapshot *snapshot)
{
	const struct bctr_thread_info *thread = &snapshot->thread;

	if (!metric->has_samples)
		fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric->name,
			metric->help, metric->name, metric->type);
	metric->has_samples = true;
	fputs_unlocked(metric->name, out);
	bctr_prometheus_put_owner(out, &snapshot->info);
	if (!thread->name)
		return;
	put_number(out, ",tid=\"", (uint32_t)thread->tid);
	fputs_unlocked("\",thread=", out);
	put_backslashed(out, thread->name);
}

static void put_names(FILE *out, const char *group, const char *name)
{
	fputs_unlocked(",group=", out);
	put_backslashed(out, group);
	fputs_unlocked(",name=", out);
	put_backslashed(out, name);
}

enum column {
	TOTAL,
	STATIC,
	INEXACT
};

static void put_column(FILE *out, struct metric *metric,
		       const struct bctr_snapshot *snapshot, enum column column)
{
	for (size_t i = 0; i < snapshot->counters.n; i++) {
		const struct bctr_counter *row = &snapshot->counters.rows[i];
		const uint64_t values[] = { [TOTAL] = row->total,
					    [STATIC] = row->static_count,
					    [INEXACT] = 1 };

		if (!is_shown(row))
			continue;
		if (column == INEXACT && !(row->flags & BCTR_COUNTER_INEXACT))
			continue;
		begin_sample(out, metric, snapshot);
		put_names(out, row->group, row->name);
		if (row->label) {
			fputs_unlocked(",label=", out);
			put_backslashed(out, row->label);
			fputs_unlocked(",cell=", out);
			put_backslashed(out, bctr_cell_name(row->cell));
		}
		put_number(out, "} ", values[column]);
		putc_unlocked('\n', out);
	}
}

static void put_gauges(FILE *out, const struct bctr_snapshot *snapshot,
		       struct metric metric, bool peaks)
{
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		begin_sample(out, &metric, snapshot);
		put_names(out, gauge->group, gauge->name);
		fprintf(out, "} %" PRId64 "\n",
			peaks ? peak_of(gauge) : gauge->value);
	}
}

static void put_levels(FILE *out, const struct bctr_snapshot *snapshot)
{
	const struct metric values = {
		.name = "benchctr_value",
		.type = "gauge",
		.help = "A level, sampled at the time of the dump.",
	};
	const struct metric peaks = {
		.name = "benchctr_peak",
		.type = "gauge",
		.help = "The highest benchctr_value so far.",
	};

	put_gauges(out, snapshot, values, false);
	put_gauges(out, snapshot, peaks, true);
}

static void put_losses(FILE *out, const struct bctr_snapshot *snapshot)
{
	struct metric refused = {
		.name = "benchctr_refused_total",
		.type = "counter",
		.help = "Registrations that failed, whose counts are missing.",
	};
	struct metric missing = {
		.name = "benchctr_missing",
		.type = "gauge",
		.help = "1 if some of the process's counts could not be kept.",
	};

	if (snapshot->info.refused) {
		begin_sample(out, &refused, snapshot);
		fprintf(out, "} %" PRIu64 "\n", snapshot->info.refused);
	}
	if (bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING)) {
		begin_sample(out, &missing, snapshot);
		fputs_unlocked("} 1\n", out);
	}
}

static void put_events(FILE *out, struct metric *metric,
		       const struct bctr_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->n_events; i++) {
		const struct bctr_event *event = &snapshot->events[i];

		if (event->status == BCTR_EVENT_UNAVAILABLE)
			continue;
		begin_sample(out, metric, snapshot);
		fputs_unlocked(",event=", out);
		put_backslashed(out, event->name);
		fprintf(out, ",status=\"%s\"} %" PRIu64 "\n",
			bctr_status_name(event->status), event->total);
	}
}

/* An exited thread's tid may be in use again, and samples must differ. */
static bool is_listed(const struct bctr_snapshot *share)
{
	return !(share->thread.flags & BCTR_THREAD_INFO_EXITED);
}

static void put_threads(FILE *out, const struct bctr_snapshot *snapshot)
{
	struct metric counters = {
		.name = "benchctr_thread_total",
		.type = "counter",
		.help = "One thread's share of benchctr_total.",
	};
	struct metric events = {
		.name = "benchctr_thread_event_total",
		.type = "counter",
		.help = "One thread's share of benchctr_event_total.",
	};

	for (size_t i = 0; i < snapshot->n_shares; i++)
		if (is_listed(snapshot->shares[i]))
			put_column(out, &counters, snapshot->shares[i], TOTAL);
	for (size_t i = 0; i < snapshot->n_shares; i++)
		if (is_listed(snapshot->shares[i]))
			put_events(out, &events, snapshot->shares[i]);
}

static int write_prometheus(FILE *out, const struct bctr_snapshot *snapshot,
			    const struct bctr_write_options *options)
{
	struct metric events = {
		.name = "benchctr_event_total",
		.type = "counter",
		.help = "A perf event's sum over attached threads.",
	};
	struct metric metrics[] = {
		[TOTAL] = { .name = "benchctr_total", .type = "counter", .help = "A counter's sum over all threads.", },
		[STATIC] = { .name = "benchctr_static", .type = "gauge", .help = "The sum of the constants emitted for a counter.", },
		[INEXACT] = { .name = "benchctr_inexact", .type = "gauge", .help = "1 if unattached threads counted, so the total may be low.", },
	};

	for (enum column column = TOTAL; column <= INEXACT; column++)
		put_column(out, &metrics[column], snapshot, column);
	put_levels(out, snapshot);
	put_losses(out, snapshot);
	put_events(out, &events, snapshot);
	put_threads(out, snapshot);
	return 0;
}

const struct format bctr_prometheus_format = {
	.name = "prometheus",
	.extensions = { ".prom" },
	.replaces_file = true,
	.write = write_prometheus,
};

// SPDX-License-Identifier: MIT
/*
 * Prometheus text exposition. Names go in labels and the HELP lines never
 * vary, so that a collector can merge the files of many processes.
 */
#include "lib/format/prometheus.h"

enum prometheus_column {
	TOTAL,
	STATIC,
	INEXACT
};

static void put_row(FILE *out, struct metric *metric,
		    const struct bctr_snapshot *snapshot,
		    const struct bctr_counter *row, uint64_t value)
{
	bctr_prometheus_begin(out, metric, "", snapshot);
	put_names(out, row->group, row->name);
	if (row->label) {
		fputs_unlocked(",label=", out);
		put_backslashed(out, row->label);
		fputs_unlocked(",cell=", out);
		put_backslashed(out, bctr_cell_name(row->cell));
	}
	put_number(out, "} ", value);
	putc_unlocked('\n', out);
}

static bool has_series(const struct bctr_counter *row)
{
	return row->cell == BCTR_CELL_FAMILY ||
	       (row->cell != BCTR_CELL_DISTRIBUTION && is_shown(row));
}

static void put_column(FILE *out, struct metric *metric,
		       const struct bctr_snapshot *snapshot,
		       enum prometheus_column column)
{
	const struct bctr_snapshot *uncounted =
		column == TOTAL ? snapshot->uncounted : NULL;

	for (size_t i = 0; i < snapshot->counters.n; i++) {
		const struct bctr_counter *row = &snapshot->counters.rows[i];
		const uint64_t values[] = { [TOTAL] = row->total,
					    [STATIC] = row->static_count,
					    [INEXACT] = 1 };

		if (has_series(row) &&
		    (column != INEXACT || row->flags & BCTR_COUNTER_INEXACT))
			put_row(out, metric, snapshot, row, values[column]);
	}
	for (size_t i = 0; uncounted && i < uncounted->counters.n; i++) {
		const struct bctr_counter *row = &uncounted->counters.rows[i];

		if (has_series(row) &&
		    !bctr_table_find(&snapshot->counters, row))
			put_row(out, metric, snapshot, row, 0);
	}
}

static void put_gauges(FILE *out, const struct bctr_snapshot *snapshot,
		       struct metric metric, bool peaks)
{
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		bctr_prometheus_begin(out, &metric, "", snapshot);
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

	/* Series outlive a worker, but its level must leave their sum. */
	if (!snapshot->is_childs_last)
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
		bctr_prometheus_begin(out, &refused, "", snapshot);
		fprintf(out, "} %" PRIu64 "\n", snapshot->info.refused);
	}
	if (bctr_snapshot_find_note(snapshot, BCTR_NOTE_MISSING)) {
		bctr_prometheus_begin(out, &missing, "", snapshot);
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
		bctr_prometheus_begin(out, metric, "", snapshot);
		fputs_unlocked(",event=", out);
		put_backslashed(out, event->name);
		fprintf(out, ",status=\"%s\"} %" PRIu64 "\n",
			bctr_status_name(event->status), event->total);
	}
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
	int err;

	for (enum prometheus_column column = TOTAL; column <= INEXACT; column++)
		put_column(out, &metrics[column], snapshot, column);
	err = bctr_prometheus_put_inexact(out, &metrics[INEXACT], snapshot);
	put_levels(out, snapshot);
	put_losses(out, snapshot);
	put_events(out, &events, snapshot);
	put_threads(out, snapshot);
	err = err ?: bctr_prometheus_put_descriptions(out, snapshot);
	return err ?: bctr_prometheus_put_distributions(out, snapshot);
}

const struct format bctr_prometheus_format = {
	.name = "prometheus",
	.extensions = { ".prom" },
	.replaces_file = true,
	.write = write_prometheus,
};

// SPDX-License-Identifier: MIT
/* JSON: one object, on one line, per dump. */
#include "lib/format/format.h"
#include "lib/snapshot/summary.h"

#define SCHEMA 1

static void open_entry(FILE *out, size_t index, const char *group,
		       const char *name)
{
	fputs_unlocked(index ? ",{\"group\":" : "{\"group\":", out);
	put_backslashed(out, group);
	fputs_unlocked(",\"name\":", out);
	put_backslashed(out, name);
}

static void put_text(FILE *out, const char *key, const char *text)
{
	if (!text[0])
		return;
	fputs_unlocked(key, out);
	put_backslashed(out, text);
}

static void put_description(FILE *out, const struct bctr_description *about)
{
	if (!about)
		return;
	put_text(out, ",\"unit\":", about->unit);
	put_text(out, ",\"description\":", about->text);
}

static void put_cell(FILE *out, const struct bctr_counter *row)
{
	fputs_unlocked(",\"label\":", out);
	put_backslashed(out, row->label);
	fputs_unlocked(",\"cell\":", out);
	put_backslashed(out, bctr_cell_name(row->cell));
	if (has_key(row))
		put_number(out, ",\"key\":", row->key);
	else
		fputs_unlocked(",\"overflow\":true", out);
	if (row->flags & BCTR_COUNTER_CALLBACK)
		fputs_unlocked(",\"callback\":true", out);
}

static void put_place(FILE *out, const char *file, uint32_t line, uint64_t code,
		      uint64_t code_size)
{
	if (file) {
		fputs_unlocked(",\"file\":", out);
		put_backslashed(out, file);
	}
	if (line)
		put_number(out, ",\"line\":", line);
	if (code)
		put_number(out, ",\"code\":", code);
	if (code_size)
		put_number(out, ",\"code_size\":", code_size);
}

static void put_event(FILE *out, const struct bctr_event *event)
{
	fputs_unlocked("{\"name\":", out);
	put_backslashed(out, event->name);
	fprintf(out, ",\"status\":\"%s\"", bctr_status_name(event->status));
	if (event->status != BCTR_EVENT_UNAVAILABLE)
		fprintf(out, ",\"total\":%" PRIu64 ",\"delta\":%" PRIu64,
			event->total, event->delta);
	if (event->why) {
		fputs_unlocked(",\"why\":", out);
		put_backslashed(out, event->why);
	}
	putc_unlocked('}', out);
}

static void put_counters(FILE *out, const struct bctr_snapshot *snapshot)
{
	const struct bctr_counter *before = NULL;

	fputs_unlocked("\"counters\":[", out);
	for (size_t i = 0, shown = 0; i < snapshot->counters.n; i++) {
		const struct bctr_counter *row = &snapshot->counters.rows[i];

		if (!is_shown(row))
			continue;
		open_entry(out, shown++, row->group, row->name);
		if (row->label)
			put_cell(out, row);
		put_number(out, ",\"total\":", row->total);
		put_number(out, ",\"delta\":", row->delta);
		if (!snapshot->thread.name && !snapshot->scope.name)
			put_number(out, ",\"static\":", row->static_count);
		if (row->flags & BCTR_COUNTER_INEXACT)
			fputs_unlocked(",\"inexact\":true", out);
		if (snapshot->scope.name)
			put_place(out, row->file, row->line, row->code,
				  row->code_size);
		put_description(out, new_description(snapshot, row, before));
		before = row;
		putc_unlocked('}', out);
	}
	putc_unlocked(']', out);
}

static void put_figures(FILE *out, const char *prefix,
			const struct bctr_summary *of)
{
	fprintf(out, ",\"%scount\":%" PRIu64 ",\"%ssum\":%" PRIu64, prefix,
		of->count, prefix, of->sum);
	if (!of->count)
		return;
	fprintf(out, ",\"%smean", prefix);
	bctr_put_mean(out, "\":", of->mean);
	fprintf(out,
		",\"%sp50\":%" PRIu64 ",\"%sp90\":%" PRIu64
		",\"%sp99\":%" PRIu64 ",\"%smax\":%" PRIu64,
		prefix, of->p50, prefix, of->p90, prefix, of->p99, prefix,
		of->max);
	if (of->flags & BCTR_SUMMARY_ESTIMATED)
		fprintf(out, ",\"%sestimated\":true", prefix);
}

struct list {
	FILE *out;
	size_t n;
	bool is_window; /* it lacks the buckets that did not move */
};

static int put_json_summary(const struct summaries *both, void *arg)
{
	const struct bctr_summary *totals = &both->totals;
	struct list *list = arg;

	if (!is_worth_writing(both))
		return 0;
	fputs_unlocked(list->n ? "" : ",\"distributions\":[", list->out);
	open_entry(list->out, list->n++, totals->group, totals->name);
	put_text(list->out, ",\"unit\":", totals->unit);
	if (list->is_window)
		put_number(list->out, ",\"sum\":", totals->sum);
	else
		put_figures(list->out, "", totals);
	put_figures(list->out, "delta_", &both->deltas);
	if (totals->flags & BCTR_SUMMARY_INEXACT)
		fputs_unlocked(",\"inexact\":true", list->out);
	putc_unlocked('}', list->out);
	return 0;
}

static int put_counts(FILE *out, const struct bctr_snapshot *snapshot)
{
	struct list list = { .out = out, .is_window = snapshot->info.window };
	int err;

	put_counters(out, snapshot);
	err = bctr_each_summaries(snapshot, put_json_summary, &list);
	fputs_unlocked(list.n ? "]" : "", out);
	fputs_unlocked(",\"events\":[", out);
	for (size_t i = 0; i < snapshot->n_events; i++) {
		fputs_unlocked(i ? "," : "", out);
		put_event(out, &snapshot->events[i]);
	}
	putc_unlocked(']', out);
	return err;
}

static void put_json_gauges(FILE *out, const struct bctr_snapshot *snapshot)
{
	fputs_unlocked(",\"gauges\":[", out);
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		open_entry(out, i, gauge->group, gauge->name);
		fprintf(out, ",\"value\":%" PRId64, gauge->value);
		if (gauge->below_peak)
			fprintf(out, ",\"peak\":%" PRId64, peak_of(gauge));
		if (gauge->age_ns)
			put_number(out, ",\"age_ns\":", gauge->age_ns);
		put_description(out,
				bctr_snapshot_find_description(
					snapshot, gauge->group, gauge->name));
		putc_unlocked('}', out);
	}
	putc_unlocked(']', out);
}

static void put_notes(FILE *out, const struct bctr_snapshot *snapshot)
{
	fputs_unlocked(",\"notes\":[", out);
	for (size_t i = 0; i < snapshot->n_notes; i++) {
		fputs_unlocked(i ? ",{\"name\":" : "{\"name\":", out);
		put_backslashed(out, snapshot->notes[i].name);
		fputs_unlocked(",\"text\":", out);
		put_backslashed(out, snapshot->notes[i].text);
		putc_unlocked('}', out);
	}
	putc_unlocked(']', out);
}

static int put_json_threads(FILE *out, const struct bctr_snapshot *snapshot)
{
	int err = 0;

	fputs_unlocked(",\"threads\":[", out);
	for (size_t i = 0; i < snapshot->n_shares; i++) {
		const struct bctr_snapshot *share = snapshot->shares[i];

		fprintf(out, "%s{\"tid\":%d,\"name\":", i ? "," : "",
			share->thread.tid);
		put_backslashed(out, share->thread.name);
		if (share->thread.flags & BCTR_THREAD_INFO_EXITED)
			fputs_unlocked(",\"exited\":true", out);
		putc_unlocked(',', out);
		err = put_counts(out, share) ?: err;
		putc_unlocked('}', out);
	}
	putc_unlocked(']', out);
	return err;
}

static void put_json_scopes(FILE *out, const struct bctr_snapshot *snapshot)
{
	fputs_unlocked(",\"scopes\":[", out);
	for (size_t i = 0; i < snapshot->n_scopes; i++) {
		const struct bctr_scope_info *scope =
			&snapshot->scopes[i]->scope;

		open_entry(out, i, scope->group, scope->name);
		put_number(out, ",\"id\":", scope->id);
		if (scope->parent)
			put_number(out, ",\"parent\":", scope->parent);
		if (scope->flags & BCTR_SCOPE_INFO_RELEASED)
			fputs_unlocked(",\"released\":true", out);
		put_place(out, scope->file, scope->line, scope->code,
			  scope->code_size);
		putc_unlocked(',', out);
		put_counters(out, snapshot->scopes[i]);
		putc_unlocked('}', out);
	}
	putc_unlocked(']', out);
}

static int write_json(FILE *out, const struct bctr_snapshot *snapshot,
		      const struct bctr_write_options *options)
{
	const struct bctr_snapshot_info *info = &snapshot->info;
	int err;

	fprintf(out, "{\"schema\":%d,\"seq\":%" PRIu64 ",\"reason\":\"%s\"",
		SCHEMA, info->seq, bctr_reason_name(info->reason));
	if (info->window) {
		fputs_unlocked(",\"window\":", out);
		put_backslashed(out, info->window);
	}
	fprintf(out, ",\"pid\":%d", info->pid);
	if (info->process) {
		fputs_unlocked(",\"process\":", out);
		put_backslashed(out, info->process);
	}
	fprintf(out, ",\"time_ms\":%" PRIu64, info->time_ms);
	fprintf(out, ",\"elapsed_ns\":%" PRIu64 ",\"interval_ns\":%" PRIu64 ",",
		info->elapsed_ns, info->interval_ns);
	err = put_counts(out, snapshot);
	if (info->cpu_ns)
		put_number(out, ",\"cpu_ns\":", info->cpu_ns);
	if (info->peak_bytes)
		put_number(out, ",\"peak_bytes\":", info->peak_bytes);
	if (info->refused)
		fprintf(out, ",\"refused\":%" PRIu64, info->refused);
	if (snapshot->n_notes)
		put_notes(out, snapshot);
	if (snapshot->n_gauges)
		put_json_gauges(out, snapshot);
	if (snapshot->by_thread)
		err = put_json_threads(out, snapshot) ?: err;
	if (snapshot->n_scopes)
		put_json_scopes(out, snapshot);
	fputs_unlocked("}\n", out);
	return err;
}

const struct format bctr_json_format = {
	.name = "json",
	.extensions = { ".json", ".jsonl" },
	.write = write_json,
};

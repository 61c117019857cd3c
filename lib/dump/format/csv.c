// SPDX-License-Identifier: MIT
/* CSV as in RFC 4180. Each row says which dump it is from. */
#include "lib/dump/format/format.h"

#include <benchctr/counter.h>
#include <string.h>

static void put_text(FILE *out, const char *text)
{
	char guarded[BCTR_MAX_NAME + 2];

	/* A spreadsheet would take it for a formula. */
	if (text[0] && strchr("=+-@'", text[0])) {
		stpcpy(stpcpy(guarded, "'"), text);
		text = guarded;
	}
	/* Readers split on ';' in some locales, and may trim spaces. */
	if (strpbrk(text, "\",; "))
		bctr_put_quoted(out, text, "\"", '"');
	else
		fputs(text, out);
	putc(',', out);
}

/* The columns up to `name`. */
static void begin_row(FILE *out, const struct bctr_snapshot *snapshot,
		      const struct bctr_thread_info *thread, const char *kind,
		      const char *group, const char *name)
{
	const struct bctr_snapshot_info *info = &snapshot->info;

	fprintf(out, "%" PRIu64 ",%s,", info->seq,
		bctr_reason_name(info->reason));
	put_text(out, info->window ?: "");
	fprintf(out, "%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", info->pid,
		info->time_ms, info->elapsed_ns, info->interval_ns);
	if (thread) {
		fprintf(out, "thread_%s,%d,", kind, thread->tid);
		put_text(out, thread->name);
		fputs(thread->flags & BCTR_THREAD_INFO_EXITED ? "1," : "0,",
		      out);
	} else {
		fprintf(out, "%s,,,,", kind);
	}
	put_text(out, group);
	put_text(out, name);
}

static void put_event(FILE *out, const struct bctr_event *event)
{
	if (event->status == BCTR_EVENT_UNAVAILABLE)
		fputs(",,", out);
	else
		fprintf(out, ",%" PRIu64 ",%" PRIu64, event->total,
			event->delta);
	fprintf(out, ",,,%s,", bctr_status_name(event->status));
	put_text(out, event->why ?: "");
	fputs(",\r\n", out);
}

static void put_counter(FILE *out, const struct bctr_counter *row,
			bool has_static)
{
	put_text(out, row->label ?: "");
	fprintf(out, "%" PRIu64 ",%" PRIu64 ",", row->total, row->delta);
	if (has_static)
		fprintf(out, "%" PRIu64, row->static_count);
	fprintf(out, ",,%s,,%s,",
		row->flags & BCTR_COUNTER_INEXACT ? "inexact" : "ok",
		bctr_cell_name(row->cell));
	if (has_key(row))
		fprintf(out, "%" PRIu64, row->key);
	fputs("\r\n", out);
}

static void put_counts(FILE *out, const struct bctr_snapshot *snapshot,
		       const struct bctr_snapshot *part)
{
	const struct bctr_thread_info *thread =
		bctr_snapshot_get_thread_info(part);

	for (size_t i = 0; i < part->counters.n; i++) {
		const struct bctr_counter *row = &part->counters.rows[i];

		if (!is_shown(row))
			continue;
		begin_row(out, snapshot, thread, "counter", row->group,
			  row->name);
		put_counter(out, row, !thread);
	}
	for (size_t i = 0; i < part->n_events; i++) {
		begin_row(out, snapshot, thread, "event", "",
			  part->events[i].name);
		put_event(out, &part->events[i]);
	}
}

static int write_csv(FILE *out, const struct bctr_snapshot *snapshot,
		     const struct bctr_write_options *options)
{
	put_counts(out, snapshot, snapshot);
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		begin_row(out, snapshot, NULL, "gauge", gauge->group,
			  gauge->name);
		fprintf(out, ",,,,%" PRId64 ",ok,,,\r\n", gauge->value);
	}
	for (size_t i = 0; i < snapshot->n_shares; i++)
		put_counts(out, snapshot, snapshot->shares[i]);
	return 0;
}

const struct format bctr_csv_format = {
	.name = "csv",
	.extensions = { ".csv" },
	.header = "seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,"
		  "kind,tid,thread,exited,group,name,label,"
		  "total,delta,static,value,status,why,cell,key\r\n",
	.write = write_csv,
};

// SPDX-License-Identifier: MIT
/* CSV as in RFC 4180. Each row says which dump it is from. */
#include "lib/dump/format/format.h"
#include "lib/dump/format/rounded.h"

#include <benchctr/counter.h>
#include <string.h>

static void put_field(FILE *out, const char *text)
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
}

static void put_text(FILE *out, const char *text)
{
	put_field(out, text);
	putc(',', out);
}

static void end_row(FILE *out, const struct bctr_snapshot *snapshot)
{
	putc(',', out);
	put_field(out, snapshot->info.process ?: "");
	fputs("\r\n", out);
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
	putc(',', out);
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
}

/* A row for what no counter's row would carry. A value of 0 is left out. */
static void put_note(FILE *out, const struct bctr_snapshot *snapshot,
		     const struct bctr_thread_info *thread, const char *kind,
		     uint64_t value)
{
	begin_row(out, snapshot, thread, kind, "", "");
	fputs(",,,,", out);
	if (value)
		fprintf(out, "%" PRIu64, value);
	fputs(",ok,,,", out);
	end_row(out, snapshot);
}

static uint64_t count_round(const struct bctr_snapshot *part)
{
	uint64_t n = 0;

	for (size_t i = 0; i < part->counters.n; i++) {
		const struct bctr_counter *row = &part->counters.rows[i];

		n += looks_rounded(row->total) + looks_rounded(row->delta);
		n += !part->thread.name && looks_rounded(row->static_count);
		n += has_key(row) && looks_rounded(row->key);
	}
	for (size_t i = 0; i < part->n_events; i++)
		if (part->events[i].status != BCTR_EVENT_UNAVAILABLE)
			n += looks_rounded(part->events[i].total) +
			     looks_rounded(part->events[i].delta);
	for (size_t i = 0; i < part->n_gauges; i++) {
		uint64_t value = part->gauges[i].value;

		n += looks_rounded(value > INT64_MAX ? -value : value);
	}
	return n;
}

static bool has_rows(const struct bctr_snapshot *part)
{
	for (size_t i = 0; i < part->counters.n; i++)
		if (is_shown(&part->counters.rows[i]))
			return true;
	return part->n_events || part->n_gauges || part->n_shares;
}

/* Only a thread that has exited can share its tid with another. */
static bool reuses_tid(const struct bctr_snapshot *snapshot, size_t index)
{
	const struct bctr_thread_info *thread =
		&snapshot->shares[index]->thread;

	if (!(thread->flags & BCTR_THREAD_INFO_EXITED))
		return false;
	for (size_t i = 0; i < index; i++)
		if (snapshot->shares[i]->thread.tid == thread->tid &&
		    !strcmp(snapshot->shares[i]->thread.name, thread->name))
			return true;
	return false;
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
		end_row(out, snapshot);
	}
	for (size_t i = 0; i < part->n_events; i++) {
		begin_row(out, snapshot, thread, "event", "",
			  part->events[i].name);
		put_event(out, &part->events[i]);
		end_row(out, snapshot);
	}
}

static int write_csv(FILE *out, const struct bctr_snapshot *snapshot,
		     const struct bctr_write_options *options)
{
	uint64_t round = count_round(snapshot);

	if (!has_rows(snapshot))
		put_note(out, snapshot, NULL, "empty", 0);
	put_counts(out, snapshot, snapshot);
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		begin_row(out, snapshot, NULL, "gauge", gauge->group,
			  gauge->name);
		fprintf(out, ",,,,%" PRId64 ",ok,,,", gauge->value);
		end_row(out, snapshot);
	}
	for (size_t i = 0; i < snapshot->n_shares; i++) {
		const struct bctr_snapshot *share = snapshot->shares[i];

		if (!has_rows(share) || reuses_tid(snapshot, i))
			put_note(out, snapshot, &share->thread, "start", 0);
		put_counts(out, snapshot, share);
		round += count_round(share);
	}
	if (snapshot->info.refused)
		put_note(out, snapshot, NULL, "refused",
			 snapshot->info.refused);
	if (round)
		put_note(out, snapshot, NULL, "round", round);
	return 0;
}

const struct format bctr_csv_format = {
	.name = "csv",
	.extensions = { ".csv" },
	.header = "seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,"
		  "kind,tid,thread,exited,group,name,label,"
		  "total,delta,static,value,status,why,cell,key,process\r\n",
	.write = write_csv,
};

// SPDX-License-Identifier: MIT
/* CSV as in RFC 4180. Each row says which dump it is from. */
#include "lib/base/rounded.h"
#include "lib/format/format.h"
#include "lib/snapshot/summary.h"

#include <benchctr/counter.h>
#include <string.h>

#define TID_BITS 32768

/* Its numbers are in every row, so they are turned into text once. */
struct dump {
	const struct bctr_snapshot_info *info;
	char before_window[DIGITS_SIZE + sizeof(",interval,")];
	char after_window[4 * DIGITS_SIZE + 1];
};

static void put_csv_field(FILE *out, const char *text)
{
	char guarded[BCTR_MAX_NAME + 2];

	if (!text[0])
		return;
	/* A spreadsheet would take it for a formula. */
	if (strchr("=+-@'", text[0])) {
		stpcpy(stpcpy(guarded, "'"), text);
		text = guarded;
	}
	/* Readers split on ';' in some locales, and may trim spaces. */
	if (strpbrk(text, "\",; "))
		bctr_put_quoted(out, text, "\"", '"');
	else
		fputs_unlocked(text, out);
}

static void put_csv_text(FILE *out, const char *text)
{
	put_csv_field(out, text);
	putc_unlocked(',', out);
}

static void end_row(FILE *out, const struct dump *dump)
{
	putc_unlocked(',', out);
	put_csv_field(out, dump->info->process ?: "");
	fputs_unlocked("\r\n", out);
}

/* The columns up to `name`. */
static void begin_row(FILE *out, const struct dump *dump,
		      const struct bctr_thread_info *thread, const char *kind,
		      const char *group, const char *name)
{
	fputs_unlocked(dump->before_window, out);
	put_csv_text(out, dump->info->window ?: "");
	fputs_unlocked(dump->after_window, out);
	if (thread) {
		fprintf(out, "thread_%s,%d,", kind, thread->tid);
		put_csv_text(out, thread->name);
		fputs_unlocked(thread->flags & BCTR_THREAD_INFO_EXITED ? "1," :
									 "0,",
			       out);
	} else {
		fputs_unlocked(kind, out);
		fputs_unlocked(",,,,", out);
	}
	put_csv_text(out, group);
	put_csv_text(out, name);
}

static void put_csv_event(FILE *out, const struct bctr_event *event)
{
	if (event->status == BCTR_EVENT_UNAVAILABLE)
		fputs_unlocked(",,", out);
	else
		fprintf(out, ",%" PRIu64 ",%" PRIu64, event->total,
			event->delta);
	fprintf(out, ",,,%s,", bctr_status_name(event->status));
	put_csv_text(out, event->why ?: "");
	putc_unlocked(',', out);
}

static void put_csv_counter(FILE *out, const struct bctr_counter *row,
			    bool has_static)
{
	put_csv_text(out, row->label ?: "");
	put_number(out, "", row->total);
	put_number(out, ",", row->delta);
	putc_unlocked(',', out);
	if (has_static)
		put_number(out, "", row->static_count);
	fputs_unlocked(row->flags & BCTR_COUNTER_INEXACT ? ",,inexact," :
							   ",,ok,",
		       out);
	fputs_unlocked(row->flags & BCTR_COUNTER_CALLBACK ? "callback," : ",",
		       out);
	put_csv_text(out, bctr_cell_name(row->cell));
	if (has_key(row))
		put_number(out, "", row->key);
}

static void put_gauge(FILE *out, const struct bctr_gauge *gauge)
{
	putc_unlocked(',', out);
	if (gauge->below_peak)
		fprintf(out, "%" PRId64, peak_of(gauge));
	putc_unlocked(',', out);
	if (gauge->age_ns)
		put_number(out, "", gauge->age_ns);
	fprintf(out, ",,%" PRId64 ",ok,,,", gauge->value);
}

/* A row for what no counter's row would carry. A value of 0 is left out. */
static void put_fact(FILE *out, const struct dump *dump,
		     const struct bctr_thread_info *thread, const char *kind,
		     uint64_t value)
{
	begin_row(out, dump, thread, kind, "", "");
	fputs_unlocked(",,,,", out);
	if (value)
		fprintf(out, "%" PRIu64, value);
	fputs_unlocked(",ok,,,", out);
	end_row(out, dump);
}

static void put_note(FILE *out, const struct dump *dump,
		     const struct bctr_note *note)
{
	begin_row(out, dump, NULL, "note", "", note->name);
	fputs_unlocked(",,,,,ok,", out);
	put_csv_text(out, note->text);
	putc_unlocked(',', out);
	end_row(out, dump);
}

static void put_usage(FILE *out, const struct dump *dump)
{
	begin_row(out, dump, NULL, "usage", "", "");
	put_number(out, ",", dump->info->cpu_ns);
	put_number(out, ",,,", dump->info->peak_bytes);
	fputs_unlocked(",ok,,,", out);
	end_row(out, dump);
}

static void put_csv_description(FILE *out, const struct dump *dump,
				const struct bctr_description *about)
{
	if (!about)
		return;
	begin_row(out, dump, NULL, "description", about->group, about->name);
	put_csv_text(out, about->unit);
	fputs_unlocked(",,,,ok,", out);
	put_csv_text(out, about->text);
	putc_unlocked(',', out);
	end_row(out, dump);
}

struct csv_part {
	FILE *out;
	const struct dump *dump;
	const struct bctr_thread_info *thread;
};

static int put_csv_summary(const struct summaries *both, void *arg)
{
	const struct figures totals = figures_of(&both->totals),
			     deltas = figures_of(&both->deltas);
	const struct csv_part *part = arg;
	/* A window lacks the buckets that did not move. */
	bool has_totals = !part->dump->info->window;
	FILE *out = part->out;

	for (size_t i = 0; is_worth_writing(both) && i < N_FIGURES; i++) {
		begin_row(out, part->dump, part->thread, "summary",
			  both->totals.group, both->totals.name);
		put_csv_text(out, totals.names[i]);
		if (i == FIGURE_MEAN && has_totals)
			bctr_put_mean(out, "", both->totals.mean);
		else if (i == FIGURE_SUM || has_totals)
			put_number(out, "", totals.values[i]);
		putc_unlocked(',', out);
		if (i == FIGURE_MEAN && both->deltas.count)
			bctr_put_mean(out, "", both->deltas.mean);
		else if (i <= FIGURE_SUM || both->deltas.count)
			put_number(out, "", deltas.values[i]);
		fputs_unlocked(both->totals.flags & BCTR_SUMMARY_INEXACT ?
				       ",,,inexact,,," :
				       ",,,ok,,,",
			       out);
		end_row(out, part->dump);
	}
	return 0;
}

/* Those that a `rows` row counts. One of them ends the dump. */
static uint64_t count_rows(const struct bctr_snapshot *part)
{
	uint64_t n = part->n_notes + part->n_events + part->n_gauges;

	for (size_t i = 0; i < part->counters.n; i++)
		n += is_shown(&part->counters.rows[i]);
	return n;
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
	for (size_t i = 0; i < part->sums.n; i++)
		n += looks_rounded(part->sums.rows[i].total) +
		     looks_rounded(part->sums.rows[i].delta);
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

/*
 * Whether a reader would take it for an earlier thread. `seen` has a bit for
 * each earlier tid, modulo its size, which spares most the search.
 */
static bool reuses_tid(const struct bctr_snapshot *snapshot, size_t index,
		       uint8_t seen[TID_BITS / 8])
{
	const struct bctr_thread_info *thread =
		&snapshot->shares[index]->thread;
	size_t bit = (uint32_t)thread->tid % TID_BITS;
	bool is_new = !(seen[bit / 8] & 1u << bit % 8);

	seen[bit / 8] |= 1u << bit % 8;
	if (is_new)
		return false;
	for (size_t i = 0; i < index; i++)
		if (snapshot->shares[i]->thread.tid == thread->tid &&
		    !strcmp(snapshot->shares[i]->thread.name, thread->name))
			return true;
	return false;
}

static int put_csv_counts(FILE *out, const struct dump *dump,
			  const struct bctr_snapshot *part)
{
	const struct bctr_thread_info *thread =
		bctr_snapshot_get_thread_info(part);
	const struct bctr_counter *before = NULL;
	int err = bctr_each_summaries(part, put_csv_summary,
				      &(struct csv_part){ out, dump, thread });

	for (size_t i = 0; i < part->counters.n; i++) {
		const struct bctr_counter *row = &part->counters.rows[i];

		if (!is_shown(row))
			continue;
		put_csv_description(out, dump,
				    new_description(part, row, before));
		before = row;
		begin_row(out, dump, thread, "counter", row->group, row->name);
		put_csv_counter(out, row, !thread);
		end_row(out, dump);
	}
	for (size_t i = 0; i < part->n_events; i++) {
		begin_row(out, dump, thread, "event", "", part->events[i].name);
		put_csv_event(out, &part->events[i]);
		end_row(out, dump);
	}
	return err;
}

static struct dump describe_row(const struct bctr_snapshot_info *info)
{
	struct dump dump = { .info = info };

	snprintf(dump.before_window, sizeof(dump.before_window),
		 "%" PRIu64 ",%s,", info->seq, bctr_reason_name(info->reason));
	snprintf(dump.after_window, sizeof(dump.after_window),
		 "%d,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", info->pid,
		 info->time_ms, info->elapsed_ns, info->interval_ns);
	return dump;
}

/* They come first, so that a dump that loses its last rows shows it. */
static void put_facts(FILE *out, const struct dump *dump,
		      const struct bctr_snapshot *snapshot)
{
	uint64_t round = count_round(snapshot), rows = count_rows(snapshot);
	bool is_empty = rows == snapshot->n_notes && !snapshot->n_shares;

	for (size_t i = 0; i < snapshot->n_shares; i++) {
		round += count_round(snapshot->shares[i]);
		rows += count_rows(snapshot->shares[i]);
	}
	if (rows)
		put_fact(out, dump, NULL, "rows", rows);
	if (round)
		put_fact(out, dump, NULL, "round", round);
	if (snapshot->info.refused)
		put_fact(out, dump, NULL, "refused", snapshot->info.refused);
	if (snapshot->info.cpu_ns || snapshot->info.peak_bytes)
		put_usage(out, dump);
	for (size_t i = 0; i < snapshot->n_notes; i++)
		put_note(out, dump, &snapshot->notes[i]);
	if (is_empty)
		put_fact(out, dump, NULL, "empty", 0);
}

static int write_csv(FILE *out, const struct bctr_snapshot *snapshot,
		     const struct bctr_write_options *options)
{
	const struct dump dump = describe_row(&snapshot->info);
	uint8_t tids_seen[TID_BITS / 8] = { 0 };
	int err;

	put_facts(out, &dump, snapshot);
	err = put_csv_counts(out, &dump, snapshot);
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		put_csv_description(
			out, &dump,
			bctr_snapshot_find_description(snapshot, gauge->group,
						       gauge->name));
		begin_row(out, &dump, NULL, "gauge", gauge->group, gauge->name);
		put_gauge(out, gauge);
		end_row(out, &dump);
	}
	for (size_t i = 0; !err && i < snapshot->n_shares; i++) {
		const struct bctr_snapshot *share = snapshot->shares[i];

		if (reuses_tid(snapshot, i, tids_seen) || !count_rows(share))
			put_fact(out, &dump, &share->thread, "start", 0);
		err = put_csv_counts(out, &dump, share);
	}
	return err;
}

const struct format bctr_csv_format = {
	.name = "csv",
	.extensions = { ".csv" },
	.header = "seq,reason,window,pid,time_ms,elapsed_ns,interval_ns,"
		  "kind,tid,thread,exited,group,name,label,"
		  "total,delta,static,value,status,why,cell,key,process\r\n",
	.write = write_csv,
};

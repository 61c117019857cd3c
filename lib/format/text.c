// SPDX-License-Identifier: MIT
/* Text for people. Names come last, so that any name leaves columns aligned. */
#include "lib/format/text.h"
#include "lib/base/caveats.h"
#include "lib/base/units.h"
#include "lib/base/utf8.h"

#include <string.h>

#define DEFAULT_ROWS 40
#define DEFAULT_RANKED_ROWS 15
#define ROWS_AHEAD ((size_t)4)

void bctr_text_put(FILE *out, const char *before, const char *name,
		   const char *after)
{
	fputs_unlocked(before, out);
	while (*name) {
		uint32_t code;
		size_t length = utf8_decode(name, &code);
		bool masked = length && is_direction_mark(code);

		putc_unlocked(masked ? '?' : *name, out);
		name += masked ? length : 1;
	}
	fputs_unlocked(after, out);
}

/* These fill a column from its right end, and return its left end. */
static char *text_before(char *end, const char *text)
{
	for (size_t left = strlen(text); left--;)
		*--end = text[left];
	return end;
}

static char *pad(const char *end, char *start, int width)
{
	while (end - start < width)
		*--start = ' ';
	return start;
}

static char *number_before(char *end, uint64_t number, int width)
{
	return pad(end, digits_before(end, number), width);
}

/* As "%*.1f" would, with a tie going to the even digit. */
static char *tenths_before(char *end, double number, int width)
{
	uint64_t tenths = (uint64_t)(number * 10);
	double rest = number * 10 - (double)tenths;
	char *point;

	tenths += rest > 0.5 || (rest == 0.5 && tenths % 2);
	point = text_before(digits_before(end, tenths % 10), ".");
	return pad(end, digits_before(point, tenths / 10), width);
}

static char *scaled_rate_before(char *end, double rate, const char *unit)
{
	char text[AMOUNT_SIZE];

	amount_text(text, rate, unit);
	return pad(end, text_before(text_before(end, "/s"), text), 11);
}

static char *rate_before(char *end, double rate)
{
	static const char prefixes[] = " kMGTPEZYRQ";
	const char *prefix = prefixes;
	char *start = text_before(end, "  /s");

	while (rate >= 999.95) {
		rate /= 1000;
		prefix++;
	}
	start[1] = *prefix;
	return tenths_before(start, rate, 7);
}

void bctr_text_put_amounts(const struct page *page, uint64_t total,
			   uint64_t delta, const char *unit)
{
	char room[3 * DIGITS_SIZE + AMOUNT_SIZE], *end = room + sizeof(room);
	char *start;

	if (page->seconds <= 0)
		start = text_before(end, "          -");
	else if (unit[0] && is_scaled(unit))
		start = scaled_rate_before(end, delta / page->seconds, unit);
	else
		start = rate_before(end, delta / page->seconds);
	start = text_before(number_before(start, delta, page->width), " ");
	start = number_before(start, total, page->width);
	fwrite_unlocked(start, 1, end - start, page->out);
}

static void put_numbers(const struct page *page, const struct bctr_counter *row,
			double group_weight, const char *unit)
{
	char room[3 * DIGITS_SIZE], *end = room + sizeof(room);
	char *start = text_before(end, "    ");

	start = row->static_count ? number_before(start, row->static_count, 7) :
				    pad(start, start, 7);
	if (group_weight > 0)
		start = tenths_before(text_before(start, "% "),
				      100 * (weight(page, row) / group_weight),
				      6);
	else
		start = text_before(start, "      - ");
	bctr_text_put_amounts(page, row->total, row->delta, unit);
	fwrite_unlocked(start, 1, end - start, page->out);
}

void bctr_text_end_line(const struct page *page, const char *group,
			const char *name)
{
	const struct bctr_description *about =
		bctr_snapshot_find_description(page->part, group, name);

	if (about && about->text[0])
		bctr_text_put(page->out, "  # ", about->text, "");
	putc_unlocked('\n', page->out);
}

static void put_title(const struct page *page, const struct bctr_counter *title)
{
	fprintf(page->out, "%*s %*s %10s %6s %7s", page->width, "total",
		page->width, "delta", "rate", "share", "static");
	bctr_text_put(page->out, "  ", title->group, page->caption ?: "");
	if (title->cell) {
		bctr_text_put(page->out, "/", title->name, "");
		fprintf(page->out, " (%s)", bctr_cell_name(title->cell));
	}
	if (title->label[0])
		bctr_text_put(page->out, ", in ", title->label, "");
	bctr_text_end_line(page, title->group, title->name);
}

/*
 * Sorting scatters them, so each row would wait for memory two or three times.
 */
static inline __attribute__((always_inline)) void
fetch_ahead(const struct text_row *rows, size_t left)
{
	if (left > 2 * ROWS_AHEAD) {
		__builtin_prefetch(&rows[2 * ROWS_AHEAD].counter->name);
		__builtin_prefetch(&rows[2 * ROWS_AHEAD].counter->label);
	}
	if (left > ROWS_AHEAD) {
		const struct bctr_counter *row = rows[ROWS_AHEAD].counter;

		__builtin_prefetch(row->label ?: row->name);
		__builtin_prefetch((row->label ?: row->name) + 32);
	}
}

void bctr_text_put_table(struct page *page, const struct bctr_counter *title,
			 const struct text_row *rows, size_t n)
{
	const struct bctr_counter *left_out =
		page->part->left_out.n ?
			bctr_table_find(&page->part->left_out, title) :
			NULL;
	struct bctr_counter hidden = { 0 };
	double group_weight = left_out ? weight(page, left_out) : 0;

	for (size_t i = 0; i < n; i++)
		group_weight += rows[i].weight;
	put_title(page, title);
	for (size_t i = 0; i < n; i++) {
		const struct bctr_counter *row = rows[i].counter;
		bool inexact = row->flags & BCTR_COUNTER_INEXACT;

		fetch_ahead(rows + i, n - i);
		page->any_inexact |= inexact;
		if (i < page->max_rows) {
			put_numbers(page, row, group_weight, title->label);
			bctr_text_put(page->out, "", row->label ?: row->name,
				      row->flags & BCTR_COUNTER_RELEASED ?
					      " (released)" :
					      "");
			fputs_unlocked(inexact ? " (inexact)" : "", page->out);
			bctr_text_end_line(page, row->group,
					   row->label ? NULL : row->name);
			continue;
		}
		hidden.total += row->total;
		hidden.delta += row->delta;
		hidden.static_count += row->static_count;
	}
	if (n > page->max_rows) {
		put_numbers(page, &hidden, group_weight, title->label);
		fprintf(page->out, "(%zu more; BENCHCTR_ROWS=all shows them)\n",
			n - page->max_rows);
	}
	if (left_out) {
		put_numbers(page, left_out, group_weight, title->label);
		fprintf(page->out, "(%" PRIu64 " left out by the filter)\n",
			left_out->key);
	}
}

static void put_text_gauges(const struct page *page,
			    const struct bctr_snapshot *snapshot)
{
	if (snapshot->n_gauges)
		fprintf(page->out, "%*s  gauges\n", page->width, "value");
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];
		const char *unit =
			bctr_snapshot_unit(snapshot, gauge->group, gauge->name);
		char text[AMOUNT_SIZE];

		fprintf(page->out, "%*" PRId64, page->width, gauge->value);
		bctr_text_put(page->out, "    ", gauge->group, "");
		bctr_text_put(page->out, "/", gauge->name, "");
		if (unit[0])
			bctr_text_put(page->out, "  # ",
				      amount_text(text, gauge->value, unit),
				      "");
		if (gauge->below_peak)
			fprintf(page->out, "  # peak %" PRId64, peak_of(gauge));
		if (gauge->age_ns)
			fprintf(page->out, "  # from %.3f s earlier",
				(double)gauge->age_ns / NS_PER_S);
		bctr_text_end_line(page, gauge->group, gauge->name);
	}
}

static int put_share(struct page *page, const struct bctr_snapshot *share)
{
	const struct bctr_thread_info *thread = &share->thread;
	int err;

	if (!share->counters.n && !share->n_events)
		return 0;
	if (thread->tid) {
		fprintf(page->out, "thread %d", thread->tid);
		bctr_text_put(page->out, " \"", thread->name,
			      thread->flags & BCTR_THREAD_INFO_EXITED ?
				      "\", exited\n" :
				      "\"\n");
	} else {
		bctr_text_put(page->out, "threads ", thread->name, "\n");
	}
	err = bctr_text_put_counters(page, share);
	bctr_text_put_events(page, share);
	return err;
}

static int count_width(const struct bctr_snapshot *snapshot)
{
	const struct bctr_counter *rows = snapshot->counters.rows;
	uint64_t largest = 1000000000;

	for (size_t i = 0; i < snapshot->n_events; i++)
		largest = max_u64(largest, snapshot->events[i].total);
	for (size_t i = 0; i < snapshot->counters.n; i++)
		largest =
			max_u64(largest, max_u64(rows[i].total, rows[i].delta));
	return snprintf(NULL, 0, " %" PRIu64, largest);
}

static int put_ranking(struct page *page, const struct bctr_snapshot *snapshot,
		       enum bctr_rank by, const char *caption)
{
	struct bctr_snapshot *ranking;
	int err = bctr_snapshot_rank(snapshot, by, 0, &ranking);

	if (err)
		return err;
	page->caption = caption;
	page->width = max_u64(page->width, count_width(ranking));
	err = bctr_text_put_counters(page, ranking);
	bctr_snapshot_free(ranking);
	return err;
}

/* Two tables for each group, however many scopes it has. */
static int put_scopes(struct page *page, const struct bctr_snapshot *snapshot,
		      uint32_t max_rows)
{
	struct page ranked = *page;
	int err;

	ranked.max_rows = max_rows ?: DEFAULT_RANKED_ROWS;
	err = put_ranking(&ranked, snapshot, BCTR_RANK_SCOPES, ", by scope") ?:
		      put_ranking(&ranked, snapshot, BCTR_RANK_CELLS,
				  ", by cell");
	page->any_inexact = ranked.any_inexact;
	return err;
}

static void put_heading(const struct page *page,
			const struct bctr_snapshot_info *info)
{
	char text[AMOUNT_SIZE];

	fputs_unlocked("benchctr dump", page->out);
	if (info->seq)
		fprintf(page->out, " %" PRIu64, info->seq);
	fprintf(page->out, " (%s", bctr_reason_name(info->reason));
	if (info->window)
		bctr_text_put(page->out, " \"", info->window, "\"");
	fprintf(page->out, info->pid ? ") of pid %d" : ") of all processes",
		info->pid);
	fprintf(page->out, " at %.3f s, deltas over %.3f s",
		(double)info->elapsed_ns / NS_PER_S, page->seconds);
	if (info->cpu_ns)
		fprintf(page->out, ", CPU %s",
			amount_text(text, info->cpu_ns, "ns"));
	if (info->peak_bytes)
		fprintf(page->out, ", peak %s",
			amount_text(text, info->peak_bytes, "bytes"));
	putc_unlocked('\n', page->out);
}

static int write_text(FILE *out, const struct bctr_snapshot *snapshot,
		      const struct bctr_write_options *options)
{
	struct page page = {
		.out = out,
		.part = snapshot,
		.max_rows = options->max_rows ?: DEFAULT_ROWS,
		.seconds = (double)snapshot->info.interval_ns / NS_PER_S,
		.by_delta = snapshot->info.window,
		.width = count_width(snapshot),
	};
	int err;

	put_heading(&page, &snapshot->info);
	if (!snapshot->counters.n && !snapshot->n_events &&
	    !snapshot->n_gauges && !snapshot->n_scopes)
		fputs_unlocked(
			"no counters are registered, or the filter selects none\n",
			out);
	err = bctr_text_put_counters(&page, snapshot);
	if (!err && snapshot->n_scopes)
		err = put_scopes(&page, snapshot, options->max_rows);
	put_text_gauges(&page, snapshot);
	bctr_text_put_events(&page, snapshot);
	for (size_t i = 0; !err && i < snapshot->n_shares; i++)
		err = put_share(&page, snapshot->shares[i]);
	if (page.any_inexact)
		fputs_unlocked(INEXACT_CAVEAT "\n", out);
	if (snapshot->info.refused)
		fprintf(out, REFUSED_CAVEAT "\n", snapshot->info.refused);
	for (size_t i = 0; i < snapshot->n_notes; i++) {
		bctr_text_put(out, "", snapshot->notes[i].name, ": ");
		bctr_text_put(out, "", snapshot->notes[i].text, "\n");
	}
	putc_unlocked('\n', out);
	return err;
}

const struct format bctr_text_format = {
	.name = "text",
	.write = write_text,
};

// SPDX-License-Identifier: MIT
/* Text for people. Names come last, so that any name leaves columns aligned. */
#include "lib/dump/format/text.h"
#include "lib/core/error.h"
#include "lib/flow/direction.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_ROWS 40

static uint64_t weight(const struct page *page, const struct bctr_counter *row)
{
	return page->by_delta ? row->delta : row->total;
}

/* A group's plain counters make one table, and each of its families another. */
static int by_table(const struct bctr_counter *a, const struct bctr_counter *b)
{
	int order = a->group == b->group ? 0 : strcmp(a->group, b->group);

	return order ?:
		       strcmp(a->label ? a->name : "", b->label ? b->name : "") ?:
		       (int)a->cell - (int)b->cell;
}

static int by_table_then_size(const void *left, const void *right, void *page)
{
	const struct bctr_counter *a = *(struct bctr_counter *const *)left;
	const struct bctr_counter *b = *(struct bctr_counter *const *)right;
	int order = by_table(a, b);

	if (order)
		return order;
	if (a->cell == BCTR_CELL_HISTOGRAM && a->key != b->key)
		return a->key < b->key ? -1 : 1;
	if (weight(page, a) != weight(page, b))
		return weight(page, a) > weight(page, b) ? -1 : 1;
	return a < b ? -1 : 1;
}

/* The length of the Bidi_Control character that starts `text`, or 0. */
static size_t reordering_bytes(const char *text)
{
	const unsigned char *c = (const unsigned char *)text;

	if (c[0] >> 5 == 6 && c[1])
		return is_direction_mark((c[0] & 0x1f) << 6 | (c[1] & 0x3f)) ?
			       2 :
			       0;
	if (c[0] >> 4 == 14 && c[1] && c[2])
		return is_direction_mark((c[0] & 0xf) << 12 |
					 (c[1] & 0x3f) << 6 | (c[2] & 0x3f)) ?
			       3 :
			       0;
	return 0;
}

void bctr_text_put(FILE *out, const char *before, const char *name,
		   const char *after)
{
	fputs(before, out);
	while (*name) {
		size_t masked = reordering_bytes(name);

		putc_unlocked(masked ? '?' : *name, out);
		name += masked ?: 1;
	}
	fputs(after, out);
}

void bctr_text_put_amounts(const struct page *page, uint64_t total,
			   uint64_t delta)
{
	static const char prefixes[] = " kMGTPEZYRQ";
	const char *prefix = prefixes;
	double rate;

	fprintf(page->out, "%*" PRIu64 " %*" PRIu64, page->width, total,
		page->width, delta);
	if (page->seconds <= 0) {
		fprintf(page->out, " %10s", "-");
		return;
	}
	rate = delta / page->seconds;
	while (rate >= 999.95) {
		rate /= 1000;
		prefix++;
	}
	fprintf(page->out, " %6.1f %c/s", rate, *prefix);
}

static void put_numbers(const struct page *page, const struct bctr_counter *row,
			double group_weight)
{
	bctr_text_put_amounts(page, row->total, row->delta);
	if (group_weight > 0)
		fprintf(page->out, " %5.1f%%",
			100 * (weight(page, row) / group_weight));
	else
		fprintf(page->out, " %6s", "-");
	if (row->static_count)
		fprintf(page->out, " %7" PRIu64 "    ", row->static_count);
	else
		fprintf(page->out, " %7s    ", "");
}

static void put_title(const struct page *page, const struct bctr_counter *row)
{
	fprintf(page->out, "%*s %*s %10s %6s %7s", page->width, "total",
		page->width, "delta", "rate", "share", "static");
	bctr_text_put(page->out, "  ", row->group, "");
	if (row->label) {
		bctr_text_put(page->out, "/", row->name, "");
		fprintf(page->out, " (%s)", bctr_cell_name(row->cell));
	}
	putc('\n', page->out);
}

static void put_table(struct page *page, struct bctr_counter *const *rows,
		      size_t n)
{
	struct bctr_counter hidden = { 0 };
	double group_weight = 0;

	for (size_t i = 0; i < n; i++)
		group_weight += weight(page, rows[i]);
	put_title(page, rows[0]);
	for (size_t i = 0; i < n; i++) {
		bool inexact = rows[i]->flags & BCTR_COUNTER_INEXACT;

		page->any_inexact |= inexact;
		if (i < page->max_rows) {
			put_numbers(page, rows[i], group_weight);
			bctr_text_put(page->out, "",
				      rows[i]->label ?: rows[i]->name,
				      inexact ? " (inexact)\n" : "\n");
			continue;
		}
		hidden.total += rows[i]->total;
		hidden.delta += rows[i]->delta;
		hidden.static_count += rows[i]->static_count;
	}
	if (n > page->max_rows) {
		put_numbers(page, &hidden, group_weight);
		fprintf(page->out, "(%zu more; BENCHCTR_ROWS=all shows them)\n",
			n - page->max_rows);
	}
}

static int put_counters(struct page *page, const struct table *table)
{
	const size_t size = sizeof(struct bctr_counter *);
	struct bctr_counter **rows = calloc(table->n + 1, size);
	size_t n = 0;

	if (!rows)
		return bctr_fail_memory("sorting counters");
	for (size_t i = 0; i < table->n; i++)
		if (is_shown(&table->rows[i]))
			rows[n++] = &table->rows[i];
	qsort_r(rows, n, size, by_table_then_size, page);
	for (size_t first = 0, end = 1; first < n; end++) {
		if (end < n && !by_table(rows[end], rows[first]))
			continue;
		put_table(page, rows + first, end - first);
		first = end;
	}
	free(rows);
	return 0;
}

static void put_gauges(const struct page *page,
		       const struct bctr_snapshot *snapshot)
{
	if (snapshot->n_gauges)
		fprintf(page->out, "%*s  gauges\n", page->width, "value");
	for (size_t i = 0; i < snapshot->n_gauges; i++) {
		const struct bctr_gauge *gauge = &snapshot->gauges[i];

		fprintf(page->out, "%*" PRId64, page->width, gauge->value);
		bctr_text_put(page->out, "    ", gauge->group, "");
		bctr_text_put(page->out, "/", gauge->name, "\n");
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
	err = put_counters(page, &share->counters);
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

static void put_heading(const struct page *page,
			const struct bctr_snapshot_info *info)
{
	fputs("benchctr dump", page->out);
	if (info->seq)
		fprintf(page->out, " %" PRIu64, info->seq);
	fprintf(page->out, " (%s", bctr_reason_name(info->reason));
	if (info->window)
		bctr_text_put(page->out, " \"", info->window, "\"");
	fprintf(page->out, ") of pid %d at %.3f s, deltas over %.3f s\n",
		info->pid, (double)info->elapsed_ns / NS_PER_S, page->seconds);
}

static int write_text(FILE *out, const struct bctr_snapshot *snapshot,
		      const struct bctr_write_options *options)
{
	struct page page = {
		.out = out,
		.max_rows = options->max_rows ?: DEFAULT_ROWS,
		.seconds = (double)snapshot->info.interval_ns / NS_PER_S,
		.by_delta = snapshot->info.window,
		.width = count_width(snapshot),
	};
	int err;

	put_heading(&page, &snapshot->info);
	if (!snapshot->counters.n && !snapshot->n_events && !snapshot->n_gauges)
		fputs("no counters are registered, or the filter selects none\n",
		      out);
	err = put_counters(&page, &snapshot->counters);
	put_gauges(&page, snapshot);
	bctr_text_put_events(&page, snapshot);
	for (size_t i = 0; !err && i < snapshot->n_shares; i++)
		err = put_share(&page, snapshot->shares[i]);
	if (page.any_inexact)
		fputs("inexact counts may be low: a thread counted without a block of its own; see bctr_thread_attach()\n",
		      out);
	if (snapshot->info.refused)
		fprintf(out,
			"BCTR_COUNT could not register a counter %" PRIu64
			" time(s): its name is bad, or the registry is full\n",
			snapshot->info.refused);
	putc('\n', out);
	return err;
}

const struct format bctr_text_format = {
	.name = "text",
	.write = write_text,
};

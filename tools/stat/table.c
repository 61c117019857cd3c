// SPDX-License-Identifier: MIT
/* The table of repeats. It is laid out as a text dump is, with names last. */
#include "lib/base/caveats.h"
#include "tools/common/addresses.h"
#include "tools/common/terminal.h"
#include "tools/common/words.h"
#include "tools/stat/spread.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define DEFAULT_ROWS 40
#define NUMBER_SIZE 24
/* A spread of this many percent is worth a second look. */
#define NOISY_PERCENT 5

struct page {
	FILE *out;
	uint64_t runs;
	size_t max_rows;
	int width;
	bool any_inexact;
};

/* A group's plain counters make one table, and each of its families another. */
static int by_table(const struct spread_row *a, const struct spread_row *b)
{
	if (a->key.kind != b->key.kind)
		return a->key.kind < b->key.kind ? -1 : 1;
	if (a->key.kind != METRIC_COUNTER)
		return 0;
	return strcmp(a->key.group, b->key.group) ?:
		       strcmp(a->cell ? a->key.name : "", b->cell ? b->key.name : "") ?:
		       (int)a->cell - (int)b->cell;
}

static int by_table_then_size(const void *left, const void *right)
{
	const struct spread_row *a = *(void *const *)left;
	const struct spread_row *b = *(void *const *)right;
	int order = by_table(a, b);

	if (order)
		return order;
	if (a->cell == BCTR_CELL_HISTOGRAM && a->cell_key != b->cell_key)
		return a->cell_key < b->cell_key ? -1 : 1;
	if (a->key.kind == METRIC_COUNTER &&
	    samples_median(&a->values) != samples_median(&b->values))
		return samples_median(&a->values) > samples_median(&b->values) ?
			       -1 :
			       1;
	return compare_keys(&a->key, &b->key);
}

static const char *format_whole(char text[NUMBER_SIZE], __int128 value)
{
	snprintf(text, NUMBER_SIZE, "%s%" PRIu64, value < 0 ? "-" : "",
		 (uint64_t)(value < 0 ? -value : value));
	return text;
}

static void put_numbers(const struct page *page, const struct spread_row *row)
{
	const struct samples *values = &row->values;
	double percent = samples_percent(values);
	char min[NUMBER_SIZE], max[NUMBER_SIZE];
	FILE *out = page->out;

	if (!values->n) {
		fprintf(out, "%*s %8s %*s %*s", page->width + 2, "-", "-",
			page->width, "-", page->width, "-");
		return;
	}
	fprintf(out, "%*.1Lf", page->width + 2, samples_median(values));
	if (isnan(percent))
		fprintf(out, " %8s", "-");
	else if (percent >= NOISY_PERCENT)
		fprintf(out, " %s%7.2f%%%s", colour(out, COLOUR_YELLOW),
			percent, colour(out, COLOUR_PLAIN));
	else
		fprintf(out, " %7.2f%%", percent);
	fprintf(out, " %*s %*s", page->width, format_whole(min, row->min),
		page->width, format_whole(max, row->max));
}

static void put_title(const struct page *page, const struct spread_row *row)
{
	bool is_counter = row->key.kind == METRIC_COUNTER;
	FILE *out = page->out;

	fprintf(out, "%s%*s %8s %*s %*s %6s  ", colour(out, COLOUR_BOLD),
		page->width + 2, "median", "+-", page->width, "min",
		page->width, "max", is_counter ? "share" : "");
	if (is_counter)
		put_safe_text(out, row->key.group);
	else
		fputs(row->key.kind == METRIC_GAUGE ? "gauges" : "events", out);
	if (row->cell) {
		putc('/', out);
		put_safe_text(out, row->key.name);
		fprintf(out, " (%s)", cell_words[row->cell]);
	}
	fprintf(out, "%s\n", colour(out, COLOUR_PLAIN));
}

static void put_name(struct page *page, const struct spread_row *row)
{
	FILE *out = page->out;

	if (row->key.kind == METRIC_GAUGE) {
		put_safe_text(out, row->key.group);
		putc('/', out);
	}
	put_safe_text(out, row->cell ? row->key.label : row->key.name);
	if (row->flags & BCTR_COUNTER_INEXACT)
		fputs(" (inexact)", out);
	else if (row->status != BCTR_EVENT_OK)
		fprintf(out, " (%s)", status_words[row->status]);
	if (row->values.n && row->values.n < page->runs)
		fprintf(out, " (in %" PRIu64 " of the runs)", row->values.n);
	putc('\n', out);
}

static void put_table(struct page *page, struct spread_row *const *rows,
		      size_t n)
{
	bool of_counters = rows[0]->key.kind == METRIC_COUNTER;
	size_t shown = of_counters ? MIN(n, page->max_rows) : n;
	long double all = 0, hidden = 0;

	for (size_t i = 0; of_counters && i < n; i++) {
		all += samples_median(&rows[i]->values);
		hidden += i < shown ? 0 : samples_median(&rows[i]->values);
		page->any_inexact |= rows[i]->flags & BCTR_COUNTER_INEXACT;
	}
	put_title(page, rows[0]);
	for (size_t i = 0; i < shown; i++) {
		put_numbers(page, rows[i]);
		if (all > 0)
			fprintf(page->out, " %5.1Lf%%    ",
				100 * samples_median(&rows[i]->values) / all);
		else
			fprintf(page->out, " %6s    ", of_counters ? "-" : "");
		put_name(page, rows[i]);
	}
	if (shown < n)
		fprintf(page->out,
			"%*s %5.1Lf%%    (%zu more; --rows all shows them)\n",
			3 * page->width + 13, "",
			all > 0 ? 100 * hidden / all : 0, n - shown);
}

/* Reasons are long, so one that several events have is given once. */
static void put_reasons(FILE *out, struct spread_row *const *rows, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		size_t sharing = 0;

		for (size_t j = 0; rows[i]->why && j < n; j++) {
			if (!rows[j]->why ||
			    strcmp(rows[j]->why, rows[i]->why) != 0)
				continue;
			if (j < i)
				break;
			fputs(sharing++ ? ", " : "", out);
			put_safe_text(out, rows[j]->key.name);
		}
		if (!sharing)
			continue;
		fputs(": ", out);
		put_safe_text(out, rows[i]->why);
		putc('\n', out);
	}
}

void spread_print(struct spread *spread, FILE *out, uint32_t max_rows)
{
	struct spread_row **rows = (struct spread_row **)spread->rows.entries;
	struct page page = { .out = out,
			     .runs = spread->wall_ns.n,
			     .max_rows = max_rows ?: DEFAULT_ROWS,
			     .width = 10 };
	size_t n = spread->rows.n;
	char text[NUMBER_SIZE];

	if (n)
		qsort(spread->rows.entries, n, sizeof(void *),
		      by_table_then_size);
	else
		fputs("no counters are registered, or the filter selects none\n",
		      out);
	for (size_t i = 0; i < n; i++) {
		int low = strlen(format_whole(text, rows[i]->min));
		int high = strlen(format_whole(text, rows[i]->max));

		page.width = MAX(page.width, MAX(low, high));
	}
	for (size_t first = 0, end = 1; first < n; end++) {
		if (end < n && !by_table(rows[end], rows[first]))
			continue;
		put_table(&page, rows + first, end - first);
		first = end;
	}
	put_reasons(out, rows, n);
	if (has_folded_cell(&spread->rows))
		fputs(FOLDED_ADVICE "\n", out);
	if (page.any_inexact)
		fputs(INEXACT_CAVEAT "\n", out);
	if (spread->refused)
		fprintf(out, REFUSED_CAVEAT "\n", spread->refused);
	notes_print(&spread->notes, out);
}

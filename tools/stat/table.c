// SPDX-License-Identifier: MIT
/* The table of repeats. It is laid out as a text dump is, with names last. */
#include "lib/base/caveats.h"
#include "lib/base/units.h"
#include "tools/common/addresses.h"
#include "tools/common/terminal.h"
#include "tools/common/words.h"
#include "tools/stat/spread.h"

#include <stdlib.h>
#include <sys/param.h>

#define DEFAULT_ROWS 40

struct page {
	FILE *out;
	uint64_t runs;
	size_t max_rows;
	int width;
	bool any_counts, any_inexact;
};

/* Rows that are summed up in one line. */
struct rest {
	size_t n;
	long double sum;
};

/*
 * A table holds like things: a group's plain counters of one unit, a family,
 * a distribution, or a whole section of another kind.
 */
static int by_table(const struct spread_row *a, const struct spread_row *b)
{
	if (a->section != SECTION_COUNTERS &&
	    a->section != SECTION_DISTRIBUTIONS)
		return 0;
	return strcmp(a->key.group, b->key.group) ?:
		       strcmp(a->cell ? a->key.name : "", b->cell ? b->key.name : "") ?:
		       (int)a->cell - (int)b->cell ?:
		       a->cell			   ? 0 :
						     strcmp(a->unit, b->unit);
}

static int by_table_then_size(const void *left, const void *right)
{
	const struct spread_row *a = *(void *const *)left;
	const struct spread_row *b = *(void *const *)right;
	int order = by_table(a, b);

	if (order)
		return order;
	if (a->section == SECTION_COUNTERS && a->median != b->median)
		return a->median > b->median ? -1 : 1;
	if (a->section == SECTION_COUNTERS || a->section >= SECTION_GAUGES)
		return compare_keys(&a->key, &b->key);
	return (a->place > b->place) - (a->place < b->place);
}

static void put_title(const struct page *page, const struct spread_row *row)
{
	static const char *const titles[SECTIONS] = {
		[SECTION_COST] = "each run",
		[SECTION_MODEL] = "model",
		[SECTION_GAUGES] = "gauges",
		[SECTION_EVENTS] = "events",
	};
	bool of_counters = row->section == SECTION_COUNTERS;
	bool shows_unit = of_counters ? ns_per_unit(row->unit) :
					is_scaled(row->unit);
	FILE *out = page->out;

	fprintf(out, "%s%*s %8s %*s %*s %6s  ", colour(out, COLOUR_BOLD),
		page->width, "median", "iqr", page->width, "min", page->width,
		"max", of_counters ? "share" : "");
	put_safe_text(out, titles[row->section] ?: row->key.group);
	if (row->cell) {
		putc('/', out);
		put_safe_text(out, row->key.name);
		fprintf(out, " (%s)", cell_words[row->cell]);
	}
	if (!titles[row->section] && row->unit[0] && !shows_unit) {
		fputs(", in ", out);
		put_safe_text(out, row->unit);
	}
	fputs(colour(out, COLOUR_PLAIN), out);
	if (row->cell && row->description) {
		fputs("  # ", out);
		put_safe_text(out, row->description);
	}
	putc('\n', out);
}

static void put_share(const struct page *page, long double part,
		      long double whole)
{
	if (whole > 0)
		fprintf(page->out, " %5.1Lf%%    ", 100 * part / whole);
	else
		fprintf(page->out, " %6s    ", "-");
}

static void put_rest(const struct page *page, struct rest rest,
		     long double whole, const char *what)
{
	if (!rest.n)
		return;
	fprintf(page->out, "%*s", 3 * page->width + 11, "");
	put_share(page, rest.sum, whole);
	fprintf(page->out, "(%zu %s)\n", rest.n, what);
}

static void put_table(struct page *page, struct spread_row *const *rows,
		      size_t n)
{
	bool of_counters = rows[0]->section == SECTION_COUNTERS;
	struct rest hidden = { 0 }, filtered = { 0 };
	long double whole = 0;
	size_t shown = 0;

	for (size_t i = 0; i < n; i++)
		whole += rows[i]->median;
	for (size_t i = 0; i < n; i++) {
		const struct spread_row *row = rows[i];

		page->any_inexact |= row->is_shown && row->is_inexact;
		if (of_counters &&
		    (!row->is_shown || shown == page->max_rows)) {
			struct rest *rest = row->is_shown ? &hidden : &filtered;

			rest->n++;
			rest->sum += row->median;
		} else if (row->is_shown) {
			/* Not the first: a count has no unit. */
			if (!shown++)
				put_title(page, rows[n - 1]);
			row_put_numbers(row, page->width, page->out);
			if (of_counters)
				put_share(page, row->median, whole);
			else
				fprintf(page->out, " %6s    ", "");
			row_put_name(row, page->runs, page->out);
		}
	}
	if (!shown)
		return;
	page->any_counts |= rows[0]->section >= SECTION_COUNTERS;
	put_rest(page, hidden, whole, "more; --rows all shows them");
	put_rest(page, filtered, whole, "left out by the filter");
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

static void put_section(struct page *page, struct by_name *section)
{
	struct spread_row **rows = (struct spread_row **)section->entries;
	size_t n = section->n;

	if (n)
		qsort(section->entries, n, sizeof(void *), by_table_then_size);
	for (size_t first = 0, end = 1; first < n; end++) {
		if (end < n && !by_table(rows[end], rows[first]))
			continue;
		put_table(page, rows + first, end - first);
		first = end;
	}
	put_reasons(page->out, rows, n);
}

void spread_print(struct spread *spread, FILE *out, uint32_t max_rows)
{
	struct page page = { .out = out,
			     .runs = spread->runs,
			     .max_rows = max_rows ?: DEFAULT_ROWS,
			     .width = 11 };

	for (int section = 0; section < SECTIONS; section++)
		for (size_t i = 0; i < spread->rows[section].n; i++) {
			const struct spread_row *row =
				spread->rows[section].entries[i];
			int width = row->is_shown ? row_width(row) : 0;

			page.width = MAX(page.width, width);
		}
	for (int section = 0; section < SECTIONS; section++)
		put_section(&page, &spread->rows[section]);
	if (!page.any_counts)
		fputs("no counters are registered, or the filter selects none\n",
		      out);
	if (has_folded_cell(&spread->rows[SECTION_COUNTERS]))
		fputs(FOLDED_ADVICE "\n", out);
	if (page.any_inexact)
		fputs(INEXACT_CAVEAT "\n", out);
	if (spread->refused)
		fprintf(out, REFUSED_CAVEAT "\n", spread->refused);
	notes_print(&spread->notes, out);
}

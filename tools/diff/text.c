// SPDX-License-Identifier: MIT
/* The table for a terminal. Names come last, so that any leaves it aligned. */
#include "tools/common/terminal.h"
#include "tools/diff/table.h"

#include <sys/param.h>

/* A longer benchmark's name pushes only its own rows out of line. */
#define MAX_BENCHMARK_WIDTH 40

static const struct cells titles = { { "old", "", "new", "", "change",
				       "percent", "" } };

struct widths {
	size_t columns[COLUMNS];
	size_t benchmark; /* 0 if there is only one */
};

static void widen(struct widths *widths, const struct cells *cells,
		  const char *benchmark)
{
	for (enum column i = 0; i < COLUMNS; i++)
		widths->columns[i] =
			MAX(widths->columns[i], text_width(cells->text[i]));
	if (widths->benchmark && text_width(benchmark) <= MAX_BENCHMARK_WIDTH)
		widths->benchmark =
			MAX(widths->benchmark, text_width(benchmark));
}

static void put_cells(FILE *out, const struct widths *widths,
		      const struct cells *cells, const char *benchmark)
{
	size_t used;

	for (enum column i = 0; i < COLUMNS; i++) {
		if (!widths->columns[i])
			continue;
		used = text_width(cells->text[i]);
		fprintf(out, "%*s", (int)(widths->columns[i] - used), "");
		put_safe_text(out, cells->text[i]);
		fputs("  ", out);
	}
	if (!widths->benchmark)
		return;
	used = put_safe_text(out, benchmark);
	fprintf(out, "%*s  ", (int)(MAX(widths->benchmark, used) - used), "");
}

static enum colour colour_of(const struct change *change)
{
	if (change->fails)
		return COLOUR_RED;
	if (change->verdict == VERDICT_UNSURE && change->is_past)
		return COLOUR_YELLOW;
	return change->verdict < VERDICT_CHANGED ? COLOUR_DIM : COLOUR_PLAIN;
}

static void put_table(const struct diff *diff, FILE *out)
{
	struct widths widths = { .benchmark = diff->n_benchmarks > 1 };
	const struct change *previous = NULL;
	char name[ROW_NAME_SIZE];
	struct cells cells;

	widen(&widths, &titles, "benchmark");
	for (size_t i = 0; i < diff->n_changes; i++) {
		if (!is_shown(diff, &diff->changes[i]))
			continue;
		cells = cells_of(&diff->changes[i]);
		widen(&widths, &cells, diff->changes[i].benchmark);
	}
	for (size_t i = 0; i < diff->n_changes; i++) {
		const struct change *change = &diff->changes[i];
		enum metric_kind kind = key_of(change)->kind;

		if (!is_shown(diff, change))
			continue;
		if (!previous || key_of(previous)->kind != kind) {
			fprintf(out, "\n%s", colour(out, COLOUR_BOLD));
			put_cells(out, &widths, &titles, "benchmark");
			fprintf(out, "%s%s\n", kind_words[kind],
				colour(out, COLOUR_PLAIN));
		}
		previous = change;
		cells = cells_of(change);
		fputs(colour(out, colour_of(change)), out);
		put_cells(out, &widths, &cells, change->benchmark);
		put_safe_text(out, row_name(name, change));
		put_remarks(out, diff, change);
		fprintf(out, "%s\n", colour(out, COLOUR_PLAIN));
	}
}

static void put_name(FILE *out, const char *text)
{
	put_safe_text(out, text);
}

void diff_put_text(const struct diff *diff, FILE *out)
{
	fputs("old: ", out);
	put_input(out, &diff->inputs[OLD], put_name);
	fputs("new: ", out);
	put_input(out, &diff->inputs[NEW], put_name);
	put_table(diff, out);
	put_hidden(out, diff);
}

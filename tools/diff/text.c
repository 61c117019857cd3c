// SPDX-License-Identifier: MIT
/* The table for people. Names come last, so that any name leaves it aligned. */
#include "tools/common/terminal.h"
#include "tools/diff/diff.h"

#include <inttypes.h>
#include <string.h>

enum column {
	OLD_MEAN,
	OLD_SPREAD,
	NEW_MEAN,
	NEW_SPREAD,
	SIZE,
	PERCENT,
	NOTE,
	COLUMNS
};

struct cells {
	char text[COLUMNS][2 * FRACTION_TEXT];
};

static const struct cells titles = { { "old", "", "new", "", "change",
				       "percent", "" } };

static bool is_shown(const struct diff *diff, const struct change *change)
{
	return diff->show_same || change->verdict != VERDICT_SAME ||
	       change->fails;
}

/* Decimals say nothing beside a thousand. */
static void format_amount(char *text, struct fraction amount)
{
	__int128 half =
		(amount.top < 0 ? -1 : 1) * (__int128)(amount.bottom / 2);

	if (fabs(fraction_value(amount)) >= 1000)
		amount = (struct fraction){ (amount.top + half) / amount.bottom,
					    1 };
	fraction_format(text, amount);
}

static void fill_side(struct cells *cells, enum column column,
		      const struct change *change, enum side side)
{
	const struct samples *samples = &change->samples[side];
	double mean = fabs(fraction_value(samples_mean(samples)));
	double deviation = samples_deviation(samples);
	char *spread = cells->text[column + 1];

	if (!samples->n || change->quality[side] == QUALITY_ABSENT) {
		cells->text[column][0] = '-';
		return;
	}
	format_amount(cells->text[column], samples_mean(samples));
	if (samples->n > 1 && mean > 0)
		snprintf(spread, sizeof(cells->text[0]), "±%.1f%%",
			 100 * deviation / mean);
	else if (deviation > 0)
		snprintf(spread, sizeof(cells->text[0]), "±%.3g", deviation);
}

static struct cells fill(const struct change *change)
{
	struct cells cells = { 0 };
	bool grew = change->size.top > 0;
	bool is_plain = change->verdict == VERDICT_CHANGED ||
			change->verdict == VERDICT_SAME;
	const char *word = is_plain ? "" : verdict_words[change->verdict];

	fill_side(&cells, OLD_MEAN, change, OLD);
	fill_side(&cells, NEW_MEAN, change, NEW);
	cells.text[SIZE][0] = grew ? '+' : '-';
	cells.text[PERCENT][0] = '-';
	if (change->has_size)
		format_amount(cells.text[SIZE] + grew, change->size);
	if (change->has_size && isfinite(change->percent))
		snprintf(cells.text[PERCENT], sizeof(cells.text[0]), "%+.2f%%",
			 change->percent);
	snprintf(cells.text[NOTE], sizeof(cells.text[0]), "%s%s%s", word,
		 change->fails && *word ? ", " : "",
		 change->fails ? "FAILS" : "");
	return cells;
}

static void widen(size_t widths[COLUMNS], const struct cells *cells)
{
	for (enum column i = 0; i < COLUMNS; i++) {
		size_t width = text_width(cells->text[i]);

		if (width > widths[i])
			widths[i] = width;
	}
}

static void put_cells(FILE *out, const size_t widths[COLUMNS],
		      const struct cells *cells)
{
	for (enum column i = 0; i < COLUMNS; i++)
		if (widths[i])
			fprintf(out, "%*s%s  ",
				(int)(widths[i] - text_width(cells->text[i])),
				"", cells->text[i]);
}

static void put_name(FILE *out, const struct change *change)
{
	if (*change->key.group) {
		put_safe_text(out, change->key.group);
		putc('/', out);
	}
	put_safe_text(out, change->key.name);
	if (*change->key.label) {
		putc('[', out);
		put_safe_text(out, change->key.label);
		putc(']', out);
	}
	for (enum side side = 0; side < SIDES; side++)
		if (change->quality[side] > QUALITY_OK)
			fprintf(out, " (%s: %s)", side == OLD ? "old" : "new",
				quality_words[change->quality[side]]);
}

static enum colour colour_of(const struct change *change)
{
	if (change->fails)
		return COLOUR_RED;
	if (change->verdict == VERDICT_NOISE || change->verdict == VERDICT_SAME)
		return COLOUR_DIM;
	return COLOUR_PLAIN;
}

static void put_input(FILE *out, const char *title, const struct input *input)
{
	fputs(title, out);
	put_safe_text(out, input->name);
	if (input->processes > 1)
		fprintf(out, ", 1 run of %" PRIu64 " processes\n",
			input->processes);
	else
		fprintf(out, ", %" PRIu64 " run%s\n", input->runs,
			input->runs > 1 ? "s" : "");
}

static void put_table(const struct diff *diff, FILE *out)
{
	const struct change *previous = NULL;
	size_t widths[COLUMNS] = { 0 };
	struct cells cells;

	widen(widths, &titles);
	for (size_t i = 0; i < diff->changes.n; i++) {
		if (!is_shown(diff, diff->changes.entries[i]))
			continue;
		cells = fill(diff->changes.entries[i]);
		widen(widths, &cells);
	}
	for (size_t i = 0; i < diff->changes.n; i++) {
		const struct change *change = diff->changes.entries[i];

		if (!is_shown(diff, change))
			continue;
		if (!previous || previous->key.kind != change->key.kind) {
			fprintf(out, "\n%s", colour(out, COLOUR_BOLD));
			put_cells(out, widths, &titles);
			fprintf(out, "%s%s\n", kind_words[change->key.kind],
				colour(out, COLOUR_PLAIN));
		}
		previous = change;
		cells = fill(change);
		fputs(colour(out, colour_of(change)), out);
		put_cells(out, widths, &cells);
		put_name(out, change);
		fprintf(out, "%s\n", colour(out, COLOUR_PLAIN));
	}
}

void diff_put_text(const struct diff *diff, FILE *out)
{
	size_t hidden = 0;

	put_input(out, "old: ", &diff->inputs[OLD]);
	put_input(out, "new: ", &diff->inputs[NEW]);
	put_table(diff, out);
	for (size_t i = 0; i < diff->changes.n; i++)
		hidden += !is_shown(diff, diff->changes.entries[i]);
	if (hidden)
		fprintf(out, "\n%zu of %zu unchanged; --all shows them\n",
			hidden, diff->changes.n);
}

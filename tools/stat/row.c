// SPDX-License-Identifier: MIT
/* One row of the table of repeats. */
#include "lib/base/units.h"
#include "tools/common/terminal.h"
#include "tools/common/words.h"
#include "tools/stat/spread.h"

#include <sys/param.h>

#define TEXT_SIZE MAX(AMOUNT_SIZE + 1, SAMPLE_TEXT)
/* A spread of this many percent is worth a second look. */
#define NOISY_PERCENT 5

/* Counts are exact, and so keep all their digits. Measurements need three. */
static bool is_measured(const struct spread_row *row)
{
	return ns_per_unit(row->unit) || row->section == SECTION_COST ||
	       (row->section == SECTION_DISTRIBUTIONS && !row->is_count);
}

static const char *quantile_text(char text[TEXT_SIZE],
				 const struct spread_row *row, double q)
{
	long double value = samples_quantile(&row->values, q);

	if (!row->values.n || (row->is_invariant && q != 0.5))
		return "-";
	if (row->is_invariant)
		return row->values.values[0] != 0 ? "holds" : "broken";
	if (!is_measured(row))
		return sample_text(text, value);
	amount_text(stpcpy(text, row->is_rough ? "~" : ""), (double)value,
		    is_scaled(row->unit) ? row->unit : "");
	return text;
}

int row_width(const struct spread_row *row)
{
	char text[TEXT_SIZE];
	int width = 0;

	for (int halves = 0; halves <= 2; halves++) {
		int length = strlen(quantile_text(text, row, halves / 2.0));

		width = MAX(width, length);
	}
	return width;
}

/* The range of the middle half of the runs, which no outlier moves. */
static void put_spread(const struct spread_row *row, FILE *out)
{
	long double range = samples_quantile(&row->values, 0.75) -
			    samples_quantile(&row->values, 0.25);
	double percent =
		range > 0 ? (double)(100 * range / fabsl(row->median)) : 0;

	if (row->values.n < 2 || row->is_invariant || !isfinite(percent))
		fprintf(out, " %8s", "-");
	else if (percent >= NOISY_PERCENT)
		fprintf(out, " %s%7.*f%%%s", colour(out, COLOUR_YELLOW),
			percent < 1000 ? 2 : 0, percent,
			colour(out, COLOUR_PLAIN));
	else
		fprintf(out, " %7.2f%%", percent);
}

void row_put_numbers(const struct spread_row *row, int width, FILE *out)
{
	char text[TEXT_SIZE];

	fprintf(out, "%*s", width, quantile_text(text, row, 0.5));
	put_spread(row, out);
	fprintf(out, " %*s", width, quantile_text(text, row, 0));
	fprintf(out, " %*s", width, quantile_text(text, row, 1));
}

static void put_gauge(const struct spread_row *row, FILE *out)
{
	put_safe_text(out, row->key.group);
	putc('/', out);
	put_safe_text(out, row->key.name);
	if (row->key.label[0])
		fprintf(out, " (%s)", row->key.label);
	if (row->unit[0] && !is_measured(row)) {
		fputs(", in ", out);
		put_safe_text(out, row->unit);
	}
}

void row_put_name(const struct spread_row *row, uint64_t runs, FILE *out)
{
	if (row->section == SECTION_GAUGES)
		put_gauge(row, out);
	else
		put_safe_text(out, row->cell ? row->key.label : row->key.name);
	if (row->is_inexact)
		fputs(" (inexact)", out);
	else if (row->status != BCTR_EVENT_OK)
		fprintf(out, " (%s)", status_words[row->status]);
	if (row->values.n && row->values.n < runs)
		fprintf(out, " (in %zu of the runs)", row->values.n);
	if (row->description && !row->cell) {
		fputs("  # ", out);
		put_safe_text(out, row->description);
	}
	putc('\n', out);
}

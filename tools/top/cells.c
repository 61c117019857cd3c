// SPDX-License-Identifier: MIT
#include "lib/base/units.h"
#include "tools/top/rows.h"

#include <inttypes.h>
#include <math.h>

static const struct cell not_counted = { "n/a" };

const char *const statistic_headings[N_STATISTICS] = { "MEAN", "P50", "P90",
						       "P99", "MAX" };

/* Three digits, as in "4.10M". */
static struct cell rounded(const char *sign, double value)
{
	const char *unit = " kMGTPEZYRQ";
	struct cell cell;
	int decimals;

	for (; value >= 999.5 && unit[1]; unit++)
		value /= 1000;
	decimals = (value < 99.95) + (value < 9.995);
	if (*unit == ' ' && value == (int)value)
		decimals = 0;
	snprintf(cell.text, sizeof(cell.text), "%s%.*f%.*s", sign, decimals,
		 value, *unit != ' ', unit);
	return cell;
}

/* As "9.04ms". It is one word, as every cell is. */
static struct cell amount(double value, const char *unit)
{
	struct cell cell = { "" };
	char text[AMOUNT_SIZE], *end = cell.text;

	if (!is_scaled(unit))
		return rounded(value < 0 ? "-" : "", fabs(value));
	for (const char *at = amount_text(text, value, unit); *at; at++)
		if (*at != ' ')
			*end++ = *at;
	return cell;
}

/* A distribution's total and rate are of values, whatever their unit. */
static const char *counted_unit(const struct row *row)
{
	return row->is_distribution ? "" : row->unit;
}

bool has_scaled_cells(const struct row *row)
{
	return row->marks & MARK_COUNTED && is_scaled(counted_unit(row));
}

const char *row_unit(const struct row *row)
{
	return is_scaled(row->unit) ? "" : row->unit;
}

struct cell rate_cell(const struct row *row)
{
	if (!(row->marks & MARK_COUNTED))
		return not_counted;
	if (row->kind == METRIC_GAUGE)
		return (struct cell){ "" };
	return row->rate > 0 ? amount(row->rate, counted_unit(row)) :
			       rounded("", 0);
}

static bool is_negative(const struct row *row)
{
	return row->kind == METRIC_GAUGE && (int64_t)row->total < 0;
}

static uint64_t magnitude(const struct row *row)
{
	return is_negative(row) ? -row->total : row->total;
}

struct cell exact_total_cell(const struct row *row)
{
	struct cell cell = { "" };
	char digits[24], *end = cell.text;
	int n = snprintf(digits, sizeof(digits), "%" PRIu64, magnitude(row));

	if (!(row->marks & MARK_COUNTED))
		return not_counted;
	if (is_negative(row))
		*end++ = '-';
	for (int i = 0; i < n; i++) {
		if (i && (n - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits[i];
	}
	return cell;
}

struct cell rounded_total_cell(const struct row *row)
{
	if (!(row->marks & MARK_COUNTED))
		return not_counted;
	return amount((is_negative(row) ? -1 : 1) * (double)magnitude(row),
		      counted_unit(row));
}

struct cell total_cell(const struct row *row)
{
	return has_scaled_cells(row) ? rounded_total_cell(row) :
				       exact_total_cell(row);
}

struct cell statistic_cell(const struct row *row, enum statistic which,
			   bool latest)
{
	const struct value_set *set = latest ? &row->latest_values :
					       &row->values;

	if (!set->count)
		return (struct cell){ "-" };
	return amount(value_set_statistic(set, which), row->unit);
}

struct cell share_cell(const struct row *row)
{
	struct cell cell = { "" };

	if (row->share >= 0)
		snprintf(cell.text, sizeof(cell.text), "%.1f%%",
			 100 * row->share);
	return cell;
}

const char *row_note(const struct row *row)
{
	bool partial = row->marks & (MARK_PARTIAL | MARK_UNAVAILABLE);

	if (!(row->marks & MARK_COUNTED))
		return "unavailable";
	if (row->marks & MARK_SCALED)
		return partial ? "scaled, partial" : "scaled";
	if (partial)
		return "partial";
	if (row->marks & MARK_INEXACT)
		return "inexact";
	return row->kind == METRIC_GAUGE ? "gauge" : "";
}

struct cell duration_cell(uint64_t seconds)
{
	struct cell cell;

	snprintf(cell.text, sizeof(cell.text), "%" PRIu64 ":%02d:%02d",
		 seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60));
	return cell;
}

// SPDX-License-Identifier: MIT
#include "tools/read/columns.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static const struct {
	const char *name;
	bool required;
} columns[COLUMNS] = {
	[COLUMN_SEQ] = { "seq", true },
	[COLUMN_REASON] = { "reason", true },
	[COLUMN_WINDOW] = { "window", false },
	[COLUMN_PID] = { "pid", true },
	[COLUMN_TIME_MS] = { "time_ms", false },
	[COLUMN_ELAPSED_NS] = { "elapsed_ns", false },
	[COLUMN_INTERVAL_NS] = { "interval_ns", false },
	[COLUMN_KIND] = { "kind", true },
	[COLUMN_TID] = { "tid", false },
	[COLUMN_THREAD] = { "thread", false },
	[COLUMN_EXITED] = { "exited", false },
	[COLUMN_GROUP] = { "group", true },
	[COLUMN_NAME] = { "name", true },
	[COLUMN_LABEL] = { "label", false },
	[COLUMN_TOTAL] = { "total", true },
	[COLUMN_DELTA] = { "delta", true },
	[COLUMN_STATIC] = { "static", false },
	[COLUMN_VALUE] = { "value", false },
	[COLUMN_STATUS] = { "status", false },
	[COLUMN_WHY] = { "why", false },
	[COLUMN_CELL] = { "cell", false },
	[COLUMN_KEY] = { "key", false },
	[COLUMN_PROCESS] = { "process", false },
};

/* "Time ms" is time_ms. */
static bool is_title(const char *field, enum column column)
{
	field += strspn(field, " \t");
	for (const char *c = columns[column].name; *c; c++, field++)
		if (tolower((unsigned char)*field) != *c &&
		    !(*c == '_' && *field == ' '))
			return false;
	return !field[strspn(field, " \t")];
}

/* Of a row's fields, only its seven names can look like titles. */
bool row_is_header(const struct row *row)
{
	size_t titles = 0;

	if (isdigit((unsigned char)*row_word(row, COLUMN_SEQ)))
		return false;
	for (size_t i = 0; i < row->record.n; i++)
		for (enum column column = 0; column < COLUMNS; column++)
			titles += is_title(row->record.fields[i], column);
	return titles > 7;
}

static void find_column(struct row *row, enum column column)
{
	row->place[column] = SIZE_MAX;
	for (size_t i = 0; i < row->record.n; i++) {
		const char *field = row->record.fields[i];

		if (!is_title(field, column))
			continue;
		if (row->place[column] != SIZE_MAX)
			refuse_row(row,
				   "the header has the column \"%s\" twice",
				   columns[column].name);
		row->place[column] = i;
		if (i >= row->width)
			row->width = i + 1;
	}
	if (row->place[column] == SIZE_MAX && columns[column].required)
		refuse_row(row, "the header lacks the column \"%s\"",
			   columns[column].name);
}

enum status row_take_header(struct row *row)
{
	size_t padded = 0;

	row->width = 0;
	row->header_fields = row->record.n;
	for (enum column column = 0; column < COLUMNS; column++)
		find_column(row, column);
	for (enum column column = 0; !row->status && column < COLUMNS; column++)
		if (row->place[column] == SIZE_MAX)
			report_at(
				row->file, row->record.line,
				"warning: the header lacks the column \"%s\", which is taken as empty",
				columns[column].name);
	/* Blanks belong to a name, unless the header is padded too. */
	for (size_t i = 0; i < row->record.n; i++)
		padded += !!strchr(row->record.fields[i], ' ');
	row->record.trim |= 2 * padded > row->record.n;
	return row->status;
}

const char *row_word(const struct row *row, enum column column)
{
	size_t place = row->place[column];

	return place < row->record.n ? trim(row->record.fields[place]) : "";
}

const char *row_text(const struct row *row, enum column column)
{
	size_t place = row->place[column];
	const char *text = place < row->record.n ? row->record.fields[place] :
						   "";

	return text + (*text == '\'');
}

size_t row_choice(struct row *row, enum column column,
		  const char *const *choices, size_t n)
{
	const char *word = row_word(row, column);

	for (size_t i = 0; i < n; i++)
		if (!strcasecmp(word, choices[i]))
			return i;
	refuse_row(row, "\"%.40s\" is not a known %s", word,
		   columns[column].name);
	return 0;
}

/* As in "120.0". Three zeros could be thousands, and floats end at 2^53. */
static bool is_zero_fraction(const char *rest, uint64_t number)
{
	return strchr(".,", *rest) && number < (uint64_t)1 << 53 &&
	       (!strcmp(rest + 1, "0") || !strcmp(rest + 1, "00"));
}

static void explain_number(struct row *row, enum column column,
			   const char *rest)
{
	const char *name = columns[column].name, *word = row_word(row, column);
	const char *exponent = rest + strspn(rest, ".," DIGITS);

	if (tolower((unsigned char)*exponent) == 'e')
		refuse_row(
			row,
			"%s is \"%.40s\": a spreadsheet's scientific notation drops digits; " SPREADSHEET_REMEDY,
			name, word);
	else
		refuse_row(
			row,
			"%s is \"%.40s\": it must be a whole number, with no thousands separator, fraction or unit; " SPREADSHEET_REMEDY,
			name, word);
}

static uint64_t parse_digits(struct row *row, enum column column,
			     const char *digits, uint64_t max)
{
	const char *name = columns[column].name, *word = row_word(row, column);
	uint64_t number;
	char *rest;

	if (!isdigit((unsigned char)*digits)) {
		refuse_row(row, "%s is \"%.40s\", and must be a whole number%s",
			   name, word,
			   *word == '-' ? " that is not negative" : "");
		return 0;
	}
	errno = 0;
	number = strtoull(digits, &rest, 10);
	if (errno || number > max)
		refuse_row(row,
			   "%s is \"%.40s\", past the limit of %" PRIu64 "%s",
			   name, word, max,
			   max > INT32_MAX && rest[-1] == '0' ?
				   "; a spreadsheet may have rounded it" :
				   "");
	else if (*rest && !is_zero_fraction(rest, number))
		explain_number(row, column, rest);
	return number;
}

/* A quote keeps a number as text in a spreadsheet, which may then save it. */
const char *row_unguarded(const struct row *row, enum column column)
{
	const char *word = row_word(row, column);

	return word + (*word == '\'');
}

uint64_t row_number(struct row *row, enum column column, uint64_t max)
{
	return parse_digits(row, column, row_unguarded(row, column), max);
}

uint64_t row_optional(struct row *row, enum column column, uint64_t max)
{
	return *row_word(row, column) ? row_number(row, column, max) : 0;
}

int64_t row_signed(struct row *row, enum column column)
{
	const char *word = row_unguarded(row, column);

	if (*word != '-')
		return row_number(row, column, INT64_MAX);
	return -parse_digits(row, column, word + 1, (uint64_t)INT64_MAX + 1);
}

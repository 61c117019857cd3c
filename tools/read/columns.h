/* SPDX-License-Identifier: MIT */
/* The columns of a CSV dump: where the header puts them, and their values. */
#ifndef TOOLS_READ_COLUMNS_H
#define TOOLS_READ_COLUMNS_H

#include "tools/read/record.h"

enum column {
	COLUMN_SEQ,
	COLUMN_REASON,
	COLUMN_WINDOW,
	COLUMN_PID,
	COLUMN_TIME_MS,
	COLUMN_ELAPSED_NS,
	COLUMN_INTERVAL_NS,
	COLUMN_KIND,
	COLUMN_TID,
	COLUMN_THREAD,
	COLUMN_EXITED,
	COLUMN_GROUP,
	COLUMN_NAME,
	COLUMN_LABEL,
	COLUMN_TOTAL,
	COLUMN_DELTA,
	COLUMN_STATIC,
	COLUMN_VALUE,
	COLUMN_STATUS,
	COLUMN_WHY,
	COLUMN_CELL,
	COLUMN_KEY,
	COLUMN_PROCESS,
	COLUMNS
};

/* It keeps its first error, so that a run of fields is checked once. */
struct row {
	const char *file;
	enum status status;
	size_t width; /* of the header, up to the last column that is ours */
	size_t header_fields;
	size_t place[COLUMNS]; /* SIZE_MAX if the header lacks it */
	struct record record;
};

#define refuse_row(row, ...)                                                      \
	((row)->status = (row)->status ?:                                         \
					 fail_at((row)->file, (row)->record.line, \
						 __VA_ARGS__))

bool row_is_header(const struct row *row);
enum status row_take_header(struct row *row);

/* Without blanks round it; "" if the row lacks it. */
const char *row_word(const struct row *row, enum column column);

/* Without the quote that guards it from a spreadsheet. */
const char *row_text(const struct row *row, enum column column);

/* With neither blanks nor that quote. */
const char *row_unguarded(const struct row *row, enum column column);

size_t row_choice(struct row *row, enum column column,
		  const char *const *choices, size_t n);

/* An empty field is an error, or for row_optional() is 0. */
uint64_t row_number(struct row *row, enum column column, uint64_t max);
uint64_t row_optional(struct row *row, enum column column, uint64_t max);
int64_t row_signed(struct row *row, enum column column);

#define SPREADSHEET_REMEDY \
	"use the original file, or import the columns as text"

#endif

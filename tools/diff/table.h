/* SPDX-License-Identifier: MIT */
/* The table for people, as text.c and markdown.c both lay it out. */
#ifndef TOOLS_DIFF_TABLE_H
#define TOOLS_DIFF_TABLE_H

#include "lib/base/units.h"
#include "tools/diff/diff.h"

enum column {
	OLD_MEDIAN,
	OLD_SPREAD,
	NEW_MEDIAN,
	NEW_SPREAD,
	SIZE,
	PERCENT,
	NOTE,
	COLUMNS
};

/* Amounts hold a unit, which is the user's text. */
struct cells {
	char text[COLUMNS][AMOUNT_SIZE + 1];
};

bool is_shown(const struct diff *diff, const struct change *change);
struct cells cells_of(const struct change *change);

/* As "group/name[label]". */
#define ROW_NAME_SIZE (BCTR_MAX_GROUP + 2 * BCTR_MAX_NAME + sizeof("/[]"))
const char *row_name(char text[ROW_NAME_SIZE], const struct change *change);

/* Each in brackets, after a space. They are our own words. */
void put_remarks(FILE *out, const struct diff *diff,
		 const struct change *change);

/* Its name, runs and tags, with `put_name` for the user's text. */
void put_input(FILE *out, const struct input *input,
	       void (*put_name)(FILE *out, const char *text));

/* A blank line and a line on the rows that are not shown, if there are any. */
void put_hidden(FILE *out, const struct diff *diff);

#endif

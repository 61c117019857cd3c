/* SPDX-License-Identifier: MIT */
/* A row's values as text, for the screen and for the last totals. */
#ifndef TOOLS_TOP_CELLS_H
#define TOOLS_TOP_CELLS_H

#include "tools/top/rows.h"

struct cell {
	char text[48];
};

/* A gauge has no rate, and an event that was not counted has only "n/a". */
struct cell rate_cell(const struct row *row);
struct cell total_cell(const struct row *row);
struct cell rounded_total_cell(const struct row *row);
struct cell share_cell(const struct row *row);

/* What to know of the values, such as "scaled", or "". */
const char *row_note(const struct row *row);

/* As "1:02:03". */
struct cell duration_cell(uint64_t seconds);

#endif

/* SPDX-License-Identifier: MIT */
/* Means and spreads over repeats, in memory for the distinct counters only. */
#ifndef TOOLS_STAT_SPREAD_H
#define TOOLS_STAT_SPREAD_H

#include "tools/common/cell_names.h"
#include "tools/common/notes.h"
#include "tools/common/samples.h"

struct spread_row {
	struct metric_key key;
	struct samples values;
	__int128 min, max;
	enum bctr_cell cell;
	uint64_t cell_key;
	uint32_t flags;
	enum bctr_event_status status; /* the worst of any run */
	char *why;
};

/* Start with zeros. */
struct spread {
	struct by_name rows;
	struct samples wall_ns; /* its n is the number of runs */
	uint64_t refused;
	struct cell_names cell_names;
	struct notes notes;
};

enum status spread_add(struct spread *spread, const struct bctr_snapshot *run,
		       uint64_t wall_ns);

/* After the last run: accounts for rows that some runs lacked. */
enum status spread_finish(struct spread *spread);
void spread_clear(struct spread *spread);

/* Sorts the rows. `max_rows` is as in struct bctr_write_options. */
void spread_print(struct spread *spread, FILE *out, uint32_t max_rows);

#endif

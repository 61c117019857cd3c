/* SPDX-License-Identifier: MIT */
/* Means and spreads over repeats, in memory for the distinct counters only. */
#ifndef TOOLS_STAT_SPREAD_H
#define TOOLS_STAT_SPREAD_H

#include "tools/common/by_name.h"
#include "tools/common/command.h"

#include <benchctr/snapshot.h>

/* Wide enough for counters and for gauges, so that means are exact. */
struct series {
	uint64_t n;
	__int128 sum;
	__int128 min;
	__int128 max;
	/* Distances from the first value, which keep large counts precise. */
	__int128 first;
	long double squares;
};

struct spread_row {
	struct tally_key key;
	struct series values;
	enum bctr_cell cell;
	uint64_t cell_key;
	uint32_t flags;
	enum bctr_event_status status; /* the worst of any run */
	char *why;
};

/* Start with zeros. */
struct spread {
	struct tally rows;
	struct series wall_ns; /* its n is the number of runs */
	uint64_t refused;
};

enum status spread_add(struct spread *spread, const struct bctr_snapshot *run,
		       uint64_t wall_ns);

/* After the last run: accounts for rows that some runs lacked. */
void spread_finish(struct spread *spread);
void spread_clear(struct spread *spread);

long double series_mean(const struct series *series);

/* The standard deviation of the sample, in percent of its mean, or NAN. */
double series_percent(const struct series *series);

/* Sorts the rows. `max_rows` is as in struct bctr_write_options. */
void spread_print(struct spread *spread, FILE *out, uint32_t max_rows);

#endif

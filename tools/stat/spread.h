/* SPDX-License-Identifier: MIT */
/* The table of repeats: spread.c gathers each number, and table.c prints. */
#ifndef TOOLS_STAT_SPREAD_H
#define TOOLS_STAT_SPREAD_H

#include "tools/common/samples.h"
#include "tools/stat/stat.h"

/* In the order of the table. */
enum section {
	SECTION_COST,
	SECTION_MODEL,
	SECTION_COUNTERS,
	SECTION_DISTRIBUTIONS, /* a row's label is its statistic */
	SECTION_GAUGES,
	SECTION_EVENTS,
	SECTIONS
};

#define PEAK_LABEL "peak"

struct spread_row {
	struct metric_key key;
	struct samples values;
	long double median; /* once all runs are in */
	enum section section;
	size_t place; /* in its section, in order of first appearance */
	char unit[BCTR_MAX_UNIT + 1];
	enum bctr_cell cell;
	enum bctr_event_status status; /* the worst of any run */
	bool is_shown; /* else it only has its share */
	bool is_count; /* so a run that lacks it counted 0 */
	bool is_inexact, is_rough, is_invariant;
	char *why, *description;
};

/* Start with zeros. */
struct spread {
	struct by_name rows[SECTIONS];
	struct cell_names cell_names;
	uint64_t runs, refused;
	struct notes notes;
};

enum status spread_add(struct spread *spread, const struct job *job,
		       const struct measurement *run);

/* In medians.c. After the last run, it writes the table to the job's output. */
enum status spread_put(struct spread *spread, struct job *job);
void spread_clear(struct spread *spread);

/* In table.c. It sorts the rows. `max_rows` is as in bctr_write_options. */
void spread_print(struct spread *spread, FILE *out, uint32_t max_rows);

/* In row.c: a row's numbers in text, with "-" where there is none. */
int row_width(const struct spread_row *row);
void row_put_numbers(const struct spread_row *row, int width, FILE *out);
void row_put_name(const struct spread_row *row, uint64_t runs, FILE *out);

#endif

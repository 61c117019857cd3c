/* SPDX-License-Identifier: MIT */
/* Sums of dumps, with a row for each distribution, event, gauge and counter. */
#ifndef TOOLS_TOP_ROWS_H
#define TOOLS_TOP_ROWS_H

#include "tools/common/metric.h"
#include "tools/common/value_set.h"

#include <benchctr/counter.h>

/* What is true of at least one of the values that a row sums. */
#define MARK_COUNTED 0x01u
#define MARK_UNAVAILABLE 0x02u
#define MARK_SCALED 0x04u
#define MARK_PARTIAL 0x08u
#define MARK_INEXACT 0x10u
#define MARK_RUNNING 0x20u
#define MARK_UNRELEASED 0x40u
#define MARK_FILTERED 0x80u /* its dump lacks some of a group or family */

struct row {
	/* The key. No string is NULL, and those that do not apply are "". */
	enum metric_kind kind;
	bool is_distribution; /* or histogram; it counts values */
	const char *group;
	const char *name;
	const char *label;
	const char *thread;
	int32_t pid;
	int32_t tid;

	uint64_t total; /* of a gauge, its value in two's complement */
	double rate; /* a second */
	unsigned int marks;
	struct value_set values, latest_values; /* of a distribution */

	char unit[BCTR_MAX_UNIT + 1];
	const char *why; /* of an event's status, or else a description */
	const char *title; /* group/name[label] */
	double share; /* see rows_find_shares() */
};

/* In the order in which they are shown. */
enum section {
	SECTION_DISTRIBUTIONS,
	SECTION_EVENTS,
	SECTION_GAUGES,
	SECTION_COUNTERS,
};

static inline int section_of(const struct row *row)
{
	return row->is_distribution	 ? SECTION_DISTRIBUTIONS :
	       row->kind == METRIC_EVENT ? SECTION_EVENTS :
	       row->kind == METRIC_GAUGE ? SECTION_GAUGES :
					   SECTION_COUNTERS;
}

/* Zeroed, it is empty. It owns all of its strings. */
struct rows {
	struct row **all;
	size_t n;
	bool out_of_memory;

	size_t room;
	void *index;
};

/* How one dump goes into a sum. */
struct weight {
	double per_second; /* turns its deltas into rates */
	bool running;
};

/* Adds to the row with the same key, which it makes if need be. */
void rows_add_row(struct rows *rows, const struct row *part);

/* from_dumps.c */
void rows_add_dump(struct rows *rows, const struct bctr_snapshot *dump,
		   struct weight weight);
void rows_add_threads(struct rows *rows, const struct bctr_snapshot *dump,
		      struct weight weight);
void rows_add_ranking(struct rows *rows, const struct bctr_snapshot *dump,
		      enum bctr_rank by, struct weight weight);
/* In rows of its own, which no dump adds to. */
void rows_add_apart(struct rows *rows, const struct bctr_snapshot *snapshot);
void rows_add_rows(struct rows *rows, const struct rows *more);

/*
 * Gives each counter its part of the rate of those in its group that have its
 * unit, or a cell of its family, over all threads. Where there is no rate, or
 * the whole is not known, the share is negative.
 */
void rows_find_shares(struct rows *rows);

void rows_clear(struct rows *rows);

/* By section, then by name, with numbers in order, then by thread. */
int row_compare_keys(const struct row *a, const struct row *b);

/* cells.c. A row's values as text, for the screen and for the last totals. */

struct cell {
	char text[48];
};

/* A gauge has no rate, and an event that was not counted has only "n/a". */
struct cell rate_cell(const struct row *row);
struct cell exact_total_cell(const struct row *row);
/* Exact too, but for times and sizes. */
struct cell total_cell(const struct row *row);
struct cell rounded_total_cell(const struct row *row);
struct cell share_cell(const struct row *row);

extern const char *const statistic_headings[N_STATISTICS];

/* Of all of a distribution's values, or of the latest intervals'; or "-". */
struct cell statistic_cell(const struct row *row, enum statistic which,
			   bool latest);

/* Whether it is a time or a size, so that its cells show its unit. */
bool has_scaled_cells(const struct row *row);

/* The unit, if the cells do not show it; or "". */
const char *row_unit(const struct row *row);

/* What to know of the values, such as "scaled", or "". */
const char *row_note(const struct row *row);

static inline const char *row_state(const struct row *row)
{
	return row->marks & MARK_UNRELEASED ? "" : " (released)";
}

/* As "1:02:03". */
struct cell duration_cell(uint64_t seconds);

#endif

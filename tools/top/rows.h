/* SPDX-License-Identifier: MIT */
/* Sums of dumps, with a row for each event, gauge and counter. */
#ifndef TOOLS_TOP_ROWS_H
#define TOOLS_TOP_ROWS_H

#include "tools/common/metric.h"

/* What is true of at least one of the values that a row sums. */
#define MARK_COUNTED 0x01u
#define MARK_UNAVAILABLE 0x02u
#define MARK_SCALED 0x04u
#define MARK_PARTIAL 0x08u
#define MARK_INEXACT 0x10u
#define MARK_RUNNING 0x20u
#define MARK_UNRELEASED 0x40u

struct row {
	/* The key. No string is NULL, and those that do not apply are "". */
	enum metric_kind kind;
	const char *group;
	const char *name;
	const char *label;
	const char *thread;
	int32_t pid;
	int32_t tid;

	uint64_t total; /* of a gauge, its value in two's complement */
	double rate; /* a second */
	unsigned int marks;

	const char *why; /* of an event's status */
	const char *title; /* group/name[label] */
	double share; /* see rows_find_shares() */
};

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
 * Gives each counter its part of the rate of its group, or a cell of its
 * family, over all threads. Where there is no rate, the share is negative.
 */
void rows_find_shares(struct rows *rows);

void rows_clear(struct rows *rows);

/* By kind, then by name, with numbers in order, then by thread. */
int row_compare_keys(const struct row *a, const struct row *b);

/* cells.c. A row's values as text, for the screen and for the last totals. */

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

static inline const char *row_state(const struct row *row)
{
	return row->marks & MARK_UNRELEASED ? "" : " (released)";
}

/* As "1:02:03". */
struct cell duration_cell(uint64_t seconds);

#endif

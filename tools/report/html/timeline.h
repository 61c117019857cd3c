/* SPDX-License-Identifier: MIT */
/*
 * Places dumps on the wall clock, and shares memory and the page's room among
 * the series that are made of them. Failures are reported here.
 */
#ifndef TOOLS_REPORT_HTML_TIMELINE_H
#define TOOLS_REPORT_HTML_TIMELINE_H

#include "tools/report/data.h"
#include "tools/report/html/series.h"

#include <benchctr/snapshot.h>

#define CACHED_PROCESSES 1024

/* Of a process's last dump. */
struct last_dump {
	uint64_t start_ns; /* of the process */
	struct span span;
};

/* Start with zeros. */
struct timeline {
	struct span all; /* its end is 0 until a dump has covered some time */
	struct span dump; /* that levels are now added to */
	bool is_borrowed; /* that span is the one of the dump before */
	struct series covered; /* how many dumps cover each time */
	double seconds; /* that any covers, once put_time() has run */
	size_t n_series;
	struct last_dump last[CACHED_PROCESSES]; /* by pid */
};

/* The steps that are left for the charts of one list. */
struct allowance {
	size_t charts;
	size_t spare; /* beyond the least that each gets */
	size_t max_end; /* of the list */
};

/* Turns to the time that this dump's deltas cover. */
enum status timeline_turn_to(struct timeline *timeline,
			     const struct bctr_snapshot_info *info);

/* Spreads a delta over that time, as a rate. */
enum status timeline_add_delta(struct timeline *timeline, struct series *series,
			       double delta);
/* Takes a level to have held all that time. */
enum status timeline_add_level(struct timeline *timeline, struct series *series,
			       double level);

/* Settles a series of levels of 1, and gives the time in which any holds. */
enum status covered_seconds(struct series *covered, double *seconds);

/* The axis: when it starts, how long it is, and the steps that dumps cover. */
enum status put_time(struct data *data, struct timeline *timeline);

/*
 * Puts "steps", each [wait, length, level] with times in microseconds. It waits
 * from the end of the step before. A peak follows if it is clearly higher.
 */
enum status put_steps(struct data *data, const struct timeline *timeline,
		      struct series *series, struct allowance *allowance);

#endif

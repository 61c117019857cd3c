/* SPDX-License-Identifier: MIT */
/*
 * A level over time, as a bounded number of steps. Steps may be added in any
 * order, and those that overlap add up. When there are too many, the neighbours
 * that are most alike are joined, so a burst keeps its own time and height.
 * Failures are reported here.
 */
#ifndef TOOLS_REPORT_HTML_SERIES_H
#define TOOLS_REPORT_HTML_SERIES_H

#include "tools/common/command.h"

#include <stdbool.h>

/* In ns since 1970. The end is not part of it. */
struct span {
	uint64_t begin;
	uint64_t end;
};

struct step {
	struct span span;
	double level; /* the mean */
	double peak; /* once settled, the highest level known within it */
};

/* Start with zeros. */
struct series {
	struct step *steps;
	uint32_t n, room;
	bool is_sampled; /* between steps the level is unknown, and not 0 */
};

static inline double seconds_of(struct span span)
{
	return (double)(span.end - span.begin) / 1e9;
}

/* The span is not empty. It then has about `most` steps at most. */
enum status series_add(struct series *series, struct span span, double level,
		       size_t most);

/* Leaves at most `most` steps, or 1, in order and with no overlap. */
enum status series_settle(struct series *series, size_t most);

#endif

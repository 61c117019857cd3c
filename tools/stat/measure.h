/* SPDX-License-Identifier: MIT */
/* One run of the command, from its start to the sum over its processes. */
#ifndef TOOLS_STAT_MEASURE_H
#define TOOLS_STAT_MEASURE_H

#include "tools/stat/output.h"
#include "tools/stat/signals.h"

struct measurement {
	/*
	 * For the caller to free. NULL if there is none, which has been
	 * explained. In text its deltas are totals; else they follow those of
	 * the intervals.
	 */
	struct bctr_snapshot *sum;
	uint64_t wall_ns;
	uint64_t processes;
	int status; /* to exit with; never 0 without a sum */
};

/* Prints intervals if they are asked for, and warns of counts that may be low.
 */
struct measurement measure(const struct arguments *args,
			   struct signals *signals, struct output *output);

#endif

/* SPDX-License-Identifier: MIT */
/* The sums of one run, whichever source its dumps come from. */
#ifndef TOOLS_STAT_RUN_H
#define TOOLS_STAT_RUN_H

#include "tools/common/merge.h"
#include "tools/read/events.h"
#include "tools/stat/stat.h"

/* It must stay in place. */
struct run {
	const struct arguments *args;
	struct output *output;
	struct merge *merge;
	struct by_name threads; /* of the processes that `merge` has let go */
	struct events events; /* that we count ourselves */
	uint64_t start_ns;

	struct bctr_snapshot *baseline; /* what was counted before the run */
	struct bctr_snapshot *printed; /* the latest interval */
	uint64_t n_printed;
	uint64_t due_ns; /* from the start */
	bool progressed; /* since the last look at the clock */
};

/* Close it after a failure too. */
enum status run_open(struct run *run, const struct arguments *args,
		     struct output *output);
void run_close(struct run *run);

/* A taker. */
enum status run_take(void *run, struct bctr_snapshot *dump);

/* Deltas, and the run's time, start from here. */
enum status run_set_baseline(struct run *run);

/* How long until an interval is due: 0 if one is, and at most `limit_ns`. */
uint64_t run_time_left(const struct run *run, uint64_t limit_ns);

/* Prints an interval, if one is due and a dump has come since the last call. */
enum status run_print_interval(struct run *run);

/* The last sum. The caller frees it, after a failure too. */
enum status run_finish(struct run *run, bool is_cut_short,
		       struct bctr_snapshot **sum);

#endif

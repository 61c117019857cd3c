/* SPDX-License-Identifier: MIT */
/*
 * Keeps the latest dump of each process, and the sum of those that have ended.
 * Totals come from totals, so it does no harm if earlier dumps were never seen.
 */
#ifndef TOOLS_TOP_PROCESSES_H
#define TOOLS_TOP_PROCESSES_H

#include "tools/common/merge.h"
#include "tools/common/notes.h"
#include "tools/top/rows.h"

/* Rows are indexed by enum bctr_rank, with the sums at 0. */
#define N_RANKS (BCTR_RANK_LINES + 1)

/* Zeroed, it is empty. It must then stay in place. */
struct processes {
	uint64_t n_dumps;
	uint64_t n_windows; /* left out, as they lie within dumps */
	bool changed; /* since the last picture */

	struct merge *merge; /* NULL until the first dump */
	struct rows ended[N_RANKS]; /* those that `merge` no longer holds */
	struct notes notes; /* of those */
	struct bctr_snapshot *events; /* that we count ourselves, or NULL */
	uint64_t newest_ms;
	uint64_t period_ms; /* of the latest dump on a timer */
	uint64_t reading_ms; /* between readings from outside, if there are any
			      */
	uint64_t longest_ns;
};

/* All processes at one time. It shares nothing with them. */
struct picture {
	struct rows by[N_RANKS];
	unsigned int ranks; /* a bit for each of those that is filled in */
	bool out_of_memory;
	struct rows threads;
	struct notes notes;
	bool lacks_counts; /* by one of them */
	bool is_filtered; /* likewise */
	uint64_t n_running;
	uint64_t n_silent; /* overdue, and without a dump at exit */
	uint64_t n_ended;
	uint64_t n_runs; /* sums with pid 0, as of repeats */
	uint64_t n_dumps;
	uint64_t longest_ns; /* the age of the longest-lived process */
	uint64_t newest_ms; /* when the latest dump was taken, since 1970 */
	uint64_t overdue_ms; /* when the next one will be late */
};

/* Takes over `dump`. */
void processes_add(struct processes *processes, struct bctr_snapshot *dump);
void processes_clear(struct processes *processes);

/* Replaces what `picture` held. It has the sums, and these ranks. */
void processes_picture(struct processes *processes, struct picture *picture,
		       unsigned int ranks);
void picture_clear(struct picture *picture);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * The processes of one run. Each has one dumper, whose dumps all arrive, and in
 * order. So seq tells exactly where a program starts under a pid that is in
 * use, even a moment after an exec. merge.h, for any file, has to go by the
 * clocks.
 */
#ifndef TOOLS_STAT_ROSTER_H
#define TOOLS_STAT_ROSTER_H

#include "../sum.h"

struct process {
	struct process *next;
	struct bctr_snapshot_info last; /* of its last dump or window */
	struct bctr_snapshot *dump; /* with its latest totals */
};

/* Start with zeros. */
struct roster {
	uint64_t n;
	struct process *unfinished; /* with no exit dump; the newest first */
	struct sum finished;
	struct tally threads; /* of the finished */
};

/* Takes over the dump, after a failure too. */
enum status roster_add(struct roster *all, struct bctr_snapshot *dump);

/* The sum so far, as from sum_build(). */
enum status roster_sum(struct roster *all, uint64_t seq,
		       enum bctr_reason reason, struct bctr_snapshot **sum);

/* Adds the view by thread. Call it once, at the end. */
enum status roster_add_threads(struct roster *all, struct bctr_snapshot *sum);
void roster_clear(struct roster *all);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Follows the processes in a stream of dumps, and sums their latest totals.
 * Memory goes to the distinct counters, and to the last dump of each process
 * that has not ended. Failures are reported here.
 *
 * Pids repeat, so a process is known by its pid and its start, which is
 * time_ms less elapsed_ns. If no start matches, as after a step of the clock,
 * a dump continues a process of its pid whose seq and elapsed_ns it advances.
 *
 * Repeats: a dump with pid 0 is a sum over processes. One with pid 0 and the
 * reason "exit" is a whole run, and so one repeat of a benchmark; seq does not
 * matter. Dumps with any other pid are the processes of one run.
 */
#ifndef TOOLS_MERGE_H
#define TOOLS_MERGE_H

#include "command.h"

#include <benchctr/snapshot.h>
#include <stdbool.h>

struct merge;

/* NULL after a failure. */
struct merge *merge_new(void);
void merge_free(struct merge *merge);

/*
 * Takes over the dump, after a failure too. It drops windows, which lie within
 * dumps, and dumps older than their process's latest.
 */
enum status merge_add(struct merge *merge, struct bctr_snapshot *dump);

/*
 * The sum so far, as sum_build() describes it. The caller frees it. For deltas,
 * use bctr_snapshot_subtract() with an earlier sum.
 */
enum status merge_sum(struct merge *merge, uint64_t seq,
		      enum bctr_reason reason, struct bctr_snapshot **sum);

/* All processes so far, and those of them with no exit dump. */
uint64_t merge_processes(const struct merge *merge);
uint64_t merge_running(const struct merge *merge);

/*
 * Calls `visit` with the last dump of each running process, and of the one that
 * ended last, until it fails.
 */
enum status merge_each(const struct merge *merge,
		       enum status (*visit)(void *context,
					    const struct bctr_snapshot *dump),
		       void *context);

static inline bool is_whole_run(const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);

	return !info->pid && info->reason == BCTR_REASON_EXIT;
}

#endif

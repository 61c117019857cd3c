/* SPDX-License-Identifier: MIT */
/*
 * Follows the processes in a stream of dumps, and sums their latest totals.
 * Memory goes to the distinct counters, to the last dump of each process that
 * is running or ended lately, and to a small record of every process. Failures
 * are reported here.
 *
 * Repeats: a dump with pid 0 is a sum over processes. One with pid 0 and the
 * reason "exit" is a whole run, and so one repeat of a benchmark; seq does not
 * matter. Dumps with any other pid are the processes of one run.
 */
#ifndef TOOLS_COMMON_MERGE_H
#define TOOLS_COMMON_MERGE_H

#include "tools/common/command.h"

#include <benchctr/snapshot.h>
#include <inttypes.h>
#include <stdbool.h>

struct merge;

typedef enum status merge_visitor(void *context,
				  const struct bctr_snapshot *dump);

struct merge_options {
	bool windows; /* a window's totals count, if they are the latest */
	bool is_live; /* the run goes on, even while no process does */
	bool keeps_all; /* merge_each() lacks none, whatever that takes */
	bool omits_endings; /* from sums, as the caller knows them better */
	merge_visitor *on_fold; /* gets each dump that merge_each() will lack */
	void *context;
};

/* The options may be NULL. NULL after a failure. */
struct merge *merge_new(const struct merge_options *options);
void merge_free(struct merge *merge);

/*
 * Takes over the dump, after a failure too. It drops windows, which lie within
 * dumps, and dumps no newer than their process's latest.
 */
enum status merge_add(struct merge *merge, struct bctr_snapshot *dump);

/*
 * The sum so far, as sum_build() describes it. The caller frees it. For deltas,
 * use bctr_snapshot_subtract() with an earlier sum.
 */
enum status merge_sum(struct merge *merge, uint64_t seq,
		      enum bctr_reason reason, struct bctr_snapshot **sum);

/*
 * The same in less memory, as each dump goes to `on_fold` and is freed. Only
 * merge_counts() and merge_free() may follow.
 */
enum status merge_finish(struct merge *merge, uint64_t seq,
			 enum bctr_reason reason, struct bctr_snapshot **sum);

struct merge_counts {
	uint64_t processes; /* so far */
	uint64_t running; /* of them, with no exit dump */
	uint64_t notices; /* of them, no process but a word about a store */
	uint64_t runs; /* of them, with pid 0, whole or not */
} merge_counts(const struct merge *merge);

static inline uint64_t merge_true_processes(const struct merge *merge)
{
	return merge_counts(merge).processes - merge_counts(merge).notices;
}

#define SUMMED_RUNS                       \
	"warning: the sum is of %" PRIu64 \
	" runs; benchctr diff gives their median"

/*
 * Calls `visit` with the last dump of each process that ended lately, and then
 * of each running one, until it fails. The last to end is always among them.
 */
enum status merge_each(const struct merge *merge, merge_visitor *visit,
		       void *context);

static inline enum bctr_reason sum_reason(bool unfinished)
{
	return unfinished ? BCTR_REASON_INTERVAL : BCTR_REASON_EXIT;
}

static inline bool is_whole_run(const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);

	return !info->pid && info->reason == BCTR_REASON_EXIT;
}

#endif

/* SPDX-License-Identifier: MIT */
/*
 * What baselines and windows keep instead of snapshots. A row costs many times
 * what a bare total does, so rows are made only when they are wanted.
 */
#ifndef LIB_SNAPSHOT_READING_H
#define LIB_SNAPSHOT_READING_H

#include "lib/snapshot/snapshot.h"

#include <benchctr/baseline.h>

/* As from bctr_read_all(). Those from n on are 0. */
struct totals {
	uint64_t *by_id;
	size_t n;
};

static inline uint64_t total_at(const struct totals *totals, size_t id)
{
	return id < totals->n ? totals->by_id[id] : 0;
}

/* The first id from `id` on whose two totals differ, or else now->n. */
size_t bctr_next_change(const struct totals *now, const struct totals *then,
			size_t id);

struct reading {
	struct totals now;
	struct totals origin; /* each delta is the growth since this */
	struct bctr_snapshot *rest; /* all else: times, events and shares */
	bool is_of_one_thread;
};

/* Sets `now` and `rest`. Free the reading after an error too. */
int bctr_reading_take(struct reading *reading,
		      const struct bctr_snapshot_options *options);
void bctr_reading_free(struct reading *reading);

/* Has callbacks label the cells that have counted, and adds the gauges. */
int bctr_reading_ask(struct reading *reading, enum asking asking);

/*
 * Adds a row for each counter that has a delta. With `known`, also for each of
 * which a reader who has those totals would learn something.
 */
int bctr_snapshot_add_changes(struct bctr_snapshot *snapshot,
			      const struct reading *reading,
			      const struct totals *known);

/* Makes a snapshot of it, and frees it. `filter` may be NULL. */
int bctr_reading_finish(struct reading *reading, const char *filter,
			struct bctr_snapshot **result);

/* Frees a running baseline, and gives its last reading, after asking. */
int bctr_baseline_end(struct bctr_baseline *baseline, struct reading *reading);

#endif

// SPDX-License-Identifier: MIT
/* Taking a snapshot of this process. */
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/descriptions.h"
#include "lib/core/fallback.h"
#include "lib/core/process.h"
#include "lib/core/registry.h"
#include "lib/core/view.h"
#include "lib/scope/heap.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/safepoint.h>
#include <stdlib.h>

void bctr_fill_row(struct bctr_counter *row, bctr_id id, uint64_t total)
{
	struct counter *counter = bctr_counter(id);

	*row = (struct bctr_counter){
		.size = sizeof(*row),
		.group = counter->group,
		.name = counter->name,
		.total = total,
		.delta = total,
		.static_count = load_relaxed(&counter->static_count),
		.id = id,
	};
}

static int take_totals(struct bctr_snapshot *snapshot, size_t slots)
{
	uint64_t *totals = malloc(slots * sizeof(*totals));
	struct view *view;

	if (!totals)
		return bctr_fail_memory("a snapshot's totals");
	view = bctr_view_enter();
	bctr_view_sum(view, totals, slots);
	bctr_view_leave(view);
	for (bctr_id id = 1; id < slots; id++)
		bctr_fill_row(&snapshot->counters.rows[id - 1], id, totals[id]);
	free(totals);
	return bctr_snapshot_take_events(snapshot);
}

/* Expects a row for every id, in order. */
static int add_fallback(struct bctr_snapshot *snapshot)
{
	struct bctr_snapshot *share = NULL;

	if (snapshot->by_thread) {
		share = bctr_snapshot_unattached_share(snapshot);
		if (!share)
			return -ENOMEM;
	}
	for (size_t i = 0; i < snapshot->counters.n; i++) {
		struct bctr_counter *row = &snapshot->counters.rows[i];
		struct bctr_counter part = *row;

		part.total = part.delta = bctr_fallback_read(row->id);
		if (!part.total)
			continue;
		row->total = row->delta += part.total;
		if (bctr_fallback_is_inexact(row->id))
			row->flags = part.flags = BCTR_COUNTER_INEXACT;
		part.static_count = 0;
		if (share && !bctr_table_append(&share->counters, &part))
			return -ENOMEM;
	}
	return 0;
}

int bctr_snapshot_stamp(struct bctr_snapshot *snapshot)
{
	struct bctr_snapshot_info *info = &snapshot->info;

	/* A copy, as the snapshot may outlive a fork. */
	info->process = bctr_snapshot_keep(snapshot, bctr_process.id);
	if (!info->process)
		return -ENOMEM;
	info->pid = bctr_process.pid;
	info->refused = load_relaxed(&bctr_refused_names);
	info->time_ms = clock_ns(CLOCK_REALTIME) / NS_PER_MS;
	info->elapsed_ns = clock_ns(CLOCK_MONOTONIC) - bctr_process.start_ns;
	info->interval_ns = info->elapsed_ns;
	snapshot->taken = true;
	snapshot->forks = bctr_process.forks;
	return 0;
}

static int take_counts(struct bctr_snapshot *snapshot,
		       const struct bctr_snapshot_options *options)
{
	size_t slots = bctr_slots_in_use();
	int err = bctr_table_reserve(&snapshot->counters, slots) ?:
			  bctr_snapshot_stamp(snapshot);

	if (err)
		return err;
	snapshot->by_thread = options->flags & BCTR_SNAPSHOT_THREADS;
	snapshot->counters.n = slots - 1;

	err = snapshot->by_thread ?
		      bctr_snapshot_take_by_thread(snapshot, slots) :
		      take_totals(snapshot, slots);
	if (!err && bctr_fallback_used(slots))
		err = add_fallback(snapshot);
	return err;
}

static struct slot own_slot(const void *totals, bctr_id id)
{
	const struct counter *counter = bctr_counter(id);

	return (struct slot){ counter->group, counter->name,
			      ((const uint64_t *)totals)[id],
			      read_slot(bctr_shared_keys(), id) };
}

static int add_scopes(struct bctr_snapshot *snapshot,
		      struct scope_records *records)
{
	void *rooms[MAX_SCOPE_ROOMS];
	size_t sizes[MAX_SCOPE_ROOMS];
	int n = bctr_heap_copy(rooms, sizes), err;

	if (n < 0)
		return n;
	records->rooms = rooms;
	records->sizes = sizes;
	records->n_rooms = n;
	err = bctr_snapshot_add_records(snapshot, records);
	while (n--)
		bctr_unmap(rooms[n], sizes[n]);
	return err;
}

/* Scopes come after callbacks, which label their cells too. */
static int finish_snapshot(struct bctr_snapshot *snapshot, enum asking asking,
			   uint64_t scope_serial)
{
	struct scope_records records = { .n_slots = snapshot->counters.n + 1,
					 .forks = bctr_process.forks,
					 .last_serial = scope_serial,
					 .slot = own_slot,
					 .has_deltas = true };
	uint64_t *totals =
		scope_serial ? calloc(records.n_slots, sizeof(*totals)) : NULL;
	int err;

	if (scope_serial && !totals)
		return bctr_fail_memory("a snapshot's scopes");
	for (bctr_id id = 1; totals && id < records.n_slots; id++)
		totals[id] = snapshot->counters.rows[id - 1].total;
	records.context = totals;
	err = bctr_snapshot_sum_columns(snapshot);
	if (!err && bctr_has_ranges)
		bctr_snapshot_fold_ranges(snapshot);
	err = err ?: bctr_snapshot_add_answers(snapshot, asking);
	if (!err && totals)
		err = add_scopes(snapshot, &records);
	free(totals);
	return err;
}

static int take_snapshot(struct bctr_snapshot *snapshot,
			 const struct bctr_snapshot_options *options,
			 enum asking asking)
{
	bool consistent = options->flags & BCTR_SNAPSHOT_CONSISTENT;
	uint64_t scope_serial = 0;
	int err;

	if (bctr_has_ranges && !(options->flags & BCTR_SNAPSHOT_NO_SCOPES)) {
		bool is_locked = bctr_heap_lock_to_read();

		scope_serial = bctr_root->scope_serial;
		if (is_locked)
			pthread_mutex_unlock(&bctr_scope_lock);
	}
	err = consistent ? bctr_world_stop(options->timeout_ns) : 0;
	if (err)
		return err;
	err = take_counts(snapshot, options);
	/* Before callbacks, which may need a stopped thread's lock. */
	if (consistent)
		bctr_world_resume();
	err = err ?: finish_snapshot(snapshot, asking, scope_serial);
	err = err   ?:
		      bctr_each_description(bctr_snapshot_put_description,
					    snapshot);
	return err ?: bctr_snapshot_filter(snapshot, options->filter);
}

bool bctr_snapshot_is_stale(const struct bctr_snapshot *snapshot)
{
	return snapshot->taken && snapshot->forks != bctr_process.forks;
}

int bctr_read_snapshot_options(struct bctr_snapshot_options *options,
			       const struct bctr_snapshot_options *given)
{
	const uint32_t known = BCTR_SNAPSHOT_THREADS | BCTR_SNAPSHOT_NO_GAUGES |
			       BCTR_SNAPSHOT_CONSISTENT |
			       BCTR_SNAPSHOT_NO_SCOPES;

	return bctr_read_sized(options, given, timeout_ns, "snapshot options") ?:
		       bctr_check_flags(options->flags, known,
					options->reserved, "snapshot options");
}

int bctr_snapshot_take_asking(const struct bctr_snapshot_options *options,
			      enum asking asking, struct bctr_snapshot **result)
{
	int cancel = forbid_cancel(), err;
	struct bctr_snapshot *snapshot;

	bctr_first_use();
	snapshot = bctr_snapshot_alloc();
	err = snapshot ? take_snapshot(snapshot, options, asking) : -ENOMEM;
	restore_cancel(cancel);
	return bctr_snapshot_finish(snapshot, err, result);
}

int bctr_snapshot_take(const struct bctr_snapshot_options *given,
		       struct bctr_snapshot **result)
{
	struct bctr_snapshot_options options;
	int err = bctr_read_snapshot_options(&options, given);

	if (err)
		return bctr_snapshot_finish(NULL, err, result);
	return bctr_snapshot_take_asking(
		&options,
		options.flags & BCTR_SNAPSHOT_NO_GAUGES ? ASK_NONE : ASK_HERE,
		result);
}

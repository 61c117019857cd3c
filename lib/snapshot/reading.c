// SPDX-License-Identifier: MIT
/* Taking a reading, of all threads or of the calling one. */
#include "lib/snapshot/reading.h"
#include "lib/base/error.h"
#include "lib/core/axes.h"
#include "lib/pmu/pmu.h"

#include <benchctr/safepoint.h>
#include <stdlib.h>
#include <string.h>

static int make_room_for_totals(struct totals *totals)
{
	size_t n = bctr_slots_in_use();

	totals->by_id = malloc(n * sizeof(*totals->by_id));
	totals->n = totals->by_id ? n : 0;
	return totals->n ? 0 : bctr_fail_memory("the totals");
}

static int read_this_thread(struct reading *reading)
{
	struct thread *thread = bctr_this_thread();
	struct event_sum sums[BCTR_MAX_EVENTS];
	uint64_t *totals = reading->now.by_id;
	size_t n_events = events_in_use();

	/* No one else writes there. */
	memcpy(totals, thread->base, reading->now.n * sizeof(*totals));
	if (bctr_has_ranges)
		for (bctr_id id = 1; id < reading->now.n; id++)
			if (totals[id] && loan_of(id))
				totals[loan_of(id)->sum] += totals[id];
	for_each_column_sum(sum, reading->now.n) {
		const struct column column = bctr_column_of(sum);

		for_each_in_column(id, column)
			totals[sum] += total_at(&reading->now, id);
	}
	if (!n_events)
		return 0;
	memset(sums, 0, n_events * sizeof(*sums));
	bctr_pmu_want_shares();
	bctr_pmu_read_thread(thread, sums, n_events);
	return bctr_snapshot_append_sums(reading->rest, sums, n_events);
}

static int fill_reading(struct reading *reading)
{
	int err = bctr_snapshot_stamp(reading->rest) ?:
			  make_room_for_totals(&reading->now);

	if (err)
		return err;
	if (reading->is_of_one_thread)
		return read_this_thread(reading);
	bctr_read_all(reading->now.by_id, reading->now.n);
	return events_in_use() ? bctr_snapshot_take_events(reading->rest) : 0;
}

static int read_plainly(struct reading *reading,
			const struct bctr_snapshot_options *options)
{
	bool consistent = options->flags & BCTR_SNAPSHOT_CONSISTENT;
	int err;

	reading->rest = bctr_snapshot_alloc();
	if (!reading->rest)
		return -ENOMEM;
	err = consistent ? bctr_world_stop(options->timeout_ns) : 0;
	if (err)
		return err;
	err = fill_reading(reading);
	if (consistent)
		bctr_world_resume();
	return err;
}

static void move_totals(struct totals *totals, struct table *table)
{
	for (size_t i = 0; i < table->n; i++)
		totals->by_id[table->rows[i].id] = table->rows[i].total;
	bctr_table_free(table);
	*table = (struct table){ 0 };
}

/* The totals come from the same pass as the shares, so that those add up. */
static int read_by_thread(struct reading *reading,
			  struct bctr_snapshot_options options)
{
	int err;

	options.filter = NULL;
	options.flags |= BCTR_SNAPSHOT_NO_SCOPES;
	err = bctr_snapshot_take(&options, &reading->rest) ?:
		      make_room_for_totals(&reading->now);
	if (err)
		return err;
	memset(reading->now.by_id, 0, reading->now.n * sizeof(uint64_t));
	move_totals(&reading->now, &reading->rest->counters);
	move_totals(&reading->now, &reading->rest->sums);
	bctr_table_truncate(&reading->rest->described, 0);
	bctr_snapshot_free(reading->rest->uncounted);
	reading->rest->uncounted = NULL;
	return 0;
}

int bctr_reading_take(struct reading *reading,
		      const struct bctr_snapshot_options *options)
{
	int cancel = forbid_cancel();
	int err = options->flags & BCTR_SNAPSHOT_THREADS ?
			  read_by_thread(reading, *options) :
			  read_plainly(reading, options);

	restore_cancel(cancel);
	return err;
}

void bctr_reading_free(struct reading *reading)
{
	free(reading->now.by_id);
	free(reading->origin.by_id);
	bctr_snapshot_free(reading->rest);
	*reading = (struct reading){ 0 };
}

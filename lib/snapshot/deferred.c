// SPDX-License-Identifier: MIT
/*
 * The snapshot of a reading. It starts with only the rows that have a delta,
 * which answer most lookups. All rows are made when something else is asked.
 */
#include "lib/base/error.h"
#include "lib/core/descriptions.h"
#include "lib/snapshot/reading.h"

#include <stdlib.h>

struct deferred_rows {
	struct reading reading; /* with no `rest` */
	struct table moved; /* stays, as its rows have been handed out */
	/* Guards the making of the rows. malloc and labels nest inside it. */
	pthread_mutex_t lock;
	atomic_bool is_done;
};

static int defer_rows(struct bctr_snapshot *snapshot, struct reading *reading)
{
	struct deferred_rows *deferred = calloc(1, sizeof(*deferred));

	if (!deferred)
		return bctr_fail_memory("a snapshot");
	pthread_mutex_init(&deferred->lock, NULL);
	deferred->moved = snapshot->counters;
	deferred->reading = *reading;
	snapshot->counters = (struct table){ 0 };
	bctr_table_truncate(&snapshot->sums, 0);
	snapshot->deferred = deferred;
	*reading = (struct reading){ 0 };
	return 0;
}

static int add_all_rows(struct bctr_snapshot *snapshot,
			const struct reading *reading)
{
	static const struct totals nothing;
	int err = bctr_snapshot_add_changes(snapshot, reading, &nothing) ?:
			  bctr_each_description(bctr_snapshot_put_description,
						snapshot);

	if (err) {
		bctr_table_truncate(&snapshot->counters, 0);
		bctr_table_truncate(&snapshot->sums, 0);
	}
	return err;
}

int bctr_reading_finish(struct reading *reading, const char *filter,
			struct bctr_snapshot **result)
{
	struct bctr_snapshot *snapshot = reading->rest;
	int err;

	reading->rest = NULL;
	/* A filter must see all of a group to tell whether it cuts that. */
	if (filter)
		err = add_all_rows(snapshot, reading) ?:
			      bctr_snapshot_filter(snapshot, filter);
	else
		err = bctr_snapshot_add_changes(snapshot, reading, NULL) ?:
			      defer_rows(snapshot, reading);
	bctr_reading_free(reading);
	return bctr_snapshot_finish(snapshot, err, result);
}

static bool lacks_rows(const struct bctr_snapshot *snapshot)
{
	/* Before the rows are read. Pairs with bctr_snapshot_complete(). */
	return snapshot && snapshot->deferred &&
	       !load_acquire(&snapshot->deferred->is_done);
}

int bctr_snapshot_complete(const struct bctr_snapshot *snapshot)
{
	struct deferred_rows *deferred;
	int err = 0;

	if (!lacks_rows(snapshot))
		return 0;
	deferred = snapshot->deferred;
	pthread_mutex_lock(&deferred->lock);
	if (!load_relaxed(&deferred->is_done))
		err = add_all_rows((struct bctr_snapshot *)snapshot,
				   &deferred->reading);
	if (!err) {
		bctr_reading_free(&deferred->reading);
		/* Publishes the rows. Pairs with lacks_rows(). */
		store_release(&deferred->is_done, true);
	}
	pthread_mutex_unlock(&deferred->lock);
	return err;
}

const struct table *bctr_snapshot_rows(const struct bctr_snapshot *snapshot)
{
	return bctr_snapshot_complete(snapshot) ? &snapshot->deferred->moved :
						  &snapshot->counters;
}

const struct bctr_counter *
bctr_snapshot_find_row(const struct bctr_snapshot *snapshot,
		       const struct bctr_counter *like)
{
	const struct bctr_counter *row = NULL;

	if (lacks_rows(snapshot))
		row = bctr_table_find(&snapshot->deferred->moved, like);
	return row ?: bctr_table_find(bctr_snapshot_rows(snapshot), like);
}

void bctr_deferred_rows_free(struct deferred_rows *deferred)
{
	if (!deferred)
		return;
	bctr_reading_free(&deferred->reading);
	bctr_table_free(&deferred->moved);
	free(deferred);
}

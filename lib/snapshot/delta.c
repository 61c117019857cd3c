// SPDX-License-Identifier: MIT
/* Arithmetic between snapshots. Only deltas and the interval ever change. */
#include "lib/base/error.h"
#include "lib/snapshot/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum operation {
	SUBTRACT_TOTALS,
	ADD_DELTAS
};

static void combine_events(struct bctr_snapshot *snapshot,
			   const struct bctr_snapshot *earlier,
			   enum operation operation)
{
	for (size_t i = 0; i < snapshot->n_events; i++) {
		struct bctr_event *event = &snapshot->events[i];
		const struct bctr_event *old =
			bctr_snapshot_find_event(earlier, event->name);

		if (!old || old->status == BCTR_EVENT_UNAVAILABLE ||
		    event->status == BCTR_EVENT_UNAVAILABLE)
			continue;
		if (operation == ADD_DELTAS)
			event->delta += old->delta;
		else
			event->delta -= min_size(old->total, event->delta);
	}
}

/* Counters that were added as data have the id 0, and come last. */
static int by_counter_id(const void *left, const void *right)
{
	bctr_id a = ((const struct bctr_counter *)left)->id - 1;
	bctr_id b = ((const struct bctr_counter *)right)->id - 1;

	return (a > b) - (a < b);
}

static struct bctr_counter *match_row(const struct table *table,
				      const struct bctr_counter *old,
				      size_t position)
{
	/* A cell's label is a stand-in until its callback may be called. */
	if (old->label && old->id && table->n && table->rows[0].id)
		return bsearch(old, table->rows, table->n, sizeof(*old),
			       by_counter_id);
	return bctr_table_match(table, old, position);
}

static void combine_rows(struct table *table, const struct table *earlier,
			 enum operation operation)
{
	for (size_t i = 0; i < earlier->n; i++) {
		const struct bctr_counter *old = &earlier->rows[i];
		struct bctr_counter *row = match_row(table, old, i);

		if (row)
			row->delta += operation == ADD_DELTAS ? old->delta :
								-old->total;
	}
}

static void combine_counts(struct bctr_snapshot *snapshot,
			   const struct bctr_snapshot *earlier,
			   enum operation operation)
{
	combine_rows(&snapshot->counters, &earlier->counters, operation);
	combine_rows(&snapshot->sums, &earlier->sums, operation);
	combine_rows(&snapshot->left_out, &earlier->left_out, operation);
	combine_events(snapshot, earlier, operation);
}

static int by_identity(const void *left, const void *right)
{
	const struct bctr_snapshot *a = *(struct bctr_snapshot *const *)left;
	const struct bctr_snapshot *b = *(struct bctr_snapshot *const *)right;

	if (a->serial != b->serial)
		return a->serial < b->serial ? -1 : 1;
	if (a->thread.tid != b->thread.tid)
		return a->thread.tid < b->thread.tid ? -1 : 1;
	return a->thread.tid ? 0 : strcmp(a->thread.name, b->thread.name);
}

static int by_scope(const void *left, const void *right)
{
	const struct bctr_scope_info *a =
		&(*(struct bctr_snapshot *const *)left)->scope;
	const struct bctr_scope_info *b =
		&(*(struct bctr_snapshot *const *)right)->scope;

	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return strcmp(a->group, b->group);
}

/* Rows can shrink here: by a type profile's reset, or as they are estimates. */
static void subtract_scope(struct bctr_snapshot *share,
			   const struct bctr_snapshot *earlier)
{
	for (size_t i = 0; i < earlier->counters.n; i++) {
		struct bctr_counter old = earlier->counters.rows[i], *row;

		old.label = share->scope.id ? old.label : NULL;
		row = bctr_table_match(&share->counters, &old, i);
		if (row)
			row->delta -= min_size(old.total, row->delta);
	}
}

static int subtract_scopes(struct bctr_snapshot *snapshot,
			   const struct bctr_snapshot *earlier)
{
	const size_t size = sizeof(struct bctr_snapshot *),
		     n = snapshot->n_scopes;
	struct bctr_snapshot **sorted = n ? calloc(n, size) : NULL, **match;

	if (!sorted)
		return n ? bctr_fail_memory("matching scopes") : 0;
	qsort(memcpy(sorted, snapshot->scopes, n * size), n, size, by_scope);
	for (size_t i = 0; i < earlier->n_scopes; i++) {
		const struct bctr_snapshot others = {
			.scope.group = earlier->scopes[i]->scope.group
		};
		const struct bctr_snapshot *others_key = &others;

		match = bsearch(&earlier->scopes[i], sorted, n, size, by_scope) ?:
				bsearch(&others_key, sorted, n, size, by_scope);
		if (match)
			subtract_scope(*match, earlier->scopes[i]);
	}
	free(sorted);
	return 0;
}

static int combine(struct bctr_snapshot *snapshot,
		   const struct bctr_snapshot *earlier,
		   enum operation operation)
{
	static const struct bctr_snapshot pool = { .thread.name =
							   POOL_SHARE_NAME };
	const struct bctr_snapshot *pool_key = &pool;
	const size_t size = sizeof(struct bctr_snapshot *);
	const size_t n = snapshot->n_shares;
	struct bctr_snapshot **sorted, **match;

	combine_counts(snapshot, earlier, operation);
	if (!n)
		return 0;
	sorted = calloc(n, size);
	if (!sorted)
		return bctr_fail_memory("matching threads");
	qsort(memcpy(sorted, snapshot->shares, n * size), n, size, by_identity);
	for (size_t i = 0; i < earlier->n_shares; i++) {
		/* A thread that is no longer listed has moved into the pool. */
		match = bsearch(&earlier->shares[i], sorted, n, size, by_identity) ?:
				bsearch(&pool_key, sorted, n, size,
					by_identity);
		if (match)
			combine_counts(*match, earlier->shares[i], operation);
	}
	free(sorted);
	return 0;
}

static void set_delta_interval(struct bctr_snapshot *snapshot,
			       uint64_t interval_ns)
{
	snapshot->info.interval_ns = interval_ns;
	for (size_t i = 0; i < snapshot->n_shares; i++)
		snapshot->shares[i]->info.interval_ns = interval_ns;
	for (size_t i = 0; i < snapshot->n_scopes; i++)
		snapshot->scopes[i]->info.interval_ns = interval_ns;
}

static void reset_rows(struct table *table, bool to_totals)
{
	for (size_t i = 0; i < table->n; i++)
		table->rows[i].delta = to_totals ? table->rows[i].total : 0;
}

static void reset_deltas(struct bctr_snapshot *snapshot, bool to_totals)
{
	snapshot->info.interval_ns = to_totals ? snapshot->info.elapsed_ns : 0;
	reset_rows(&snapshot->counters, to_totals);
	reset_rows(&snapshot->sums, to_totals);
	reset_rows(&snapshot->left_out, to_totals);
	for (size_t i = 0; i < snapshot->n_events; i++)
		snapshot->events[i].delta =
			to_totals ? snapshot->events[i].total : 0;
	for (size_t i = 0; i < snapshot->n_shares; i++)
		reset_deltas(snapshot->shares[i], to_totals);
	for (size_t i = 0; i < snapshot->n_scopes; i++)
		reset_deltas(snapshot->scopes[i], to_totals);
}

void bctr_snapshot_zero_deltas(struct bctr_snapshot *snapshot)
{
	reset_deltas(snapshot, false);
}

int bctr_snapshot_add_deltas(struct bctr_snapshot *snapshot,
			     const struct bctr_snapshot *earlier)
{
	set_delta_interval(snapshot, snapshot->info.interval_ns +
					     earlier->info.interval_ns);
	return combine(snapshot, earlier, ADD_DELTAS);
}

int bctr_snapshot_subtract(struct bctr_snapshot *snapshot,
			   const struct bctr_snapshot *earlier)
{
	if (!snapshot || !earlier)
		return bctr_fail_null("a snapshot");
	if (bctr_snapshot_complete(snapshot) || bctr_snapshot_complete(earlier))
		return -ENOMEM;
	if (snapshot->taken && earlier->taken &&
	    snapshot->forks > earlier->forks) {
		reset_deltas(snapshot, true);
		return 0;
	}
	if (snapshot->info.elapsed_ns < earlier->info.elapsed_ns)
		return bctr_fail(
			EINVAL,
			"the snapshot to subtract is the later of the two");
	if (snapshot->by_thread && !earlier->by_thread)
		return bctr_fail(
			EINVAL,
			"the earlier snapshot lacks the view by thread");
	reset_deltas(snapshot, true);
	set_delta_interval(snapshot, snapshot->info.elapsed_ns -
					     earlier->info.elapsed_ns);
	return combine(snapshot, earlier, SUBTRACT_TOTALS) ?:
		       subtract_scopes(snapshot, earlier);
}

// SPDX-License-Identifier: MIT
/*
 * The view by thread. Each slot is read once, for its thread and the total
 * alike, so the shares add up exactly. A read section may not call malloc, so
 * it fills arrays sized beforehand, and runs again if they were too short.
 */
#include "lib/base/error.h"
#include "lib/base/utf8.h"
#include "lib/core/scan.h"
#include "lib/pmu/pmu.h"
#include "lib/snapshot/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SERIAL_SIZE 24

struct cell {
	bctr_id id;
	uint64_t count;
};

struct seen_thread {
	uint64_t serial; /* 0 for the pool */
	pid_t tid;
	bool exiting;
	char name[THREAD_NAME_SIZE + SERIAL_SIZE];
	size_t first_cell, n_cells;
	struct event_sum *sums; /* one for each event */
};

/* Each n counts on past the room, and so tells how much was needed. */
struct survey {
	struct seen_thread *threads;
	struct cell *cells;
	struct event_sum *sums;
	int pagemap;
	size_t n_events;
	size_t n_threads, thread_room;
	size_t n_cells, cell_room;
};

/* Returns where its events go, or NULL if there was no room for it. */
static struct event_sum *survey_slots(struct survey *survey,
				      struct seen_thread *seen,
				      const uint64_t *base, size_t slots)
{
	struct scan scan;

	seen->first_cell = survey->n_cells;
	bctr_scan_start(&scan, survey->pagemap, base, 1, slots);
	for (uint64_t count; (count = bctr_scan_count(&scan));)
		if (survey->n_cells++ < survey->cell_room)
			survey->cells[survey->n_cells - 1] =
				(struct cell){ scan.id, count };
	seen->n_cells = survey->n_cells - seen->first_cell;
	if (survey->n_threads++ >= survey->thread_room)
		return NULL;
	seen->sums = survey->sums + (survey->n_threads - 1) * survey->n_events;
	survey->threads[survey->n_threads - 1] = *seen;
	return seen->sums;
}

static void survey_view(struct survey *survey, size_t slots)
{
	struct view *view = bctr_view_enter();
	struct seen_thread pool = { .name = POOL_SHARE_NAME };

	survey->n_threads = survey->n_cells = 0;
	survey->pagemap = bctr_pagemap_open(slots);
	if (view->generation && survey_slots(survey, &pool, view->pool,
					     min_size(slots, view->pool_slots)))
		bctr_pmu_read_pool(view, pool.sums, survey->n_events);
	for_each_thread(thread) {
		struct seen_thread seen = { 0 };

		if (!view_counts(view, thread))
			continue;
		seen.serial = thread->serial;
		seen.tid = thread->tid;
		/* Before the name. Pairs with bctr_record_end(). */
		seen.exiting = load_acquire(&thread->exiting);
		if (seen.exiting || thread->is_hosts)
			memcpy(seen.name, thread->last_name, THREAD_NAME_SIZE);
		if (survey_slots(survey, &seen, thread->base, slots))
			bctr_pmu_read_thread(thread, seen.sums,
					     survey->n_events);
	}
	bctr_pagemap_close(survey->pagemap);
	bctr_view_leave(view);
}

static void free_survey(struct survey *survey)
{
	free(survey->threads);
	free(survey->cells);
	free(survey->sums);
}

static int run_survey(struct survey *survey, size_t slots)
{
	survey->n_threads = bctr_threads_attached();
	survey->n_cells = slots;
	do {
		free_survey(survey);
		survey->thread_room = 2 * survey->n_threads + 8;
		survey->cell_room = 2 * survey->n_cells + 1024;
		survey->threads =
			calloc(survey->thread_room, sizeof(*survey->threads));
		survey->cells =
			calloc(survey->cell_room, sizeof(*survey->cells));
		survey->sums =
			calloc(survey->thread_room * survey->n_events + 1,
			       sizeof(*survey->sums));
		if (!survey->threads || !survey->cells || !survey->sums)
			return bctr_fail_memory("the view by thread");
		survey_view(survey, slots);
	} while (survey->n_threads > survey->thread_room ||
		 survey->n_cells > survey->cell_room);
	return 0;
}

static int add_share(struct bctr_snapshot *snapshot, struct seen_thread *seen,
		     const struct survey *survey)
{
	const struct cell *cells = survey->cells + seen->first_cell;
	struct bctr_thread_info info = { .name = seen->name, .tid = seen->tid };
	struct bctr_snapshot *share;

	/* One that first counted after its destructors was never marked. */
	if (seen->exiting || (seen->tid && bctr_thread_is_gone(seen->tid)))
		info.flags = BCTR_THREAD_INFO_EXITED;
	else if (seen->tid)
		bctr_read_thread_name(0, seen->tid, seen->name);
	/*
	 * A host's blocks have no tid, and readers of dumps must tell them
	 * apart.
	 */
	if (seen->serial && !seen->tid)
		snprintf(seen->name + strlen(seen->name), SERIAL_SIZE,
			 " #%" PRIu64, seen->serial);
	make_printable(seen->name);
	share = bctr_snapshot_new_share(snapshot, &info);
	if (!share || bctr_table_reserve(&share->counters, seen->n_cells))
		return -ENOMEM;
	share->serial = seen->serial;
	share->counters.n = seen->n_cells;
	for (size_t i = 0; i < seen->n_cells; i++) {
		struct bctr_counter *sum =
			&snapshot->counters.rows[cells[i].id - 1];
		struct bctr_counter *row = &share->counters.rows[i];

		bctr_fill_row(row, cells[i].id, cells[i].count);
		row->static_count = 0;
		sum->total = sum->delta += cells[i].count;
	}
	return bctr_snapshot_append_sums(share, seen->sums, survey->n_events);
}

static int by_serial(const void *left, const void *right)
{
	const struct seen_thread *a = left, *b = right;

	return (a->serial > b->serial) - (a->serial < b->serial);
}

struct bctr_snapshot *
bctr_snapshot_unattached_share(struct bctr_snapshot *snapshot)
{
	const struct bctr_thread_info info = { .name = FALLBACK_SHARE_NAME };
	size_t n = snapshot->n_shares;
	struct bctr_snapshot *last = n ? snapshot->shares[n - 1] : NULL;

	if (last && !last->thread.tid && !strcmp(last->thread.name, info.name))
		return last;
	return bctr_snapshot_new_share(snapshot, &info);
}

static int add_events(struct bctr_snapshot *snapshot, struct event_sum *totals,
		      const struct event_sum *shares, size_t n)
{
	struct bctr_snapshot *share = bctr_snapshot_unattached_share(snapshot);
	struct event_sum rest[BCTR_MAX_EVENTS];

	if (!share)
		return -ENOMEM;
	bctr_pmu_reconcile(totals, shares, rest, n);
	return bctr_snapshot_append_sums(share, rest, n) ?:
		       bctr_snapshot_append_sums(snapshot, totals, n);
}

int bctr_snapshot_take_by_thread(struct bctr_snapshot *snapshot, size_t slots)
{
	struct event_sum totals[BCTR_MAX_EVENTS] = { 0 };
	struct event_sum sums[BCTR_MAX_EVENTS] = { 0 };
	struct survey survey = { .n_events = events_in_use() };
	int err;

	bctr_pmu_want_shares();
	bctr_pmu_read_totals(totals, survey.n_events);
	err = run_survey(&survey, slots);
	for (bctr_id id = 1; id < slots; id++)
		bctr_fill_row(&snapshot->counters.rows[id - 1], id, 0);
	if (!err)
		qsort(survey.threads, survey.n_threads, sizeof(*survey.threads),
		      by_serial);
	for (size_t i = 0; !err && i < survey.n_threads; i++) {
		err = add_share(snapshot, &survey.threads[i], &survey);
		for (size_t event = 0; event < survey.n_events; event++)
			bctr_event_sum_add(&sums[event],
					   &survey.threads[i].sums[event]);
	}
	free_survey(&survey);
	if (err || !survey.n_events)
		return err;
	return add_events(snapshot, totals, sums, survey.n_events);
}

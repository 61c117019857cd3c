// SPDX-License-Identifier: MIT
/* Sums of events: the pool of ended threads' shares, and what a sum means. */
#include "lib/pmu/pmu.h"

#include <string.h>

/* One for each of the two views, by the parity of its generation. */
static struct event_sum event_pools[2][BCTR_MAX_EVENTS];

void bctr_event_sum_add(struct event_sum *sum, const struct event_sum *more)
{
	sum->count += more->count;
	sum->enabled_ns += more->enabled_ns;
	sum->unseen_ns += more->unseen_ns;
	sum->error = sum->error ?: more->error;
	sum->counted |= more->counted;
	sum->scaled |= more->scaled;
	sum->missed_cores |= more->missed_cores;
}

void bctr_pmu_read_pool(const struct view *view, struct event_sum *sums,
			size_t n)
{
	for (size_t i = 0; i < n; i++)
		bctr_event_sum_add(&sums[i],
				   &event_pools[view->generation % 2][i]);
}

void bctr_pmu_fold(struct thread *dead, uint64_t generation)
{
	struct event_sum *pool = event_pools[generation % 2];
	size_t n = events_in_use();

	memcpy(pool, event_pools[(generation - 1) % 2], n * sizeof(*pool));
	for (; n && dead; dead = dead->link)
		bctr_pmu_read_thread(dead, pool, n);
}

void bctr_pmu_empty_pool(void)
{
	for (size_t i = 0; i < events_in_use(); i++)
		event_pools[0][i] = event_pools[1][i] = (struct event_sum){ 0 };
}

/* Why some of it is missing, if any is. */
static const char *shortfall(const struct event_sum *sum)
{
	if (sum->error)
		return bctr_thread_failure(sum->error);
	if (sum->missed_cores)
		return WHY_HYBRID;
	/* A thread that ran for a moment is within the error of an estimate. */
	if (sum->unseen_ns > sum->enabled_ns / 100)
		return WHY_NEVER_RAN;
	return NULL;
}

void bctr_pmu_describe(size_t index, const struct event_sum *sum,
		       struct bctr_event *row)
{
	const struct event *event = &bctr_event_set.events[index];
	const char *missing = shortfall(sum);

	*row = (struct bctr_event){ .size = sizeof(*row),
				    .name = event->name,
				    .why = event->why[0] ? event->why : NULL };
	if (event->error || !sum->counted) {
		row->status = BCTR_EVENT_UNAVAILABLE;
		if (!event->error)
			row->why = missing ?:
					     "it was not counted on this thread";
		return;
	}
	row->total = row->delta = sum->count;
	if (missing || sum->scaled) {
		row->status = missing ? BCTR_EVENT_PARTIAL : BCTR_EVENT_SCALED;
		row->why = missing ?: WHY_SCALED;
	}
}

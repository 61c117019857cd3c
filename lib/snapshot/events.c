// SPDX-License-Identifier: MIT
/* A snapshot's events. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/name.h"
#include "lib/pmu/pmu.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/counter.h>
#include <string.h>

/* Events are searched one by one. This is ample for many merged processes. */
#define MAX_ADDED_EVENTS 1024

int bctr_snapshot_append_event(struct bctr_snapshot *snapshot,
			       const struct bctr_event *event)
{
	struct bctr_event *events = bctr_grow(
		snapshot->events, snapshot->n_events, sizeof(*events));
	struct bctr_event copy = *event;

	if (events)
		snapshot->events = events;
	copy.name = bctr_snapshot_keep(snapshot, event->name);
	copy.why = event->why ? bctr_snapshot_keep(snapshot, event->why) : NULL;
	if (!events || !copy.name || (event->why && !copy.why))
		return bctr_fail_memory("a snapshot's events");
	events[snapshot->n_events++] = copy;
	return 0;
}

int bctr_snapshot_append_sums(struct bctr_snapshot *snapshot,
			      const struct event_sum *sums, size_t n)
{
	int err = 0;

	for (size_t i = 0; !err && i < n; i++) {
		struct bctr_event event;

		bctr_pmu_describe(i, &sums[i], &event);
		err = bctr_snapshot_append_event(snapshot, &event);
	}
	return err;
}

/* Attached threads may have counted what the totals have missed. */
static void mend_from_shares(struct event_sum *sums, size_t n)
{
	struct event_sum shares[BCTR_MAX_EVENTS] = { 0 }, rest[BCTR_MAX_EVENTS];
	struct view *view = bctr_view_enter();

	bctr_pmu_read_pool(view, shares, n);
	for_each_thread(thread)
		if (view_counts(view, thread))
			bctr_pmu_read_thread(thread, shares, n);
	bctr_view_leave(view);
	bctr_pmu_reconcile(sums, shares, rest, n);
}

int bctr_snapshot_take_events(struct bctr_snapshot *snapshot)
{
	struct event_sum sums[BCTR_MAX_EVENTS] = { 0 };
	size_t n = events_in_use();
	bool is_short = false;

	bctr_pmu_read_totals(sums, n);
	for (size_t i = 0; i < n; i++)
		is_short |= sums[i].error != 0;
	if (is_short)
		mend_from_shares(sums, n);
	return bctr_snapshot_append_sums(snapshot, sums, n);
}

const struct bctr_event *
bctr_snapshot_event(const struct bctr_snapshot *snapshot, size_t index)
{
	return snapshot && index < snapshot->n_events ?
		       &snapshot->events[index] :
		       NULL;
}

const struct bctr_event *
bctr_snapshot_find_event(const struct bctr_snapshot *snapshot, const char *name)
{
	for (size_t i = 0; snapshot && name && i < snapshot->n_events; i++)
		if (!strcmp(snapshot->events[i].name, name))
			return &snapshot->events[i];
	return NULL;
}

int bctr_snapshot_add_event(struct bctr_snapshot *snapshot,
			    const struct bctr_event *given)
{
	struct bctr_event event;
	int err;

	if (!snapshot)
		return bctr_fail_null("the snapshot");
	err = bctr_read_sized(&event, given, reserved, "event");
	err = err ?: bctr_check_flags(0, 0, event.reserved, "event");
	err = err   ?:
		      bctr_check_name(event.name, BCTR_MAX_NAME,
				      "the event's name");
	if (!err && event.why)
		err = bctr_check_name(event.why, BCTR_MAX_NAME,
				      "the event's why");
	if (err)
		return err;
	if ((unsigned int)event.status > BCTR_EVENT_UNAVAILABLE)
		return bctr_fail(EINVAL, "%d is not an event's status",
				 (int)event.status);
	if (snapshot->n_events >= MAX_ADDED_EVENTS)
		return bctr_fail(E2BIG, "a snapshot holds at most %d events",
				 MAX_ADDED_EVENTS);
	if (bctr_snapshot_find_event(snapshot, event.name))
		return bctr_fail(EEXIST,
				 "the snapshot has the event \"%.60s\" already",
				 event.name);
	return bctr_snapshot_append_event(snapshot, &event);
}

// SPDX-License-Identifier: MIT
/* Events never fail a snapshot. What they miss shows in their status. */
#include "tests/torture/faults/scenario.h"

#include <errno.h>
#include <string.h>

#define EVENTS "{task-clock,page-faults}"

static bool is_whole(const struct bctr_event *event)
{
	CHECK(event && (event->status == BCTR_EVENT_OK || event->why));
	return event->status == BCTR_EVENT_OK;
}

/* An event that this machine lacks is an error even without a fault. */
static int add_events(void)
{
	int err = bctr_events_add(EVENTS);

	return err == -ENODEV || err == -EACCES ? 0 : err;
}

static void *attach(void *unused)
{
	TRY(bctr_thread_attach());
	return NULL;
}

static void check_events(void)
{
	const struct bctr_snapshot *share;
	struct bctr_snapshot *snapshot;
	uint64_t left;

	TRY(bctr_snapshot_take(OPTIONS(bctr_snapshot_options,
				       .flags = BCTR_SNAPSHOT_THREADS),
			       &snapshot));
	left = bctr_snapshot_event(snapshot, 0)->total;
	CHECK(!is_whole(bctr_snapshot_event(snapshot, 0)) || left);
	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++) {
		const struct bctr_event *event = bctr_snapshot_event(share, 0);

		CHECK(!is_whole(event) || event->total ||
		      !bctr_snapshot_get_thread_info(share)->tid);
		left -= event->total;
	}
	CHECK(!left);
	bctr_snapshot_free(snapshot);
}

void scenario_events(void)
{
	/* Those that are unavailable stay in the set, with their reason. */
	if (FAILED(add_events())) {
		CHECK(!add_events());
		/* What opened at the first try has a total and two shares. */
		expect_descriptors(3);
	}
	on_thread(attach, NULL);
	check_events();
	CHECK(!bctr_thread_attach());
}

static int stop_listing(const struct bctr_event_description *event, void *arg)
{
	note("%s\n", event->name);
	return 1;
}

static int measure(const char *list)
{
	struct bctr_region *region;
	int err = bctr_region_new(list, &region);

	if (err)
		return err;
	err = bctr_region_begin(region) ?: bctr_region_end(region);
	if (!err && is_whole(bctr_region_event(region, 0)))
		CHECK(bctr_region_event(region, 0)->delta);
	bctr_region_free(region);
	return err;
}

void scenario_regions(void)
{
	TRY(bctr_events_list(stop_listing, NULL));
	TRY(measure(EVENTS));
	TRY(measure("instructions"));
}

// SPDX-License-Identifier: MIT
/* Snapshots, baselines, gauges and events. */
#include "tests/torture/soak/soak.h"

#include <stdio.h>

#define EVENT "task-clock"

static bool have_events;

void events_set_up(void)
{
	struct bctr_region *region;
	const struct bctr_event *event;

	must(bctr_region_new(EVENT, &region));
	event = bctr_region_event(region, 0);
	have_events = event->status != BCTR_EVENT_UNAVAILABLE;
	if (!have_events)
		fprintf(stderr, "SKIP events: %s\n", event->why);
	check(have_events || !getenv("BENCHCTR_TEST_ALL"));
	bctr_region_free(region);
}

static void check_shares(const struct bctr_snapshot *snapshot)
{
	uint64_t left = bctr_snapshot_find(snapshot, "soak", "plain")->total;
	const struct bctr_snapshot *share;

	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++) {
		const struct bctr_counter *row =
			bctr_snapshot_find(share, "soak", "plain");

		left -= row ? row->total : 0;
	}
	check(left == 0);
}

void snapshots(void)
{
	static uint64_t event_total;
	bool by_thread = !below(4);
	/* The first time, threads are already coming and going. */
	int err = bctr_events_add(EVENT);
	struct bctr_snapshot *snapshot =
		take_snapshot(by_thread ? BCTR_SNAPSHOT_THREADS : 0);
	const struct bctr_event *event =
		bctr_snapshot_find_event(snapshot, EVENT);

	check(!have_events || !err || err == -EMFILE);
	if (by_thread)
		check_shares(snapshot);
	if (have_events && !err) {
		check(event->status != BCTR_EVENT_UNAVAILABLE);
		check(event->total >= event_total);
		event_total = event->total;
	}
	bctr_snapshot_free(snapshot);
}

void baselines(void)
{
	bctr_id own = counter("baseline");
	struct bctr_baseline *baseline;
	struct bctr_snapshot *snapshot;

	must(bctr_baseline_new(NULL, &baseline));
	count(own, 1);
	must(bctr_baseline_pause(baseline));
	count(own, 10);
	must(bctr_baseline_resume(baseline));
	count(own, 100);
	must(bctr_baseline_snapshot(baseline, &snapshot));
	check(bctr_snapshot_find(snapshot, "soak", "baseline")->delta == 101);
	bctr_snapshot_free(snapshot);
	bctr_baseline_free(baseline);
}

static int64_t sample(void *level)
{
	happened("a gauge's sample");
	/* A child's last dump samples it too, and the books are the parent's.
	 */
	if (!is_child)
		read_one(counter("plain"));
	check(*(int64_t *)level == 42);
	return 42;
}

void gauges(void)
{
	int64_t *level = malloc(sizeof(*level));

	check(level);
	*level = 42;
	must(bctr_gauge_register("soak", "level", sample, level));
	usleep(below(10000));
	must(bctr_gauge_unregister("soak", "level"));
	*level = 0;
	free(level);
}

void regions(void)
{
	const struct bctr_event *event;
	struct bctr_region *region;

	must(bctr_region_new(EVENT ",page-faults", &region));
	must(bctr_region_begin(region));
	read_everything();
	must(bctr_region_end(region));
	event = bctr_region_event(region, 0);
	/*
	 * Threads may have all the descriptors that the library allows itself.
	 */
	if (event->status == BCTR_EVENT_UNAVAILABLE)
		check(!have_events || strstr(event->why, "descriptor"));
	else
		check(event->delta > 0);
	bctr_region_free(region);
}

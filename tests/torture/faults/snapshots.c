// SPDX-License-Identifier: MIT
/* Snapshots, baselines and formats. */
#include "tests/torture/faults/scenario.h"

#define BY_THREAD OPTIONS(bctr_snapshot_options, .flags = BCTR_SNAPSHOT_THREADS)

static bctr_id copied, debug;

static int64_t heap_size(void *arg)
{
	return 4096;
}

/* As a stub does on a thread that has not attached. */
static void *count_in_fallback(void *unused)
{
	bctr_add_at(bctr_load_base_(), debug, 7);
	return NULL;
}

static void start_counting(void)
{
	CHECK(!bctr_register("gc", "copied", &copied));
	CHECK(!bctr_register("gc", "debug", &debug));
	bctr_add(copied, 100);
}

static void note_and_free(struct bctr_snapshot *snapshot)
{
	note_snapshot(snapshot);
	bctr_snapshot_free(snapshot);
}

static int find(const struct bctr_snapshot *snapshot)
{
	CHECK(bctr_snapshot_find(snapshot, "gc", "copied")->total == 120);
	return 0;
}

void scenario_snapshots(void)
{
	struct bctr_snapshot *earlier, *later, *copy;

	start_counting();
	on_thread(count_in_fallback, NULL);
	TRY(bctr_gauge_register("gc", "heap", heap_size, NULL));
	TRY(bctr_snapshot_take(BY_THREAD, &earlier));
	bctr_add(copied, 20);
	TRY(bctr_snapshot_take(BY_THREAD, &later));
	TRY(bctr_snapshot_subtract(later, earlier));
	TRY(find(later));
	TRY(bctr_snapshot_copy(later, &copy));
	TRY(bctr_snapshot_filter(copy, "gc/*,-*/debug"));
	TRY(bctr_gauge_unregister("gc", "heap"));
	note_and_free(earlier);
	note_and_free(later);
	note_and_free(copy);
}

static const char *name_cell(uint64_t key, char *buf, size_t cap, void *arg)
{
	return "named";
}

static void use_baseline(struct bctr_baseline *baseline)
{
	struct bctr_snapshot *snapshot, *copy;

	bctr_add(copied, 1);
	TRY(bctr_baseline_reset(baseline));
	bctr_add(copied, 2);
	TRY(bctr_baseline_pause(baseline));
	bctr_add(copied, 4);
	TRY(bctr_baseline_resume(baseline));
	bctr_add(copied, 8);
	TRY(bctr_baseline_snapshot(baseline, &snapshot));
	TRY(bctr_snapshot_copy(snapshot, &copy));
	note_and_free(copy);
	bctr_snapshot_free(snapshot);
	bctr_baseline_free(baseline);
}

void scenario_baselines(void)
{
	struct bctr_baseline *baseline;
	struct bctr_family cells;

	start_counting();
	CHECK(!bctr_describe("gc", "copied", "words", NULL));
	CHECK(!bctr_family_register(
		"gc", "cells", 2,
		OPTIONS(bctr_family_options, .label = name_cell), &cells));
	bctr_family_add(&cells, 1, 1);
	TRY(bctr_thread_baseline_new(NULL, &baseline));
	use_baseline(baseline);
	TRY(bctr_baseline_new(NULL, &baseline));
	use_baseline(baseline);
	TRY(bctr_baseline_new(BY_THREAD, &baseline));
	use_baseline(baseline);
	CHECK(!bctr_label_release(name_cell, NULL));
}

static void add_rows(struct bctr_snapshot *snapshot)
{
	TRY(bctr_snapshot_add_counter(snapshot,
				      OPTIONS(bctr_counter, .group = "gc",
					      .name = "copied", .total = 9)));
	TRY(bctr_snapshot_add_counter(
		snapshot, OPTIONS(bctr_counter, .group = "vm", .name = "ops",
				  .label = "add", .total = 5)));
	TRY(bctr_snapshot_add_event(
		snapshot, OPTIONS(bctr_event, .name = "cycles", .why = "turns",
				  .total = 3, .status = BCTR_EVENT_SCALED)));
}

/* From data, so that the text has no time of day in it. */
void scenario_formats(void)
{
	struct bctr_snapshot *built, *share, *copy;

	TRY(bctr_snapshot_new(OPTIONS(bctr_snapshot_info, .window = "w",
				      .process = "p"),
			      &built));
	add_rows(built);
	TRY(bctr_snapshot_add_gauge(built,
				    OPTIONS(bctr_gauge, .group = "gc",
					    .name = "heap", .value = 1)));
	TRY(bctr_snapshot_add_thread(
		built, OPTIONS(bctr_thread_info, .name = "main", .tid = 1),
		&share));
	add_rows(share);
	TRY(bctr_snapshot_copy(built, &copy));
	for (int format = BCTR_FORMAT_TEXT; format <= BCTR_FORMAT_GRAAL;
	     format++) {
		TRY(bctr_snapshot_write(copy, fresh_stream(),
					OPTIONS(bctr_write_options,
						.format = format)));
		note("%s", stream_text());
	}
	bctr_snapshot_free(copy);
	bctr_snapshot_free(built);
}

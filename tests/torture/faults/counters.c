// SPDX-License-Identifier: MIT
/* Start-up, the registry, threads, cells, safepoints and stubs. */
#include "tests/torture/faults/scenario.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* More than it takes to bring on a fold. */
#define SHORT_THREADS 70

static bctr_id id;

static void note_totals(void)
{
	struct bctr_snapshot *snapshot;

	TRY(bctr_snapshot_take(NULL, &snapshot));
	note_snapshot(snapshot);
	bctr_snapshot_free(snapshot);
}

static void *count_unseen(void *unused)
{
	TRY(bctr_thread_attach_with(
		OPTIONS(bctr_thread_options, .flags = BCTR_THREAD_EXCLUDED)));
	bctr_inc(id);
	return NULL;
}

void scenario_init(void)
{
	TRY(bctr_init(OPTIONS(bctr_options, .groups_off = "off,quiet")));
	TRY(bctr_register("quiet", "a", &id));
	CHECK(id == 0);
	TRY(bctr_register("loud", "a", &id));
	on_thread(count_unseen, NULL);
	CHECK(bctr_read(id) == 0);
}

static int count_by_name(void)
{
	BCTR_COUNT("by", "name", 1);
	return 0;
}

/* Long names, so that the arena, the index and the chunks all grow. */
void scenario_registry(void)
{
	struct bctr_snapshot *snapshot;
	const struct bctr_counter *row;
	char name[400];

	TRY(count_by_name());
	CHECK(!bctr_snapshot_take(NULL, &snapshot));
	row = bctr_snapshot_find(snapshot, "by", "name");
	CHECK(row ? row->total == 1 :
		    bctr_snapshot_get_info(snapshot)->refused == 1);
	bctr_snapshot_free(snapshot);
	CHECK(!bctr_register("by", "name", &id) && !bctr_thread_attach());
	for (bctr_id i = 2; i < 2100; i++) {
		snprintf(name, sizeof(name), "%0*u", (int)sizeof(name) - 1, i);
		TRY(bctr_register("many", name, &id));
		CHECK(id == i);
		bctr_add(id, i);
	}
	for (bctr_id i = 2; i < 2100; i++)
		CHECK(bctr_read(i) == i);
	note("%" PRIx64 "\n", bctr_fingerprint());
}

static void *attach_and_count(void *unused)
{
	TRY(bctr_thread_attach());
	bctr_inc(id);
	return NULL;
}

static int read_total(uint64_t *total)
{
	*total = bctr_read(id);
	return 0;
}

void scenario_threads(void)
{
	uint64_t total;

	CHECK(!bctr_init(OPTIONS(bctr_options, .capacity = 64)));
	CHECK(!bctr_register("short", "threads", &id));
	for (uint64_t i = 1; i <= SHORT_THREADS; i++) {
		on_thread(attach_and_count, NULL);
		TRY(read_total(&total));
		CHECK(total == i);
	}
	/* A fold that failed leaves blocks for the next one. */
	if (injection->error)
		excuse();
}

/* Enough slots that a sum asks the kernel which pages are in use. */
void scenario_sparse(void)
{
	struct bctr_family family;

	CHECK(!bctr_family_register("sparse", "cells", 70000, NULL, &family));
	bctr_family_add(&family, 0, 1);
	bctr_family_add(&family, family.n - 1, 2);
	note_totals();
}

/* Long, so that labels too come to need memory. */
static const char *long_label(uint64_t key, char *buf, size_t cap, void *arg)
{
	snprintf(buf, cap, "%-4000" PRIu64 ".", key);
	return buf;
}

void scenario_cells(void)
{
	static const char *const labels[] = { "add", "add", NULL };
	struct bctr_type_profile types;
	struct bctr_histogram sizes;
	struct bctr_distribution pauses;
	struct bctr_family ops, wide;
	uint64_t median;
	struct bctr_type_row rows[2];

	TRY(bctr_family_register("cells", "ops", 3,
				 OPTIONS(bctr_family_options, .labels = labels),
				 &ops));
	TRY(bctr_family_register(
		"cells", "wide", 3000,
		OPTIONS(bctr_family_options, .label = long_label), &wide));
	TRY(bctr_histogram_register("cells", "sizes", &sizes));
	TRY(bctr_distribution_register(
		"cells", "pauses",
		OPTIONS(bctr_distribution_options, .unit = "ns"), &pauses));
	TRY(bctr_describe("cells", "ops", NULL, "by opcode"));
	TRY(bctr_type_profile_register("cells", "types",
				       OPTIONS(bctr_type_profile_options,
					       .label = long_label),
				       &types));
	for (uint64_t i = 0; i < 70; i++) {
		bctr_family_add(&ops, i, 1);
		bctr_family_add(&wide, i, 1);
		bctr_histogram_add(&sizes, i, 1);
		bctr_distribution_add(&pauses, i);
		bctr_type_profile_add(&types, i, i);
	}
	TRY(bctr_distribution_quantile(&pauses, 0.5, &median));
	note("%" PRIu64 "\n", median);
	TRY(bctr_type_profile_read(&types, rows, 2, NULL));
	note("%" PRIu64 " %u\n", rows[0].key, rows[0].probability);
	note_totals();
	for (uint64_t i = 70; i < 140; i++)
		bctr_family_add(&wide, i, 1);
	/* The callback is gone even so, and numbers stand in for its labels. */
	if (FAILED(bctr_label_release(long_label, NULL)))
		excuse();
	note_totals();
}

static sem_t entered;
static _Atomic pid_t managed_tid;

static void *poll_until_cancelled(void *unused)
{
	TRY(bctr_managed_enter());
	managed_tid = gettid();
	sem_post(&entered);
	while (!bctr_poll())
		usleep(20);
	return NULL;
}

static void count_a_call(struct bctr_context *context, void *arg)
{
	bctr_inc(id);
}

void scenario_safepoints(void)
{
	const uint64_t patience_ns = UINT64_C(100000000000);
	struct bctr_snapshot *snapshot;
	pthread_t thread;

	CHECK(!bctr_register("calls", "made", &id));
	sem_init(&entered, 0, 0);
	CHECK(!pthread_create(&thread, NULL, poll_until_cancelled, NULL));
	sem_wait(&entered);
	TRY(bctr_world_stop(patience_ns));
	TRY(bctr_world_resume());
	TRY(bctr_thread_call(managed_tid, count_a_call, NULL, patience_ns));
	TRY(bctr_snapshot_take(OPTIONS(bctr_snapshot_options,
				       .flags = BCTR_SNAPSHOT_CONSISTENT,
				       .timeout_ns = patience_ns),
			       &snapshot));
	note_snapshot(snapshot);
	bctr_snapshot_free(snapshot);
	TRY(bctr_thread_cancel(managed_tid));
	CHECK(!pthread_join(thread, NULL) && !bctr_thread_attach());
}

void scenario_stubs(void)
{
	struct bctr_incr incr = { .flags = BCTR_INCR_PATCH_VALUE32,
				  .value = 3 };
	const struct bctr_site *site =
		OPTIONS(bctr_site, .arch = BCTR_ARCH_X86_64,
			.base = BCTR_BASE_REG, .base_reg = 3);
	struct bctr_histogram sizes;
	struct bctr_patch patch;
	unsigned char code[1024];

	TRY(bctr_register("stub", "a", &incr.id));
	TRY(bctr_histogram_register("stub", "sizes", &sizes));
	TRY(bctr_emit_add(code, sizeof(code), site, &incr, 1,
			  OPTIONS(bctr_stub_info, .patches = &patch)));
	TRY(bctr_patch_value(code, &patch, 5));
	TRY(bctr_emit_histogram_add(code, sizeof(code), site, &sizes, 1, NULL,
				    NULL));
	TRY(bctr_emit_load_base(code, sizeof(code), site, 1, NULL));
	TRY(bctr_emit_poll(code, sizeof(code), site, NULL, NULL));
	note_totals();
}

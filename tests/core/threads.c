// SPDX-License-Identifier: MIT
/* Totals while threads come and go. */
#include "tests/support/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SPAWNERS 3
#define THREADS_EACH 3000
#define COUNTS_EACH 50
#define READERS 3

static bctr_id work;
/* A thread raises the one before it counts, and the other after. */
static _Atomic uint64_t promised, delivered;
static atomic_bool finished;

static void *count_and_exit(void *unused)
{
	uint64_t number =
		atomic_fetch_add(&promised, COUNTS_EACH) / COUNTS_EACH;
	char name[24];

	for (int i = 0; i < COUNTS_EACH; i++)
		bctr_inc(work);
	atomic_fetch_add(&delivered, COUNTS_EACH);
	/* Nine threads race to register each, as the registry grows. */
	snprintf(name, sizeof(name), "%d", (int)(number / 9));
	BCTR_COUNT("late", name, 1);
	return NULL;
}

static void *spawn(void *unused)
{
	for (int i = 0; i < THREADS_EACH; i++)
		run_thread(count_and_exit, NULL);
	return NULL;
}

static uint64_t read_by_thread(void)
{
	struct bctr_snapshot_options options = {
		sizeof(options), .flags = BCTR_SNAPSHOT_THREADS
	};
	const struct bctr_snapshot *share;
	struct bctr_snapshot *snapshot;
	uint64_t sum = 0;

	if (bctr_snapshot_take(&options, &snapshot))
		ck_abort_msg("%s", bctr_last_error());
	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++) {
		const struct bctr_counter *row =
			bctr_snapshot_counter(share, 0);

		sum += row && row->id == work ? row->total : 0;
	}
	if (sum != bctr_snapshot_counter(snapshot, 0)->total)
		ck_abort_msg("the shares do not add up");
	bctr_snapshot_free(snapshot);
	return sum;
}

static uint64_t read_some_way(unsigned int way)
{
	uint64_t totals[1024];

	if (way % 64 == 0)
		return read_by_thread();
	if (way % 2)
		return bctr_read(work);
	bctr_read_all(totals, ARRAY_SIZE(totals));
	return totals[work];
}

static void *watch(void *unused)
{
	uint64_t last = 0;

	for (unsigned int round = 0; !atomic_load(&finished); round++) {
		uint64_t least = atomic_load(&delivered);
		uint64_t total = read_some_way(round);
		uint64_t most = atomic_load(&promised);

		if (total < last || total < least || total > most)
			ck_abort_msg("%ju after %ju is not from %ju to %ju",
				     (uintmax_t)total, (uintmax_t)last,
				     (uintmax_t)least, (uintmax_t)most);
		last = total;
		if (round % 256 == 0)
			sched_yield();
	}
	return NULL;
}

START_TEST(total_never_dips_or_overshoots)
{
	const size_t late_counters = SPAWNERS * THREADS_EACH / 9;
	pthread_t spawners[SPAWNERS], readers[READERS];

	work = must_register("g", "work");
	for (int i = 0; i < READERS; i++)
		readers[i] = start_thread(watch, NULL);
	for (int i = 0; i < SPAWNERS; i++)
		spawners[i] = start_thread(spawn, NULL);
	for (int i = 0; i < SPAWNERS; i++)
		join_thread(spawners[i]);
	atomic_store(&finished, true);
	for (int i = 0; i < READERS; i++)
		join_thread(readers[i]);

	ck_assert_uint_eq(bctr_read(work),
			  SPAWNERS * THREADS_EACH * COUNTS_EACH);
	ck_assert_uint_eq(bctr_read_all(NULL, 0), 2 + late_counters);
	for (size_t i = 0; i < late_counters; i++)
		ck_assert_uint_eq(bctr_read(2 + i), 9);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, total_never_dips_or_overshoots);
}

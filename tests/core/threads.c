// SPDX-License-Identifier: MIT
/* Totals while threads come and go, and at the limits of threads and memory. */
#include "tests/support/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPAWNERS 3
#define THREADS_EACH 3000
#define COUNTS_EACH 50
#define READERS 3
#define BLOCK_KIB (BCTR_MAX_CAPACITY * 8 / 1024)

static bctr_id work;
/* A thread raises the one before it counts, and the other after. */
static _Atomic uint64_t promised, delivered;
static atomic_bool finished;

static bool is_emulated(void)
{
	return getenv("BENCHCTR_TEST_EMULATED");
}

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

static pthread_barrier_t all_counted, may_exit;
static _Atomic int refused;

static void *count_and_stay(void *unused)
{
	if (bctr_thread_attach() == -ENOMEM &&
	    strstr(bctr_last_error(), "RLIMIT_AS"))
		refused++;
	for (int i = 0; i < COUNTS_EACH; i++)
		bctr_inc(work);
	pthread_barrier_wait(&all_counted);
	pthread_barrier_wait(&may_exit);
	return NULL;
}

static void run_crowd(unsigned int n)
{
	pthread_t *threads = calloc(n, sizeof(*threads));
	uint64_t expected = bctr_read(work) + (uint64_t)n * COUNTS_EACH;
	pthread_attr_t small_stack;

	pthread_attr_init(&small_stack);
	pthread_attr_setstacksize(&small_stack, 256 * 1024);
	pthread_barrier_init(&all_counted, NULL, n + 1);
	pthread_barrier_init(&may_exit, NULL, n + 1);
	for (unsigned int i = 0; i < n; i++)
		if (pthread_create(&threads[i], &small_stack, count_and_stay,
				   NULL))
			ck_abort_msg("cannot start thread %u", i);
	pthread_barrier_wait(&all_counted);
	ck_assert_uint_eq(bctr_read(work), expected);
	pthread_barrier_wait(&may_exit);
	for (unsigned int i = 0; i < n; i++)
		join_thread(threads[i]);
	ck_assert_uint_eq(bctr_read(work), expected);
	free(threads);
}

START_TEST(ten_thousand_threads_alive)
{
	const unsigned int n = is_emulated() || UNDER_ASAN ? 1000 : 10000;
	long before_kib = process_status("VmSize");

	work = must_register("g", "work");
	run_crowd(n);
	ck_assert_uint_eq(read_by_thread(), n * COUNTS_EACH);
	/* Readers have given back all but a batch of spare blocks. */
	ck_assert_int_lt(process_status("VmSize") - before_kib,
			 512L * BLOCK_KIB);
}
END_TEST

static rlim_t pretended_limit;

/* qemu-user drops RLIMIT_AS, and ASan is far beyond any. Only they need this.
 */
int getrlimit(__rlimit_resource_t resource, struct rlimit *limit)
{
	if (resource != RLIMIT_AS || !pretended_limit)
		return prlimit(0, resource, NULL, limit);
	*limit = (struct rlimit){ pretended_limit, pretended_limit };
	return 0;
}

START_TEST(blocks_take_an_eighth_of_the_address_space)
{
	const rlim_t eighth = 10 * 1024 * (BLOCK_KIB + 1);
	const struct rlimit limit = { 8 * eighth, 8 * eighth };

	work = must_register("g", "work");
	if (is_emulated() || UNDER_ASAN)
		pretended_limit = limit.rlim_cur;
	else
		ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
	/* C increments stay exact, even on the fallback block. */
	run_crowd(25);
	ck_assert_int_eq(refused, 15);
	/* The blocks of the dead are reused before any more are refused. */
	usleep(100000);
	run_crowd(10);
	ck_assert_int_eq(refused, 15);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, total_never_dips_or_overshoots);
	tcase_add_test(tests, ten_thousand_threads_alive);
	tcase_add_test(tests, blocks_take_an_eighth_of_the_address_space);
}

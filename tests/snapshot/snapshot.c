// SPDX-License-Identifier: MIT
/* Snapshots of the running process: deltas, filters, gauges and baselines. */
#include "tests/support/support.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const struct bctr_snapshot_options by_thread = {
	.size = sizeof(by_thread),
	.flags = BCTR_SNAPSHOT_THREADS,
};

static struct bctr_snapshot *take(const struct bctr_snapshot_options *options)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(options, &snapshot));
	return snapshot;
}

START_TEST(subtract_gives_growth)
{
	struct bctr_snapshot *first, *second;

	BCTR_COUNT("g", "old", 5);
	first = take(NULL);
	BCTR_COUNT("g", "old", 2);
	BCTR_COUNT("g", "new", 3);
	second = take(NULL);
	ck_assert_uint_eq(must_find(second, "g", "old")->delta, 7);
	for (int repeat = 0; repeat < 2; repeat++) {
		assert_ok(bctr_snapshot_subtract(second, first));
		ck_assert_uint_eq(must_find(second, "g", "old")->total, 7);
		ck_assert_uint_eq(must_find(second, "g", "old")->delta, 2);
		ck_assert_uint_eq(must_find(second, "g", "new")->delta, 3);
	}
	ck_assert_uint_eq(bctr_snapshot_get_info(second)->interval_ns,
			  bctr_snapshot_get_info(second)->elapsed_ns -
				  bctr_snapshot_get_info(first)->elapsed_ns);
	ck_assert_ptr_null(bctr_snapshot_find(first, "g", "new"));
	ck_assert_ptr_null(bctr_snapshot_counter(second, 2));
	assert_fails(bctr_snapshot_subtract(first, second), EINVAL,
		     "the later");
	bctr_snapshot_free(first);
	bctr_snapshot_free(second);
}
END_TEST

static int64_t read_level(void *level)
{
	return *(int64_t *)level;
}

static const struct {
	const char *filter, *selected;
} filters[] = {
	{ "", "copied debug_a inline a,b heap " },
	{ "gc/*", "copied debug_a heap " },
	{ "gc", "copied debug_a heap " },
	{ "gc/*,-gc/debug*", "copied heap " },
	{ " - gc/debug* ,, gc/* , ", "copied heap " },
	{ "-gc", "inline a,b " },
	{ "*i*e", "inline " },
	{ "jit/a\\,b,*/[h]ea?", "a,b heap " },
	{ "g", "" },
};

START_TEST(filter_selects)
{
	struct bctr_snapshot_options options = { sizeof(options),
						 .filter = filters[_i].filter };
	const struct bctr_counter *row;
	struct bctr_snapshot *snapshot;
	char names[128] = "", *end = names;
	int64_t level = 0;

	must_register("gc", "copied");
	must_register("gc", "debug_a");
	must_register("jit", "inline");
	must_register("jit", "a,b");
	assert_ok(bctr_gauge_register("gc", "heap", read_level, &level));
	snapshot = take(&options);
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		end = stpcpy(stpcpy(end, row->name), " ");
	if (bctr_snapshot_gauge(snapshot, 0))
		stpcpy(stpcpy(end, bctr_snapshot_gauge(snapshot, 0)->name),
		       " ");
	ck_assert_str_eq(names, filters[_i].selected);
	assert_fails(bctr_snapshot_filter(snapshot, "gc,-"), EINVAL, "no glob");
	bctr_snapshot_free(snapshot);
}
END_TEST

static sem_t entered, released;

static void *count_named(void *name)
{
	BCTR_COUNT("g", "n", strlen(name));
	pthread_setname_np(pthread_self(), name);
	sem_post(&entered);
	sem_wait(&released);
	BCTR_COUNT("g", "n", 100);
	return NULL;
}

static void *count_one(void *unused)
{
	BCTR_COUNT("g", "n", 1);
	return NULL;
}

static void assert_share(const struct bctr_snapshot *snapshot, size_t index,
			 const char *name, uint32_t flags, uint64_t delta)
{
	const struct bctr_snapshot *share =
		bctr_snapshot_thread(snapshot, index);

	ck_assert_ptr_nonnull(share);
	ck_assert_str_eq(bctr_snapshot_get_thread_info(share)->name, name);
	ck_assert_uint_eq(bctr_snapshot_get_thread_info(share)->flags, flags);
	ck_assert_uint_eq(must_find(share, "g", "n")->delta, delta);
}

START_TEST(view_by_thread)
{
	/* The kernel cuts names at 15 bytes, and allows any. */
	char name[] = "bad\xc3\n";
	struct bctr_snapshot *first, *second;
	const struct bctr_snapshot *share;
	pthread_t thread;
	uint64_t sum = 0;

	sem_init(&entered, 0, 0);
	sem_init(&released, 0, 0);
	pthread_setname_np(pthread_self(), "first");
	BCTR_COUNT("g", "n", 7);
	thread = start_thread(count_named, name);
	sem_wait(&entered);
	first = take(&by_thread);
	assert_share(first, 0, "first", 0, 7);
	assert_share(first, 1, "bad??", 0, 5);
	ck_assert_int_eq(
		bctr_snapshot_get_thread_info(bctr_snapshot_thread(first, 0))
			->tid,
		gettid());

	sem_post(&released);
	join_thread(thread);
	second = take(&by_thread);
	assert_ok(bctr_snapshot_subtract(second, first));
	assert_share(second, 0, "first", 0, 0);
	assert_share(second, 1, "bad??", BCTR_THREAD_INFO_EXITED, 100);
	bctr_snapshot_free(second);

	/* Once the thread has moved into the pool, the deltas still add up. */
	for (int i = 0; i < 300; i++)
		run_thread(count_one, NULL);
	second = take(&by_thread);
	assert_ok(bctr_snapshot_subtract(second, first));
	ck_assert_str_eq(
		bctr_snapshot_get_thread_info(bctr_snapshot_thread(second, 0))
			->name,
		"(exited)");
	for (size_t i = 0; (share = bctr_snapshot_thread(second, i)); i++)
		sum += must_find(share, "g", "n")->delta;
	ck_assert_uint_eq(sum, 400);
	bctr_snapshot_free(first);
	bctr_snapshot_free(second);
}
END_TEST

static int64_t reenter(void *unused)
{
	struct bctr_snapshot *snapshot;
	int64_t level;

	assert_fails(bctr_gauge_unregister("g", "level"), EDEADLK, "callback");
	/* This one calls no gauge, or it would never end. */
	snapshot = take(NULL);
	level = bctr_snapshot_gauge(snapshot, 0)->value;
	bctr_snapshot_free(snapshot);
	return level;
}

START_TEST(gauges_are_sampled_each_time)
{
	struct bctr_snapshot *snapshot;
	int64_t level;

	assert_ok(bctr_gauge_register("g", "level", read_level, &level));
	assert_ok(bctr_gauge_register("g", "reenter", reenter, NULL));
	assert_fails(bctr_gauge_register("g", "level", read_level, NULL),
		     EEXIST, "g/level");
	for (level = -1; level < 2; level++) {
		snapshot = take(NULL);
		ck_assert_int_eq(bctr_snapshot_gauge(snapshot, 0)->value,
				 level);
		ck_assert_int_eq(bctr_snapshot_gauge(snapshot, 1)->value,
				 level);
		bctr_snapshot_free(snapshot);
	}
	assert_ok(bctr_gauge_unregister("g", "level"));
	assert_fails(bctr_gauge_unregister("g", "level"), ENOENT, "g/level");
	snapshot = take(NULL);
	ck_assert_int_eq(bctr_snapshot_gauge(snapshot, 0)->value, 1);
	bctr_snapshot_free(snapshot);
}
END_TEST

#define RAISES 100000

static void *raise_and_lower(void *gauge)
{
	for (int i = 0; i < RAISES; i++)
		bctr_gauge_add(*(bctr_gauge_id *)gauge, 2);
	bctr_gauge_add(*(bctr_gauge_id *)gauge, -RAISES);
	return NULL;
}

START_TEST(set_gauges_are_exact_on_any_thread)
{
	bctr_gauge_id gauge, again;
	struct bctr_snapshot *snapshot;
	pthread_t other;

	assert_ok(bctr_gauge_new("g", "live", &gauge));
	assert_ok(bctr_gauge_new("g", "live", &again));
	other = start_thread(raise_and_lower, &again);
	raise_and_lower(&gauge);
	join_thread(other);
	bctr_gauge_set(0, 1);
	bctr_gauge_set(gauge + 1, 1);
	snapshot = take(NULL);
	ck_assert_int_eq(bctr_snapshot_gauge(snapshot, 0)->value, 2L * RAISES);
	ck_assert_uint_ge(bctr_snapshot_gauge(snapshot, 0)->below_peak, RAISES);
	ck_assert_ptr_null(bctr_snapshot_gauge(snapshot, 1));
	bctr_snapshot_free(snapshot);
}
END_TEST

static int64_t sample_slowly(void *done)
{
	sem_post(&entered);
	usleep(100000);
	atomic_store((atomic_bool *)done, true);
	return 0;
}

static void *take_and_free(void *unused)
{
	bctr_snapshot_free(take(NULL));
	return NULL;
}

START_TEST(unregister_waits_for_the_callback)
{
	atomic_bool done = false;
	pthread_t thread;

	sem_init(&entered, 0, 0);
	assert_ok(bctr_gauge_register("g", "slow", sample_slowly, &done));
	thread = start_thread(take_and_free, NULL);
	sem_wait(&entered);
	assert_ok(bctr_gauge_unregister("g", "slow"));
	ck_assert(done);
	join_thread(thread);
}
END_TEST

static void assert_reads(const struct bctr_baseline *baseline, uint64_t delta)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "g", "n")->delta, delta);
	ck_assert_uint_eq(must_find(snapshot, "g", "n")->total, bctr_read(1));
	if (bctr_snapshot_thread(snapshot, 0))
		ck_assert_uint_eq(must_find(bctr_snapshot_thread(snapshot, 0),
					    "g", "n")
					  ->delta,
				  delta);
	bctr_snapshot_free(snapshot);
}

START_TEST(baselines_are_independent_stopwatches)
{
	bctr_id id = must_register("g", "n");
	struct bctr_baseline *paused, *running;

	bctr_add(id, 1);
	assert_ok(bctr_baseline_new(&by_thread, &paused));
	assert_ok(bctr_baseline_new(NULL, &running));
	bctr_add(id, 10);
	assert_ok(bctr_baseline_pause(paused));
	bctr_add(id, 100);
	assert_ok(bctr_baseline_pause(paused));
	assert_reads(paused, 10);
	assert_ok(bctr_baseline_resume(paused));
	bctr_add(id, 1000);
	assert_ok(bctr_baseline_resume(paused));
	assert_reads(paused, 1010);

	assert_ok(bctr_baseline_reset(paused));
	bctr_add(id, 10000);
	assert_reads(paused, 10000);
	assert_ok(bctr_baseline_pause(paused));
	assert_ok(bctr_baseline_reset(paused));
	bctr_add(id, 100000);
	assert_reads(paused, 0);
	assert_reads(running, 111110);
	bctr_baseline_free(paused);
	bctr_baseline_free(running);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, subtract_gives_growth);
	tcase_add_loop_test(tests, filter_selects, 0, ARRAY_SIZE(filters));
	tcase_add_test(tests, view_by_thread);
	tcase_add_test(tests, gauges_are_sampled_each_time);
	tcase_add_test(tests, set_gauges_are_exact_on_any_thread);
	tcase_add_test(tests, unregister_waits_for_the_callback);
	tcase_add_test(tests, baselines_are_independent_stopwatches);
}

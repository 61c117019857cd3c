// SPDX-License-Identifier: MIT
/* Stops, calls and cancels, with polls from C. */
#include "tests/support/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Long enough that only a hang runs out. */
#define PATIENT_NS (30000 * NS_PER_MS)

static bctr_id left, right;
static atomic_bool finished;
static _Atomic pid_t worker_tid;
static sem_t ready, go_on;

#define must(call)                                                        \
	do {                                                              \
		if (call)                                                 \
			ck_abort_msg("%s: %s", #call, bctr_last_error()); \
	} while (0)

static void set_up(void)
{
	left = must_register("pair", "left");
	right = must_register("pair", "right");
	sem_init(&ready, 0, 0);
	sem_init(&go_on, 0, 0);
}

static void bump_pair(void)
{
	bctr_inc(left);
	for (volatile int delay = 0; delay < 50; delay++)
		;
	bctr_inc(right);
}

static void enter_and_tell(void)
{
	must(bctr_managed_enter());
	worker_tid = gettid();
	sem_post(&ready);
}

static pthread_t start_worker(void *(*run)(void *))
{
	pthread_t thread = start_thread(run, NULL);

	wait_for_post(&ready);
	return thread;
}

/* Ends by leaving, or by exiting while it is still managed. */
static void *live_a_random_life(void *seed)
{
	uint64_t random = *(uint64_t *)seed;

	must(bctr_managed_enter());
	for (int step = 0; step < 2000; step++) {
		bump_pair();
		switch (next_random(&random) % 400) {
		case 0:
			bctr_blocking_begin();
			usleep(50);
			must(bctr_blocking_end());
			break;
		case 1 ... 20:
			must(bctr_managed_leave() || bctr_managed_enter());
			break;
		case 21 ... 40:
			bctr_blocking_begin();
			must(bctr_blocking_end());
			break;
		default:
			must(bctr_poll());
		}
	}
	if (next_random(&random) % 2)
		must(bctr_managed_leave());
	return NULL;
}

static void *keep_spawning(void *unused)
{
	for (uint64_t seed = 0; !finished; seed++)
		run_thread(live_a_random_life, &seed);
	return NULL;
}

static uint64_t read_equal_pair(void)
{
	struct bctr_snapshot_options options = {
		sizeof(options), .flags = BCTR_SNAPSHOT_CONSISTENT,
		.timeout_ns = PATIENT_NS
	};
	struct bctr_snapshot *snapshot;
	uint64_t total;

	must(bctr_snapshot_take(&options, &snapshot));
	total = bctr_snapshot_counter(snapshot, 0)->total;
	if (total != bctr_snapshot_counter(snapshot, 1)->total)
		ck_abort_msg("the pair differs at %ju", (uintmax_t)total);
	bctr_snapshot_free(snapshot);
	return total;
}

/* Each stop is in a bucket, and the buckets' bounds hold the sum of waits. */
static void check_waits(uint64_t stops)
{
	uint64_t sum =
		bctr_read(must_register("safepoint", "time_to_safepoint_ns"));
	struct bctr_histogram waits;
	uint64_t counted, at_least = 0;

	assert_ok(bctr_histogram_register(
		"safepoint", "stops_by_time_to_safepoint_ns", &waits));
	counted = bctr_read(bctr_histogram_id(&waits, 0));
	for (uint64_t low = 1; low; low *= 2) {
		uint64_t n = bctr_read(bctr_histogram_id(&waits, low));

		counted += n;
		at_least += n * low;
	}
	ck_assert_uint_eq(counted, stops);
	ck_assert(at_least <= sum && sum < 2 * at_least);
}

START_TEST(a_pair_is_equal_in_every_consistent_snapshot)
{
	unsigned int stops = 0, with_progress = 0;
	pthread_t spawners[3];
	uint64_t last = 0;

	set_up();
	for (size_t i = 0; i < ARRAY_SIZE(spawners); i++)
		spawners[i] = start_thread(keep_spawning, NULL);
	for (; with_progress < 2000; stops++) {
		uint64_t total = read_equal_pair();

		with_progress += total > last;
		if (total == last)
			usleep(20);
		last = total;
	}
	finished = true;
	for (size_t i = 0; i < ARRAY_SIZE(spawners); i++)
		join_thread(spawners[i]);
	ck_assert_uint_eq(bctr_read(must_register("safepoint", "stops")),
			  stops);
	ck_assert_uint_gt(
		bctr_read(must_register("safepoint", "time_to_safepoint_ns")),
		0);
	check_waits(stops);
}
END_TEST

static void *stop_in_turn(void *exclusive)
{
	must(bctr_managed_enter());
	for (int i = 0; i < 3000; i++) {
		bump_pair();
		must(bctr_world_stop(PATIENT_NS));
		++*(volatile int *)exclusive;
		read_equal_pair();
		must(bctr_world_resume());
	}
	return NULL;
}

START_TEST(managed_threads_that_all_stop_the_world_take_turns)
{
	pthread_t threads[3];
	int stops = 0;

	set_up();
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(stop_in_turn, &stops);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);
	ck_assert_int_eq(stops, 9000);
}
END_TEST

static void *never_poll(void *unused)
{
	pthread_setname_np(pthread_self(), "deaf");
	enter_and_tell();
	wait_for_post(&go_on);
	must(bctr_poll());
	return NULL;
}

static void note_caller(struct bctr_context *context, void *caller)
{
	ck_assert_int_eq(context->tid, worker_tid);
	*(pid_t *)caller = gettid();
}

START_TEST(a_time_out_names_the_thread_and_holds_no_one)
{
	pid_t caller = 0;
	pthread_t thread;

	set_up();
	thread = start_worker(never_poll);
	assert_fails(bctr_world_stop(NS_PER_MS), ETIMEDOUT, "\"deaf\"");
	assert_fails(bctr_world_resume(), EPERM, "not stopped");
	assert_fails(bctr_thread_call(worker_tid, note_caller, &caller,
				      NS_PER_MS),
		     ETIMEDOUT, "\"deaf\"");
	sem_post(&go_on);
	join_thread(thread);
	ck_assert_int_eq(caller, 0);
	ck_assert_uint_eq(bctr_read(must_register("safepoint", "timeouts")), 1);
}
END_TEST

static void *block_then_count(void *unused)
{
	must(bctr_managed_enter());
	bctr_blocking_begin();
	assert_fails(bctr_managed_enter(), EBUSY, "blocking region");
	worker_tid = gettid();
	sem_post(&ready);
	wait_for_post(&go_on);
	errno = EDOM;
	must(bctr_blocking_end() || errno != EDOM);
	bump_pair();
	return NULL;
}

static void *enter_then_count(void *unused)
{
	must(bctr_managed_enter());
	bump_pair();
	return NULL;
}

START_TEST(no_thread_comes_back_or_in_during_a_stop)
{
	pthread_t blocked, newcomer;

	set_up();
	blocked = start_worker(block_then_count);
	assert_ok(bctr_world_stop(PATIENT_NS));
	newcomer = start_thread(enter_then_count, NULL);
	sem_post(&go_on);
	usleep(50000);
	ck_assert_uint_eq(bctr_read(left), 0);
	assert_ok(bctr_world_resume());
	join_thread(blocked);
	join_thread(newcomer);
	ck_assert_uint_eq(bctr_read(left), 2);
}
END_TEST

static void wake_and_watch(struct bctr_context *context, void *caller)
{
	note_caller(context, caller);
	sem_post(&go_on);
	usleep(50000);
	ck_assert_uint_eq(bctr_read(left), 0);
	assert_fails(bctr_thread_call(worker_tid, note_caller, caller, 0),
		     EDEADLK, "cannot make another");
}

START_TEST(a_blocked_thread_stays_put_during_its_call)
{
	pid_t caller = 0;
	pthread_t thread;

	set_up();
	thread = start_worker(block_then_count);
	assert_ok(bctr_thread_call(worker_tid, wake_and_watch, &caller,
				   PATIENT_NS));
	ck_assert_int_eq(caller, gettid());
	join_thread(thread);
	ck_assert_uint_eq(bctr_read(left), 1);
}
END_TEST

static void *run_until_cancelled(void *unused)
{
	uint64_t *base = bctr_base();

	enter_and_tell();
	must(bctr_managed_enter());
	while (bctr_poll_at(base) == 0)
		bump_pair();
	/* It lasts until the outermost leave, and no longer. */
	assert_ok(bctr_managed_leave());
	assert_fails(bctr_poll(), ECANCELED, "cancelled");
	bctr_blocking_begin();
	ck_assert_int_eq(bctr_blocking_end(), -ECANCELED);
	assert_ok(bctr_managed_leave());
	assert_ok(bctr_poll());
	assert_ok(bctr_managed_enter());
	assert_ok(bctr_poll());
	return NULL;
}

START_TEST(a_running_thread_takes_calls_and_a_cancel)
{
	pid_t caller = 0;
	pthread_t thread;

	set_up();
	thread = start_worker(run_until_cancelled);
	for (int i = 0; i < 200; i++) {
		assert_ok(bctr_thread_call(worker_tid, note_caller, &caller,
					   PATIENT_NS));
		ck_assert_int_eq(caller, worker_tid);
	}
	assert_ok(bctr_world_stop(PATIENT_NS));
	assert_ok(
		bctr_thread_call(worker_tid, note_caller, &caller, PATIENT_NS));
	ck_assert_int_eq(caller, gettid());
	assert_ok(bctr_thread_cancel(worker_tid));
	assert_ok(bctr_world_resume());
	join_thread(thread);

	assert_fails(bctr_thread_cancel(worker_tid), ESRCH, "not in managed");
	assert_fails(bctr_thread_call(worker_tid, note_caller, &caller, 0),
		     ESRCH, "not in managed");
	assert_fails(bctr_managed_leave(), EINVAL, "not in managed");
}
END_TEST

static _Atomic unsigned int current_run;

static void *run_again_and_again(void *cancelled)
{
	enter_and_tell();
	while (!bctr_poll()) {
		must(bctr_managed_leave());
		current_run++;
		must(bctr_managed_enter());
		for (int i = 0; i < 100; i++)
			bump_pair();
	}
	*(unsigned int *)cancelled = current_run;
	return NULL;
}

static void cancel_if_odd(struct bctr_context *context, void *chosen)
{
	if (current_run % 2 == 0)
		return;
	*(unsigned int *)chosen = current_run;
	must(bctr_thread_cancel(context->tid));
}

START_TEST(a_cancel_inside_a_call_hits_the_run_that_it_saw)
{
	unsigned int chosen = 0, cancelled = 0;
	pthread_t thread;

	set_up();
	thread = start_thread(run_again_and_again, &cancelled);
	wait_for_post(&ready);
	while (!chosen) {
		int err = bctr_thread_call(worker_tid, cancel_if_odd, &chosen,
					   BCTR_FOREVER);

		if (err && err != -ESRCH)
			ck_abort_msg("%s", bctr_last_error());
	}
	join_thread(thread);
	ck_assert_uint_eq(cancelled, chosen);
}
END_TEST

static void *stop_and_exit(void *unused)
{
	must(bctr_world_stop(PATIENT_NS));
	worker_tid = gettid();
	sem_post(&ready);
	wait_for_post(&go_on);
	return NULL;
}

static void enter_and_stop(void)
{
	assert_ok(bctr_managed_enter());
	assert_ok(bctr_world_stop(PATIENT_NS));
	assert_ok(bctr_world_resume());
}

START_TEST(a_stop_ends_with_its_thread_and_is_not_inherited)
{
	pthread_t deaf, stopper;

	set_up();
	deaf = start_worker(never_poll);
	run_child(enter_and_stop);
	sem_post(&go_on);
	join_thread(deaf);

	stopper = start_worker(stop_and_exit);
	assert_fails(bctr_world_stop(NS_PER_MS), ETIMEDOUT, "its own stop");
	run_child(enter_and_stop);
	sem_post(&go_on);
	join_thread(stopper);
	enter_and_stop();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_pair_is_equal_in_every_consistent_snapshot);
	tcase_add_test(tests,
		       managed_threads_that_all_stop_the_world_take_turns);
	tcase_add_test(tests, a_time_out_names_the_thread_and_holds_no_one);
	tcase_add_test(tests, no_thread_comes_back_or_in_during_a_stop);
	tcase_add_test(tests, a_blocked_thread_stays_put_during_its_call);
	tcase_add_test(tests, a_running_thread_takes_calls_and_a_cancel);
	tcase_add_test(tests, a_cancel_inside_a_call_hits_the_run_that_it_saw);
	tcase_add_test(tests, a_stop_ends_with_its_thread_and_is_not_inherited);
}

// SPDX-License-Identifier: MIT
/* Which threads the totals cover. */
#include "tests/pmu/support.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static sem_t ready, go;

static void *touch(void *unused)
{
	touch_pages(PAGES);
	return NULL;
}

static void *attach_and_touch(void *unused)
{
	assert_ok(bctr_thread_attach());
	return touch(NULL);
}

static void *wait_and_touch(void *excluded)
{
	if (excluded)
		exclude_this_thread();
	sem_post(&ready);
	wait_for_post(&go);
	return touch(NULL);
}

static void *touch_with_a_child(void *excluded)
{
	wait_and_touch(excluded);
	run_thread(touch, NULL);
	return NULL;
}

static void set_up(void)
{
	sem_init(&ready, 0, 0);
	sem_init(&go, 0, 0);
}

static uint64_t faults(void)
{
	return read_event("faults").total;
}

START_TEST(a_thread_that_never_counts_is_in_the_dump)
{
	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("page-faults"));
	start_dumper(.output = "out.json");
	BCTR_COUNT("vm", "work", 1);
	touch_pages(1000);
	run_thread(touch, NULL);
	assert_ok(dump_now());
	assert_faults(json_number(strstr(last_dump("out.json"), "page-faults"),
				  "total"),
		      1000 + PAGES, 4);
	assert_contains(last_dump("out.json"), "\"status\":\"ok\"");
}
END_TEST

START_TEST(old_threads_and_their_children_count_unless_excluded)
{
	const bool add_first = _i & 1, excluded = _i & 2;
	pthread_t thread;

	if (perf_is_missing())
		return;
	if (add_first)
		assert_ok(bctr_events_add("faults"));
	thread = start_thread(touch_with_a_child, excluded ? &go : NULL);
	wait_for_post(&ready);
	assert_ok(bctr_events_add("faults"));
	sem_post(&go);
	join_thread(thread);
	assert_faults(faults(), excluded ? PAGES : 2 * PAGES, 4);
	assert_status("faults", BCTR_EVENT_OK, "");
}
END_TEST

static void *exclude_and_touch(void *unused)
{
	exclude_this_thread();
	touch_pages(10 * OWN_PAGES);
	return NULL;
}

START_TEST(ended_excluded_threads_stay_out_and_hold_no_descriptor)
{
	size_t before = count_files("/proc/self/fd");

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("faults"));
	for (int i = 0; i < 100; i++)
		run_thread(exclude_and_touch, NULL);
	touch(NULL);
	assert_faults(faults(), PAGES, 100);
	ck_assert_uint_le(count_files("/proc/self/fd") - before, 10);
}
END_TEST

static int64_t busy_gauge(void *unused)
{
	if (gettid() != getpid())
		attach_and_touch(NULL);
	return 0;
}

START_TEST(the_dump_thread_is_left_out)
{
	if (perf_is_missing())
		return;
	if (_i == 0)
		assert_ok(bctr_events_add("faults"));
	start_dumper(.output = "out.json");
	if (_i == 1)
		assert_ok(dump_now());
	assert_ok(bctr_events_add("faults"));
	assert_ok(bctr_gauge_register("g", "busy", busy_gauge, NULL));
	assert_ok(dump_now());
	touch(NULL);
	assert_faults(faults(), PAGES, 4);
	bctr_snapshot_free(snapshot_by_thread());
	assert_faults(faults(), PAGES, 4);
}
END_TEST

#define STARTED 24

static void *start_many(void *threads)
{
	for (int i = 0; i < STARTED; i++)
		((pthread_t *)threads)[i] = start_thread(wait_and_touch, NULL);
	return NULL;
}

START_TEST(threads_that_start_meanwhile_count_once)
{
	pthread_t starter, threads[STARTED];
	uint64_t before;

	if (perf_is_missing())
		return;
	starter = start_thread(start_many, threads);
	wait_for_post(&ready);
	assert_ok(bctr_events_add("{faults,task-clock}"));
	join_thread(starter);
	for (int i = 1; i < STARTED; i++)
		wait_for_post(&ready);
	before = faults();
	for (int i = 0; i < STARTED; i++)
		sem_post(&go);
	for (int i = 0; i < STARTED; i++)
		join_thread(threads[i]);
	if (read_event("faults").status == BCTR_EVENT_OK)
		assert_faults(faults() - before, STARTED * PAGES, STARTED);
	else
		assert_status("faults", BCTR_EVENT_PARTIAL, "kept starting");
}
END_TEST

static atomic_bool churned;

static void *count_once(void *attach)
{
	if (attach)
		BCTR_COUNT("g", "n", 1);
	return NULL;
}

static void *churn(void *unused)
{
	for (int i = 0; i < 3000; i++)
		run_thread(count_once, i & 1 ? &go : NULL);
	run_thread(touch, NULL);
	churned = true;
	return NULL;
}

/* Returns the share of the threads that have none of their own. */
static uint64_t assert_shares_add_up(size_t index, uint64_t *least)
{
	struct bctr_snapshot *snapshot = snapshot_by_thread();
	const struct bctr_event *whole = bctr_snapshot_event(snapshot, index);
	const struct bctr_snapshot *share;
	uint64_t sum = 0, last = 0;

	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++)
		sum += last = bctr_snapshot_event(share, index)->total;
	if (sum != whole->total || sum < *least ||
	    whole->status != BCTR_EVENT_OK)
		ck_abort_msg("%ju in shares, %ju in all, %ju before; %s",
			     (uintmax_t)sum, (uintmax_t)whole->total,
			     (uintmax_t)*least, whole->why ?: "ok");
	*least = sum;
	bctr_snapshot_free(snapshot);
	return last;
}

START_TEST(shares_add_up_while_threads_come_and_go)
{
	uint64_t least[2] = { 0 };
	pthread_t churner;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("{task-clock,faults}"));
	touch_pages(20 * PAGES);
	churner = start_thread(churn, NULL);
	while (!churned)
		assert_shares_add_up(0, &least[0]);
	join_thread(churner);
	assert_faults(assert_shares_add_up(1, &least[1]), PAGES, 1000);
	ck_assert_uint_ge(faults(), least[1]);
}
END_TEST

static void *wait_only(void *unused)
{
	wait_for_post(&go);
	return NULL;
}

START_TEST(later_threads_take_no_descriptor)
{
	size_t before;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("faults"));
	before = count_files("/proc/self/fd");
	for (int i = 0; i < WORKERS; i++)
		pthread_detach(start_thread(wait_only, NULL));
	faults();
	ck_assert_uint_eq(count_files("/proc/self/fd"), before);
}
END_TEST

/* Fails a system call unless its second argument is 0. */
static bool refuse(int number, int error)
{
	const uint32_t second = offsetof(struct seccomp_data, args[1]);
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, number, 0, 5),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, second),
		BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 0, 2),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, second + 4),
		BPF_JUMP(BPF_JMP | BPF_JEQ, 0, 1, 0),
		BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(steps), steps };

	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		return true;
	report_skip("there is no seccomp here");
	return false;
}

/* Here only inherited events name a tid, so only they are refused. */
START_TEST(an_old_kernel_counts_attached_threads_and_says_so)
{
	if (perf_is_missing() || !refuse(SYS_perf_event_open, EINVAL))
		return;
	assert_ok(bctr_events_add("faults"));
	run_thread(attach_and_touch, NULL);
	run_thread(touch, NULL);
	assert_faults(faults(), PAGES, 2);
	assert_status("faults", BCTR_EVENT_PARTIAL, "Linux 5.13");
}
END_TEST

START_TEST(without_proc_new_threads_count_and_old_ones_are_owned_up_to)
{
	if (perf_is_missing() || !refuse(SYS_getdents64, ENOENT))
		return;
	assert_ok(bctr_events_add("faults"));
	run_thread(touch, NULL);
	assert_faults(faults(), PAGES, 2);
	assert_status("faults", BCTR_EVENT_PARTIAL, "mount /proc");
	/* LeakSanitizer would list the threads too. */
	_exit(0);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, NULL);
	tcase_add_test(tests, a_thread_that_never_counts_is_in_the_dump);
	tcase_add_loop_test(
		tests, old_threads_and_their_children_count_unless_excluded, 0,
		4);
	tcase_add_test(tests,
		       ended_excluded_threads_stay_out_and_hold_no_descriptor);
	tcase_add_loop_test(tests, the_dump_thread_is_left_out, 0, 3);
	tcase_add_loop_test(tests, threads_that_start_meanwhile_count_once, 0,
			    3);
	tcase_add_test(tests, shares_add_up_while_threads_come_and_go);
	tcase_add_test(tests, later_threads_take_no_descriptor);
	tcase_add_test(tests,
		       an_old_kernel_counts_attached_threads_and_says_so);
	tcase_add_test(
		tests,
		without_proc_new_threads_count_and_old_ones_are_owned_up_to);
}

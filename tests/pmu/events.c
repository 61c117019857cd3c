// SPDX-License-Identifier: MIT
/* This machine's own perf events. Software ones, so that they run in a VM. */
#include "tests/pmu/support.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static pthread_barrier_t step;

static void *touch_in_step(void *unused)
{
	bctr_thread_attach();
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	touch_pages(PAGES);
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return NULL;
}

static void *count_once(void *unused)
{
	BCTR_COUNT("g", "n", 1);
	return NULL;
}

static void *touch_once(void *unused)
{
	bctr_thread_attach();
	touch_pages(PAGES);
	return NULL;
}

START_TEST(page_faults_are_the_pages_touched)
{
	const char *list = _i & 1 ? "{task-clock,page-faults}" : "page-faults";
	const bool attach_first = _i & 2;
	pthread_t workers[WORKERS];
	uint64_t alive, exited;

	if (perf_is_missing())
		return;
	exclude_this_thread();
	if (!attach_first)
		assert_ok(bctr_events_add(list));
	pthread_barrier_init(&step, NULL, WORKERS + 1);
	for (int i = 0; i < WORKERS; i++)
		workers[i] = start_thread(touch_in_step, NULL);
	pthread_barrier_wait(&step);
	assert_ok(bctr_events_add(list));
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	alive = read_event("page-faults").total;
	pthread_barrier_wait(&step);
	for (int i = 0; i < WORKERS; i++)
		join_thread(workers[i]);
	usleep(10000);
	exited = read_event("page-faults").total;
	printf("%d pages: %ju faults alive, %ju exited\n", WORKERS * PAGES,
	       (uintmax_t)alive, (uintmax_t)exited);
	assert_faults(alive, WORKERS * PAGES, WORKERS);
	assert_faults(exited, alive, WORKERS);

	/*
	 * And once they have been folded: a clamp would hide a loss until now.
	 */
	for (int i = 0; i < 100; i++)
		run_thread(count_once, NULL);
	run_thread(touch_once, NULL);
	assert_faults(read_event("page-faults").total, exited + PAGES, 101);
	assert_status("page-faults", BCTR_EVENT_OK, "");
}
END_TEST

static _Atomic uint64_t cpu_ns;

static uint64_t thread_cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 * NS_PER_MS + now.tv_nsec;
}

static void *spin(void *unused)
{
	while (thread_cpu_ns() < 40 * NS_PER_MS)
		;
	cpu_ns += thread_cpu_ns();
	return NULL;
}

START_TEST(task_clock_is_the_threads_cpu_time)
{
	uint64_t before = 0;
	double ratio = 0;

	if (perf_is_missing())
		return;
	exclude_this_thread();
	assert_ok(bctr_events_add("task-clock"));
	/* Time that a hypervisor steals is in the one and not the other. */
	for (int tries = 0; tries < 10 && (ratio < 0.95 || ratio > 1.05);
	     tries++) {
		pthread_t workers[WORKERS];

		cpu_ns = 0;
		for (int i = 0; i < WORKERS; i++)
			workers[i] = start_thread(spin, NULL);
		for (int i = 0; i < WORKERS; i++)
			join_thread(workers[i]);
		ratio = (double)(read_event("task-clock").total - before) /
			cpu_ns;
		before = read_event("task-clock").total;
	}
	printf("task-clock is %.4f of the CPU clocks\n", ratio);
	ck_assert(ratio >= 0.95 && ratio <= 1.05);
}
END_TEST

static void *touch_many_pages(void *unused)
{
	touch_pages(5000);
	return NULL;
}

START_TEST(a_threads_baseline_has_its_own_events)
{
	struct bctr_snapshot *snapshot;
	struct bctr_baseline *baseline;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("faults"));
	touch_pages(500);
	assert_ok(bctr_thread_baseline_new(NULL, &baseline));
	touch_pages(1000);
	run_thread(touch_many_pages, NULL);
	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	assert_faults(bctr_snapshot_event(snapshot, 0)->delta, 1000, 2);
	bctr_snapshot_free(snapshot);
	bctr_baseline_free(baseline);
}
END_TEST

START_TEST(events_follow_baselines_windows_and_threads)
{
	struct bctr_snapshot_options options = {
		sizeof(options), .filter = "none",
		.flags = BCTR_SNAPSHOT_THREADS
	};
	struct bctr_snapshot *snapshot;
	struct bctr_baseline *baseline;
	struct bctr_window *window;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("faults"));
	start_dumper(.output = "out.json");
	assert_ok(bctr_baseline_new(&options, &baseline));
	touch_pages(1000);
	assert_ok(bctr_baseline_pause(baseline));
	assert_ok(bctr_window_begin("w", &window));
	touch_pages(5000);
	assert_ok(bctr_window_end(window, NULL));
	assert_ok(bctr_baseline_resume(baseline));
	touch_pages(2000);

	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	assert_faults(bctr_snapshot_event(snapshot, 0)->delta, 3000, 2);
	assert_faults(bctr_snapshot_event(bctr_snapshot_thread(snapshot, 0), 0)
			      ->delta,
		      3000, 2);
	assert_ok(bctr_dump_flush());
	assert_faults(json_number(last_dump("out.json"), "delta"), 5000, 1);
	bctr_snapshot_free(snapshot);
	bctr_baseline_free(baseline);
}
END_TEST

static size_t descriptors_at_fork;

static void count_in_child(void)
{
	/* Copy on write costs a child faults of its own. */
	touch_pages(PAGES);
	assert_faults(read_event("faults").total, PAGES, 10);
	ck_assert_uint_eq(count_files("/proc/self/fd"),
			  descriptors_at_fork - 1);
}

START_TEST(a_child_counts_its_own_from_zero)
{
	uint64_t before;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("faults"));
	run_thread(count_once, NULL);
	touch_pages(5 * PAGES);
	before = read_event("faults").total;
	descriptors_at_fork = count_files("/proc/self/fd");
	run_child(count_in_child);
	touch_pages(PAGES);
	assert_faults(read_event("faults").total - before, PAGES, 10);
}
END_TEST

static atomic_bool churned;

static void *churn(void *unused)
{
	for (int i = 0; i < 2000; i++)
		run_thread(count_once, NULL);
	churned = true;
	return NULL;
}

START_TEST(short_threads_leave_few_descriptors_and_no_dip)
{
	size_t before = count_files("/proc/self/fd"), most = 0;
	uint64_t last = 0;
	pthread_t churner;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("task-clock"));
	churner = start_thread(churn, NULL);
	for (bool done = false; !done;) {
		struct bctr_event event;
		size_t open;

		done = churned;
		event = read_event("task-clock");
		if (event.total < last)
			ck_abort_msg("task-clock dipped");
		last = event.total;
		open = count_files("/proc/self/fd") - before;
		most = open > most ? open : most;
	}
	join_thread(churner);
	printf("at most %zu descriptors were seen open\n", most);
	ck_assert_uint_le(count_files("/proc/self/fd") - before, 256);
	ck_assert_uint_eq(bctr_read(1), 2000);
	ck_assert_uint_gt(last, 2000 * 100);
}
END_TEST

static void *attach_and_stay(void *unused)
{
	BCTR_COUNT("g", "n", 1);
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	return NULL;
}

START_TEST(three_quarters_of_the_descriptors_stay_the_hosts)
{
	size_t before = count_files("/proc/self/fd");
	struct bctr_region *region;
	const struct bctr_snapshot *share;
	struct bctr_snapshot *snapshot;
	pthread_t threads[40];
	size_t without = 0;

	if (perf_is_missing())
		return;
	limit_descriptors(64);
	assert_ok(bctr_events_add("task-clock"));
	/*
	 * Those of ended threads are taken back before any thread goes without.
	 */
	for (int i = 0; i < 200; i++)
		run_thread(count_once, NULL);
	assert_status("task-clock", BCTR_EVENT_OK, "");

	pthread_barrier_init(&step, NULL, ARRAY_SIZE(threads) + 1);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(attach_and_stay, NULL);
	pthread_barrier_wait(&step);
	ck_assert_uint_eq(count_files("/proc/self/fd") - before, 64 / 5);
	/* Only shares go without. */
	assert_status("task-clock", BCTR_EVENT_OK, "");
	snapshot = snapshot_by_thread();
	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++)
		without += strstr(bctr_snapshot_event(share, 0)->why ?: "",
				  "a quarter") != NULL;
	ck_assert_uint_ge(without, ARRAY_SIZE(threads) - 64 / 5);
	bctr_snapshot_free(snapshot);
	pthread_barrier_wait(&step);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);
	ck_assert_uint_eq(bctr_read(1), 240);

	/* The dead still hold theirs, and a region takes them back. */
	usleep(100000);
	assert_ok(bctr_region_new("task-clock,faults,faults,faults,faults",
				  &region));
	ck_assert_int_eq(bctr_region_event(region, 0)->status, BCTR_EVENT_OK);
	bctr_region_free(region);
}
END_TEST

START_TEST(a_thread_that_went_without_is_tried_again)
{
	struct bctr_region *region;

	if (perf_is_missing())
		return;
	limit_descriptors(16);
	assert_ok(bctr_region_new("faults,faults,faults,faults", &region));
	assert_fails(bctr_events_add("faults"), EMFILE, "a quarter");
	assert_status("faults", BCTR_EVENT_UNAVAILABLE, "a quarter");
	bctr_region_free(region);
	assert_status("faults", BCTR_EVENT_PARTIAL, "a quarter");
	touch_pages(PAGES);
	assert_faults(read_event("faults").total, PAGES, 1);
	assert_status("faults", BCTR_EVENT_PARTIAL, "a quarter");
}
END_TEST

START_TEST(no_descriptor_at_all)
{
	int last = -1;

	if (perf_is_missing())
		return;
	limit_descriptors(32);
	for (int fd; (fd = dup(0)) >= 0 || (fd = dup(1)) >= 0;)
		last = fd;
	assert_fails(bctr_events_add("task-clock"), EMFILE, "ulimit -n");
	close(last);
	assert_status("task-clock", BCTR_EVENT_UNAVAILABLE,
		      "ran out of descriptors");
}
END_TEST

/* As a container's profile does. */
static bool filter_perf_event_open(uint32_t action)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
			 offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET, action),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(steps), steps };

	if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) &&
	    !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		return true;
	report_skip("there is no seccomp here to keep perf_event_open out");
	return false;
}

static const struct {
	int from_kernel, error;
	const char *why;
} refusals[] = {
	{ EPERM, EACCES, "seccomp" },
	{ EACCES, EACCES, "sysctl kernel.perf_event_paranoid=2" },
	{ ENOSYS, ENODEV, "has no perf_event_open" },
	{ ENOENT, ENODEV, "no hardware PMU" },
};

START_TEST(each_refusal_has_its_reason)
{
	if (!filter_perf_event_open(SECCOMP_RET_ERRNO |
				    refusals[_i].from_kernel))
		return;
	assert_fails(bctr_events_add("cycles"), refusals[_i].error,
		     refusals[_i].why);
	run_thread(count_once, NULL);
	start_dumper(.output = "out.json");
	assert_ok(dump_now());
	assert_dumped(last_dump("out.json"), "n", 1, 1);
	assert_contains(
		last_dump("out.json"),
		"{\"name\":\"cycles\",\"status\":\"unavailable\",\"why\":");
	assert_contains(last_dump("out.json"), refusals[_i].why);
}
END_TEST

START_TEST(without_events_there_is_no_perf_call)
{
	if (!filter_perf_event_open(SECCOMP_RET_KILL_PROCESS))
		return;
	start_dumper(.output = "out.json");
	for (int i = 0; i < 100; i++)
		run_thread(count_once, NULL);
	assert_ok(dump_now());
	assert_contains(last_dump("out.json"), "\"events\":[]");
}
END_TEST

static const struct {
	const char *list, *names, *why;
} spellings[] = {
	{ " Faults , ,cs,", "Faults|cs|", NULL },
	{ "{faults, cs:k}:u,faults:u", "faults:u|cs:k|faults:u#2|", NULL },
	{ "fualts,faults", "fualts|faults|", "`benchctr events`" },
	{ "cpu/event=1,umask=2/p,faults", "cpu/event=1,umask=2/p|faults|",
	  "use u, k or h" },
	{ "{cs,faults", "{cs|faults|", "braces" },
	{ "cycles:pp,faults", "cycles:pp|faults|", "use u, k or h" },
	{ "cs:u,faults", "cs:u|faults|", "only happens in the kernel" },
	{ "a\xff\x01,faults", "a??|faults|", "`benchctr events`" },
};

START_TEST(lists_as_people_type_them)
{
	int result = bctr_events_add(spellings[_i].list);
	const struct bctr_event *event;
	struct bctr_snapshot *snapshot;
	char names[128] = "", *end = names;

	/* Adding again changes nothing. */
	ck_assert_int_eq(bctr_events_add(spellings[_i].list), result);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	for (size_t i = 0; (event = bctr_snapshot_event(snapshot, i)); i++)
		end = stpcpy(stpcpy(end, event->name), "|");
	ck_assert_str_eq(names, spellings[_i].names);
	if (spellings[_i].why) {
		assert_fails(result, EINVAL, spellings[_i].why);
		assert_status(bctr_snapshot_event(snapshot, 0)->name,
			      BCTR_EVENT_UNAVAILABLE, spellings[_i].why);
		if (!perf_is_missing())
			assert_status("faults", BCTR_EVENT_OK, "");
	} else {
		ck_assert_int_ne(result, -EINVAL);
	}
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(too_many_events_keep_the_first)
{
	char list[1024] = "", *end = list;

	for (int i = 0; i <= BCTR_MAX_EVENTS; i++)
		end = stpcpy(end, "faults,");
	assert_fails(bctr_events_add(list), E2BIG, "64");
	assert_fails(bctr_events_add("cs"), E2BIG, "\"cs\"");
	ck_assert_str_eq(read_event("faults#64").name, "faults#64");
}
END_TEST

START_TEST(environment_warns_only_of_mistakes)
{
	capture_stderr();
	setenv("BENCHCTR_EVENTS",
	       _i ? "task-clock, instrctions" : "task-clock, instructions", 1);
	setenv("BENCHCTR_OUTPUT", "out.json", 1);
	BCTR_COUNT("g", "n", 1);
	assert_ok(dump_now());
	assert_warnings(_i);
	assert_contains(last_dump("out.json"), "\"name\":\"task-clock\"");
	assert_contains(last_dump("out.json"), "\"name\":\"instr");
}
END_TEST

static void *begin_elsewhere(void *region)
{
	assert_fails(bctr_region_begin(region), EPERM,
		     "the thread that made it");
	return NULL;
}

static void *make_region(void *region)
{
	assert_ok(bctr_region_new("task-clock", region));
	return NULL;
}

START_TEST(a_region_does_not_pass_to_the_next_thread)
{
	struct bctr_region *region;

	run_thread(make_region, &region);
	run_thread(begin_elsewhere, region);
	bctr_region_free(region);
}
END_TEST

START_TEST(a_region_counts_between_begin_and_end)
{
	size_t before = count_files("/proc/self/fd");
	struct bctr_region *region;

	if (perf_is_missing())
		return;
	assert_ok(bctr_region_new("task-clock,nonsense,faults", &region));
	assert_fails(bctr_region_end(region), EINVAL, "not begun");
	for (size_t pass = 1; pass <= 2; pass++) {
		touch_pages(500);
		assert_ok(bctr_region_begin(region));
		touch_pages(pass * 1000);
		assert_ok(bctr_region_end(region));
		assert_faults(bctr_region_event(region, 2)->delta, pass * 1000,
			      1);
	}
	assert_faults(bctr_region_event(region, 2)->total, 3000, 1);
	ck_assert_uint_gt(bctr_region_event(region, 0)->delta, 0);
	ck_assert_int_eq(bctr_region_event(region, 1)->status,
			 BCTR_EVENT_UNAVAILABLE);
	ck_assert_ptr_null(bctr_region_event(region, 3));
	run_thread(begin_elsewhere, region);
	bctr_region_free(region);
	ck_assert_uint_eq(count_files("/proc/self/fd"), before);
}
END_TEST

static int agrees_with_a_region(const struct bctr_event_description *event,
				void *seen)
{
	struct bctr_region *region;

	assert_ok(bctr_region_new(event->name, &region));
	ck_assert_int_eq(bctr_region_event(region, 0)->status ==
				 BCTR_EVENT_UNAVAILABLE,
			 event->why != NULL);
	if (event->why)
		assert_lacks(event->why, "name");
	bctr_region_free(region);
	return ++*(int *)seen == 61 ? 7 : 0;
}

START_TEST(the_list_says_which_events_open)
{
	int seen = 0;

	/* The generic ones; the visitor ends the list after them. */
	ck_assert_int_eq(bctr_events_list(agrees_with_a_region, &seen), 7);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, page_faults_are_the_pages_touched, 0, 4);
	tcase_add_test(tests, task_clock_is_the_threads_cpu_time);
	tcase_add_test(tests, a_threads_baseline_has_its_own_events);
	tcase_add_test(tests, events_follow_baselines_windows_and_threads);
	tcase_add_test(tests, a_child_counts_its_own_from_zero);
	tcase_add_test(tests, short_threads_leave_few_descriptors_and_no_dip);
	tcase_add_test(tests, three_quarters_of_the_descriptors_stay_the_hosts);
	tcase_add_test(tests, a_thread_that_went_without_is_tried_again);
	tcase_add_test(tests, no_descriptor_at_all);
	tcase_add_loop_test(tests, each_refusal_has_its_reason, 0,
			    ARRAY_SIZE(refusals));
	tcase_add_test(tests, without_events_there_is_no_perf_call);
	tcase_add_loop_test(tests, lists_as_people_type_them, 0,
			    ARRAY_SIZE(spellings));
	tcase_add_test(tests, too_many_events_keep_the_first);
	tcase_add_loop_test(tests, environment_warns_only_of_mistakes, 0, 2);
	tcase_add_test(tests, a_region_counts_between_begin_and_end);
	tcase_add_test(tests, a_region_does_not_pass_to_the_next_thread);
	tcase_add_test(tests, the_list_says_which_events_open);
}

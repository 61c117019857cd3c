// SPDX-License-Identifier: MIT
/* Hosts with fork hooks, fault handlers, locks and habits of their own. */
#include "tests/support/process.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t heap_locked, forking;

static void *collect(void *unused)
{
	struct bctr_window *window;

	pthread_mutex_lock(&heap_lock);
	assert_ok(bctr_window_begin("gc", &window));
	sem_post(&heap_locked);
	wait_for_post(&forking);
	assert_ok(bctr_window_end(window, NULL));
	pthread_mutex_unlock(&heap_lock);
	return NULL;
}

static void before_fork(void)
{
	sem_post(&forking);
	pthread_mutex_lock(&heap_lock);
	assert_ok(bctr_dump_flush());
}

static void in_parent(void)
{
	pthread_mutex_unlock(&heap_lock);
}

static void in_child(void)
{
	if (bctr_dumper_stop_all())
		_exit(1);
}

static void leave(void)
{
	_exit(0);
}

START_TEST(fork_hooks_may_wait_for_us_and_call_us)
{
	pthread_t collector;

	if (skip_threads_after_fork())
		return;
	sem_init(&heap_locked, 0, 0);
	sem_init(&forking, 0, 0);
	pthread_atfork(before_fork, in_parent, in_child);
	start_dumper(.output = "%p.json");
	collector = start_thread(collect, NULL);
	wait_for_post(&heap_locked);
	run_child(leave);
	join_thread(collector);
	assert_reason(last_dump(path_with_pid("", getpid())), "window");
}
END_TEST

static int64_t *guarded;

static void lift_guard(int number)
{
	mprotect(guarded, 1, PROT_READ);
}

static int64_t read_guarded(void *unused)
{
	return *guarded + 7;
}

START_TEST(a_gauge_may_fault_on_a_dump_thread)
{
	guarded = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	set_handler(SIGSEGV, lift_guard);
	assert_ok(bctr_gauge_register("gc", "heap", read_guarded, NULL));
	start_dumper(.output = "out.json");
	assert_ok(dump_now());
	ck_assert_uint_eq(json_number(last_dump("out.json"), "value"), 7);
}
END_TEST

static int64_t count_calls(void *calls)
{
	return ++*(int *)calls;
}

START_TEST(gauges_run_only_where_their_value_shows)
{
	struct bctr_baseline *baseline;
	struct bctr_window *window;
	int calls = 0;

	assert_ok(bctr_gauge_register("g", "calls", count_calls, &calls));
	assert_ok(bctr_baseline_new(NULL, &baseline));
	assert_ok(bctr_baseline_pause(baseline));
	assert_ok(bctr_baseline_resume(baseline));
	assert_ok(bctr_baseline_reset(baseline));
	assert_ok(bctr_window_begin("w", &window));
	ck_assert_int_eq(calls, 0);
	assert_ok(bctr_window_end(window, NULL));
	ck_assert_int_eq(calls, 1);
	bctr_baseline_free(baseline);
}
END_TEST

START_TEST(stopping_a_dumper_that_never_started_stops_no_other)
{
	struct bctr_dumper *failed;

	start_dumper(.output = "out.json");
	ck_assert_int_lt(
		bctr_dumper_start(DUMP_OPTIONS(.signal = SIGKILL), &failed), 0);
	assert_ok(bctr_dumper_stop(failed));
	assert_ok(dump_now());
	assert_reason(last_dump("out.json"), "request");
}
END_TEST

static void print_half_a_line_early(void)
{
	redirect_to_file(STDOUT_FILENO, "stdout");
	start_dumper(.output = "Stdout", .format = BCTR_FORMAT_JSON);
	printf("one ");
	fflush(stdout);
	printf("line\n");
}

START_TEST(last_dump_follows_buffered_stdout)
{
	run_child(print_half_a_line_early);
	assert_contains(read_file("stdout"), "one line\n{\"schema\"");
}
END_TEST

static void *count_late(void *unused)
{
	/* Past the dumpers' first look for other threads. */
	usleep(1200000);
	BCTR_COUNT("g", "n", 5);
	return NULL;
}

static void end_main_thread(void)
{
	start_dumper(.output = "a.json");
	start_dumper(.output = "b.json");
	start_thread(count_late, NULL);
	pthread_exit(NULL);
}

START_TEST(dump_threads_do_not_outlive_the_host)
{
	if (getenv("BENCHCTR_TEST_EMULATED") || UNDER_ASAN) {
		report_skip(
			"the emulator or sanitizer keeps threads of its own");
		return;
	}
	if (skip_under_musl(
		    "musl 1.2.3 hangs if a forked child's main thread exits"))
		return;
	run_child(end_main_thread);
	assert_dumped(last_dump("a.json"), "n", 5, 5);
	assert_reason(last_dump("b.json"), "exit");
}
END_TEST

START_TEST(dumps_tell_of_names_that_the_macro_lost)
{
	start_dumper(.output = "out.json");
	start_dumper(.output = "out.txt");
	for (size_t i = 0; i < 2; i++) {
		BCTR_COUNT("g", "bad\n", 1);
		BCTR_COUNT("g", "ab\0cd"[0] ? &"ab\0cd"[3 * i] : "", 1);
	}
	assert_ok(dump_now());
	ck_assert_uint_eq(json_number(last_dump("out.json"), "refused"), 1);
	assert_dumped(last_dump("out.json"), "cd", 1, 1);
	assert_contains(read_file("out.txt"), "1 registration(s) were refused");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, fork_hooks_may_wait_for_us_and_call_us);
	tcase_add_test(tests, a_gauge_may_fault_on_a_dump_thread);
	tcase_add_test(tests, gauges_run_only_where_their_value_shows);
	tcase_add_test(tests,
		       stopping_a_dumper_that_never_started_stops_no_other);
	tcase_add_test(tests, last_dump_follows_buffered_stdout);
	tcase_add_test(tests, dump_threads_do_not_outlive_the_host);
	tcase_add_test(tests, dumps_tell_of_names_that_the_macro_lost);
}

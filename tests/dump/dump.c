// SPDX-License-Identifier: MIT
/* Dumpers started from the API: what triggers them, and what they write. */
#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUT "out.json"

static void count_words(uint64_t n)
{
	BCTR_COUNT("gc", "words", n);
}

START_TEST(a_signal_brings_a_dump)
{
	start_dumper(.output = OUT, .signal = SIGUSR1);
	count_words(100);
	kill(getpid(), SIGUSR1);
	wait_for_text(OUT, "\n", 1);
	count_words(20);
	raise(SIGUSR1);
	assert_ok(bctr_dump_flush());

	ck_assert_uint_eq(count_dumps(OUT), 2);
	assert_reason(nth_dump(OUT, 1), "signal");
	assert_dumped(nth_dump(OUT, 1), "words", 100, 100);
	assert_dumped(nth_dump(OUT, 2), "words", 120, 20);
	ck_assert_uint_eq(json_number(nth_dump(OUT, 2), "seq"), 2);
	ck_assert_int_eq(json_number(nth_dump(OUT, 2), "pid"), getpid());
}
END_TEST

START_TEST(a_signal_during_a_dump_brings_another)
{
	start_dumper(.output = OUT, .signal = SIGUSR1);
	hold_a_dump();
	count_words(7);
	raise(SIGUSR1);
	release_the_dump();

	wait_for_text(OUT, "\n", 2);
	assert_reason(nth_dump(OUT, 2), "signal");
	ck_assert_uint_eq(json_number(json_counter(nth_dump(OUT, 2), "words"),
				      "total"),
			  7);
}
END_TEST

static void request_a_dump(int number)
{
	bctr_dump_request();
}

START_TEST(a_signal_with_a_handler_is_refused)
{
	set_handler(SIGUSR1, request_a_dump);
	assert_fails(bctr_dumper_start(DUMP_OPTIONS(.output = "refused.json",
						    .signal = SIGUSR1),
				       NULL),
		     EBUSY, "bctr_dump_request");

	/* The host's handler is still there, and can do as it was told. */
	start_dumper(.output = OUT);
	raise(SIGUSR1);
	assert_ok(bctr_dump_flush());
	assert_reason(last_dump(OUT), "request");
	ck_assert_uint_eq(count_dumps("refused.json"), 0);
}
END_TEST

START_TEST(dumpers_share_a_signal_until_the_last_stops)
{
	struct bctr_dumper *first =
		start_dumper(.output = "first.json", .signal = SIGUSR1);
	struct bctr_dumper *second =
		start_dumper(.output = "second.json", .signal = SIGUSR1);

	raise(SIGUSR1);
	assert_ok(bctr_dumper_stop(first));
	assert_ok(bctr_dump_flush());
	raise(SIGUSR1);
	assert_ok(bctr_dump_flush());
	assert_reason(nth_dump("first.json", 1), "signal");
	ck_assert_uint_eq(count_dumps("second.json"), 2);

	assert_ok(bctr_dumper_stop(second));
	ck_assert(has_default_action(SIGUSR1));
}
END_TEST

START_TEST(the_dump_thread_takes_none_of_the_hosts_signals)
{
	sigset_t awaited;
	int number;

	start_dumper(.output = OUT);
	assert_ok(dump_now());
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGUSR2);
	pthread_sigmask(SIG_BLOCK, &awaited, NULL);

	/* This kills the process if any thread has it unblocked. */
	kill(getpid(), SIGUSR2);
	assert_ok(dump_now());
	ck_assert_int_eq(sigwait(&awaited, &number), 0);
}
END_TEST

START_TEST(a_timer_brings_dumps)
{
	count_words(5);
	start_dumper(.output = OUT, .interval_ns = 10 * NS_PER_MS);
	wait_for_text(OUT, "\n", 3);
	assert_ok(bctr_dumper_stop_all());

	assert_reason(nth_dump(OUT, 3), "interval");
	assert_dumped(nth_dump(OUT, 1), "words", 5, 5);
	assert_dumped(nth_dump(OUT, 3), "words", 5, 0);
	/* A busy machine can make a timer late, but never early. */
	ck_assert_uint_ge(json_number(nth_dump(OUT, 3), "elapsed_ns"),
			  30 * NS_PER_MS);
}
END_TEST

START_TEST(intervals_tile_the_run)
{
	uint64_t covered = 0;

	start_dumper(.output = OUT);
	for (int i = 0; i < 3; i++) {
		assert_ok(dump_now());
		covered += json_number(last_dump(OUT), "interval_ns");
		ck_assert_uint_eq(json_number(last_dump(OUT), "elapsed_ns"),
				  covered);
	}
}
END_TEST

START_TEST(flush_waits_for_each_request)
{
	start_dumper(.output = OUT);
	for (size_t i = 1; i <= 100; i++) {
		count_words(2);
		assert_ok(dump_now());
		ck_assert_uint_eq(count_dumps(OUT), i);
	}
	assert_reason(last_dump(OUT), "request");
	assert_dumped(last_dump(OUT), "words", 200, 2);
}
END_TEST

START_TEST(flush_asks_for_nothing_itself)
{
	assert_ok(dump_now());
	start_dumper(.output = OUT);
	assert_ok(bctr_dump_flush());
	ck_assert_uint_eq(count_dumps(OUT), 0);
}
END_TEST

static void *count_and_end_window(void *window)
{
	count_words(100);
	assert_ok(bctr_window_end(window, NULL));
	return NULL;
}

START_TEST(windows_overlap_and_change_threads)
{
	struct bctr_window *parse, *compile;
	struct bctr_snapshot *snapshot;

	start_dumper(.output = OUT);
	count_words(1);
	assert_ok(bctr_window_begin("parse", &parse));
	count_words(10);
	assert_ok(bctr_window_begin("compile", &compile));
	run_thread(count_and_end_window, parse);
	count_words(1000);
	assert_ok(bctr_window_end(compile, &snapshot));
	count_words(10000);
	assert_ok(bctr_dump_flush());

	assert_reason(nth_dump(OUT, 1), "window");
	assert_contains(nth_dump(OUT, 1), "\"window\":\"parse\"");
	assert_dumped(nth_dump(OUT, 1), "words", 111, 110);
	assert_contains(nth_dump(OUT, 2), "\"window\":\"compile\"");
	assert_dumped(nth_dump(OUT, 2), "words", 1111, 1100);
	ck_assert_uint_eq(must_find(snapshot, "gc", "words")->delta, 1100);
	bctr_snapshot_free(snapshot);

	/* The windows left the dumper's own baseline where it was. */
	assert_ok(dump_now());
	assert_dumped(nth_dump(OUT, 3), "words", 11111, 11111);
}
END_TEST

START_TEST(windows_never_merge_and_keep_their_order)
{
	enum {
		WINDOWS = 50
	};

	start_dumper(.output = OUT);
	hold_a_dump();
	for (int i = 1; i <= WINDOWS; i++) {
		struct bctr_window *window;

		assert_ok(bctr_window_begin("round", &window));
		count_words(i);
		assert_ok(bctr_window_end(window, NULL));
	}
	release_the_dump();
	assert_ok(bctr_dumper_stop_all());

	for (int i = 1; i <= WINDOWS; i++)
		assert_dumped(nth_dump(OUT, 1 + i), "words", i * (i + 1) / 2,
			      i);
}
END_TEST

START_TEST(stop_writes_a_last_dump_and_no_more)
{
	struct bctr_dumper *dumper = start_dumper(.output = OUT);

	count_words(3);
	assert_ok(bctr_dumper_stop(dumper));
	assert_ok(dump_now());
	ck_assert_uint_eq(count_dumps(OUT), 1);
	assert_reason(last_dump(OUT), "exit");
	assert_dumped(last_dump(OUT), "words", 3, 3);
}
END_TEST

START_TEST(stop_leaves_no_descriptor_open)
{
	size_t descriptors = count_files("/proc/self/fd");

	for (int i = 0; i < 2 * BCTR_MAX_DUMPERS; i++)
		assert_ok(bctr_dumper_stop(start_dumper(.output = OUT)));
	ck_assert_uint_eq(count_dumps(OUT), 2 * BCTR_MAX_DUMPERS);
	ck_assert_uint_eq(count_files("/proc/self/fd"), descriptors);
}
END_TEST

static void count_at_exit(void)
{
	count_words(10);
}

static void dump_only_at_exit(void)
{
	atexit(count_at_exit);
	assert_ok(bctr_dumper_start(DUMP_OPTIONS(.output = OUT), NULL));
	start_dumper(.output = "none.json", .flags = BCTR_DUMP_NO_LAST);
	count_words(1);
}

START_TEST(the_exit_dump_comes_after_the_hosts_exit_handlers)
{
	run_child(dump_only_at_exit);
	ck_assert_uint_eq(count_dumps(OUT), 1);
	assert_reason(last_dump(OUT), "exit");
	assert_dumped(last_dump(OUT), "words", 11, 11);
	ck_assert_uint_eq(count_dumps("none.json"), 0);
}
END_TEST

START_TEST(each_dumper_has_its_own_baseline)
{
	start_dumper(.output = "often.json", .signal = SIGUSR1);
	start_dumper(.output = "seldom.json", .signal = SIGUSR2);
	count_words(10);
	raise(SIGUSR1);
	assert_ok(bctr_dump_flush());
	count_words(5);
	assert_ok(dump_now());

	ck_assert_uint_eq(count_dumps("often.json"), 2);
	assert_dumped(last_dump("often.json"), "words", 15, 5);
	ck_assert_uint_eq(count_dumps("seldom.json"), 1);
	assert_dumped(last_dump("seldom.json"), "words", 15, 15);
}
END_TEST

START_TEST(one_dumper_too_many_is_refused)
{
	for (int i = 0; i < BCTR_MAX_DUMPERS; i++)
		start_dumper(.output = OUT);
	assert_fails(bctr_dumper_start(DUMP_OPTIONS(.output = OUT), NULL),
		     ENOSPC, "16");
	assert_ok(bctr_dumper_stop_all());
	assert_ok(bctr_dumper_start(DUMP_OPTIONS(.output = OUT), NULL));
}
END_TEST

START_TEST(dumpers_that_share_a_file_take_turns)
{
	enum {
		DUMPERS = 8,
		ROUNDS = 30
	};

	/* Long lines, so that one dumper comes while another is writing. */
	add_filler_counters(2000);
	for (int i = 0; i < DUMPERS; i++)
		start_dumper(.output = OUT);
	for (int i = 0; i < ROUNDS; i++)
		assert_ok(dump_now());
	ck_assert_uint_eq(count_dumps(OUT), DUMPERS * ROUNDS);
}
END_TEST

START_TEST(a_filter_applies_to_its_dumper_alone)
{
	char filter[] = "gc/*,-gc/debug*";
	struct bctr_window *window;

	start_dumper(.output = OUT, .filter = filter);
	start_dumper(.output = "all.json");
	memset(filter, 'x', strlen(filter)); /* the dumper must have a copy */
	assert_ok(bctr_window_begin("phase", &window));
	count_words(1);
	BCTR_COUNT("gc", "debug_checks", 1);
	BCTR_COUNT("jit", "inlined", 1);
	assert_ok(bctr_window_end(window, NULL));
	assert_ok(dump_now());

	ck_assert_uint_eq(count_matches(read_file(OUT), "words"), 2);
	assert_lacks(read_file(OUT), "debug_checks");
	assert_lacks(read_file(OUT), "inlined");
	ck_assert_uint_eq(count_matches(read_file("all.json"), "inlined"), 2);
}
END_TEST

static void *count_as_worker(void *unused)
{
	char tid[32];

	pthread_setname_np(pthread_self(), "worker");
	count_words(30);
	assert_ok(dump_now());
	count_words(4);
	assert_ok(dump_now());
	snprintf(tid, sizeof(tid), "\"tid\":%d,", gettid());
	assert_contains(last_dump(OUT), tid);
	return NULL;
}

START_TEST(the_view_by_thread_is_there_if_asked_for)
{
	start_dumper(.output = OUT, .flags = BCTR_DUMP_THREADS);
	start_dumper(.output = "plain.json");
	count_words(500);
	run_thread(count_as_worker, NULL);

	assert_dumped(last_dump(OUT), "words", 534, 4);
	assert_dumped(json_counter(last_dump(OUT), "worker"), "words", 34, 4);
	assert_lacks(read_file("plain.json"), "\"threads\"");
}
END_TEST

static const struct {
	const char *output;
	enum bctr_format format;
	const char *mark;
} formats[] = {
	{ "a.json", BCTR_FORMAT_DEFAULT, "{\"schema\":1," },
	{ "a.jsonl", BCTR_FORMAT_DEFAULT, "{\"schema\":1," },
	{ "a.json.csv", BCTR_FORMAT_DEFAULT, "seq,reason," },
	{ "a.prom", BCTR_FORMAT_DEFAULT, "benchctr_total{" },
	{ "a.log", BCTR_FORMAT_DEFAULT, "  words\n" },
	{ "json", BCTR_FORMAT_DEFAULT, "  words\n" },
	{ "a.json", BCTR_FORMAT_TEXT, "  words\n" },
	{ "a.csv", BCTR_FORMAT_GRAAL, "dynamic counters;gc;words;6\n" },
};

START_TEST(the_format_defaults_from_the_extension)
{
	start_dumper(.output = formats[_i].output,
		     .format = formats[_i].format);
	count_words(6);
	assert_ok(dump_now());
	assert_contains(read_file(formats[_i].output), formats[_i].mark);
}
END_TEST

START_TEST(the_default_is_text_on_stderr)
{
	capture_stderr();
	assert_ok(bctr_dumper_start(NULL, NULL));
	count_words(6);
	assert_ok(bctr_dumper_stop_all());
	assert_contains(read_file(STDERR_LOG), "  words\n");
	ck_assert_int_ge(fcntl(STDERR_FILENO, F_GETFD), 0);
}
END_TEST

START_TEST(percent_p_is_the_pid)
{
	start_dumper(.output = "100%s-%p.json");
	assert_ok(dump_now());
	ck_assert_uint_eq(count_dumps(path_with_pid("100%s-", getpid())), 1);
}
END_TEST

START_TEST(a_csv_file_has_one_header)
{
	count_words(1);
	for (int run = 0; run < 2; run++) {
		start_dumper(.output = "out.csv");
		assert_ok(dump_now());
		assert_ok(bctr_dumper_stop_all());
	}
	ck_assert_int_eq(strncmp(read_file("out.csv"), "seq,reason,", 11), 0);
	ck_assert_uint_eq(count_matches(read_file("out.csv"), "seq,"), 1);
	ck_assert_uint_eq(count_matches(read_file("out.csv"), ",words,"), 4);
}
END_TEST

START_TEST(a_prometheus_file_is_always_whole)
{
	size_t length;

	add_filler_counters(1000);
	start_dumper(.output = "out.prom", .interval_ns = NS_PER_MS);
	assert_ok(dump_now());
	assert_contains(read_file("out.prom"), "\"999\"} 1\n");
	length = strlen(read_file("out.prom"));
	for (int i = 0; i < 3000; i++)
		ck_assert_uint_eq(strlen(read_file("out.prom")), length);
	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

START_TEST(a_prometheus_file_is_replaced_and_not_rewritten)
{
	struct stat status;

	umask(022);
	start_dumper(.output = "out.prom");
	count_words(111);
	assert_ok(dump_now());
	ck_assert_int_eq(link("out.prom", "being-read"), 0);
	count_words(111);
	assert_ok(dump_now());

	assert_contains(read_file("being-read"), "\"words\"} 111\n");
	assert_contains(read_file("out.prom"), "\"words\"} 222\n");
	assert_lacks(read_file("out.prom"), "} 111\n");
	/* The collector runs as another user. */
	ck_assert_int_eq(stat("out.prom", &status), 0);
	ck_assert_uint_eq(status.st_mode & 0777, 0644);
}
END_TEST

START_TEST(a_relative_path_stays_put_after_chdir)
{
	start_dumper(.output = OUT);
	start_dumper(.output = "out.prom");
	count_words(1);
	ck_assert_int_eq(mkdir("elsewhere", 0700), 0);
	ck_assert_int_eq(chdir("elsewhere"), 0);
	assert_ok(dump_now());

	ck_assert_uint_eq(count_files("."), 0);
	ck_assert_uint_eq(count_dumps("../" OUT), 1);
	assert_contains(read_file("../out.prom"), "words");
}
END_TEST

#define SIZED .size = sizeof(struct bctr_dump_options)

static const struct {
	struct bctr_dump_options options;
	const char *cause;
} bad_options[] = {
	{ { .output = OUT }, "size" },
	{ { SIZED, .interval_ns = NS_PER_MS - 1 }, "interval" },
	{ { SIZED, .format = 99 }, "format" },
	{ { SIZED, .flags = 0x80000000 }, "flags" },
	{ { SIZED, .signal = -1 }, "signal" },
	{ { SIZED, .signal = 1000 }, "signal" },
	{ { SIZED, .signal = SIGKILL }, "signal" },
	{ { SIZED, .signal = SIGSEGV }, "signal" },
};

START_TEST(bad_options_start_nothing)
{
	long threads = process_status("Threads");

	capture_stderr();
	assert_fails(bctr_dumper_start(&bad_options[_i].options, NULL), EINVAL,
		     bad_options[_i].cause);
	ck_assert_int_eq(process_status("Threads"), threads);
	assert_ok(dump_now());
	assert_warnings(0);
}
END_TEST

START_TEST(options_can_be_set_from_text)
{
	struct bctr_dump_options options = { SIZED };

	assert_ok(bctr_dump_options_set(&options, "output", OUT));
	assert_ok(bctr_dump_options_set(&options, "Interval", "1.5s"));
	assert_ok(bctr_dump_options_set(&options, "THREADS", "1"));
	assert_fails(bctr_dump_options_set(&options, "interval", "soon"),
		     EINVAL, "ms");
	assert_fails(bctr_dump_options_set(&options, "colour", "1"), EINVAL,
		     "colour");

	ck_assert_str_eq(options.output, OUT);
	ck_assert_uint_eq(options.interval_ns, 1500 * NS_PER_MS);
	ck_assert_uint_eq(options.flags, BCTR_DUMP_THREADS);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_signal_brings_a_dump);
	tcase_add_test(tests, a_signal_during_a_dump_brings_another);
	tcase_add_test(tests, a_signal_with_a_handler_is_refused);
	tcase_add_test(tests, dumpers_share_a_signal_until_the_last_stops);
	tcase_add_test(tests, the_dump_thread_takes_none_of_the_hosts_signals);
	tcase_add_test(tests, a_timer_brings_dumps);
	tcase_add_test(tests, intervals_tile_the_run);
	tcase_add_test(tests, flush_waits_for_each_request);
	tcase_add_test(tests, flush_asks_for_nothing_itself);
	tcase_add_test(tests, windows_overlap_and_change_threads);
	tcase_add_test(tests, windows_never_merge_and_keep_their_order);
	tcase_add_test(tests, stop_writes_a_last_dump_and_no_more);
	tcase_add_test(tests, stop_leaves_no_descriptor_open);
	tcase_add_test(tests,
		       the_exit_dump_comes_after_the_hosts_exit_handlers);
	tcase_add_test(tests, each_dumper_has_its_own_baseline);
	tcase_add_test(tests, one_dumper_too_many_is_refused);
	tcase_add_test(tests, dumpers_that_share_a_file_take_turns);
	tcase_add_test(tests, a_filter_applies_to_its_dumper_alone);
	tcase_add_test(tests, the_view_by_thread_is_there_if_asked_for);
	tcase_add_loop_test(tests, the_format_defaults_from_the_extension, 0,
			    ARRAY_SIZE(formats));
	tcase_add_test(tests, the_default_is_text_on_stderr);
	tcase_add_test(tests, percent_p_is_the_pid);
	tcase_add_test(tests, a_csv_file_has_one_header);
	tcase_add_test(tests, a_prometheus_file_is_always_whole);
	tcase_add_test(tests, a_prometheus_file_is_replaced_and_not_rewritten);
	tcase_add_test(tests, a_relative_path_stays_put_after_chdir);
	tcase_add_loop_test(tests, bad_options_start_nothing, 0,
			    ARRAY_SIZE(bad_options));
	tcase_add_test(tests, options_can_be_set_from_text);
}

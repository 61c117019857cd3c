// SPDX-License-Identifier: MIT
/* What the dumps of windows hold, and what they leave out. */
#include "tests/support/process.h"

#include <stdio.h>
#include <unistd.h>

#define OUT "out.json"

static struct bctr_window *window;

static void begin(void)
{
	assert_ok(bctr_window_begin("gc", &window));
}

/* Returns the line that OUT got for it, if a dumper writes there. */
static const char *end(void)
{
	assert_ok(bctr_window_end(window, NULL));
	assert_ok(bctr_dump_flush());
	return access(OUT, F_OK) ? "" : last_dump(OUT);
}

static const char *empty_window(void)
{
	begin();
	return end();
}

static size_t count_rows(const char *dump)
{
	return count_matches(dump, "\"total\":");
}

START_TEST(many_windows_have_only_what_moved)
{
	enum {
		WINDOWS = 2000
	};
	struct bctr_family cells;

	assert_ok(bctr_family_register("vm", "sites", 7000, NULL, &cells));
	for (int i = 0; i < 7000; i++)
		bctr_family_add(&cells, i, 1);
	start_dumper(.output = OUT, .flags = BCTR_DUMP_NO_LAST);
	start_dumper(.output = "out.txt", .flags = BCTR_DUMP_NO_LAST);
	for (int i = 0; i < WINDOWS; i++) {
		begin();
		bctr_family_add(&cells, 3 * i, 2);
		assert_ok(bctr_window_end(window, NULL));
	}
	assert_ok(bctr_dumper_stop_all());

	ck_assert_uint_eq(count_dumps(OUT), WINDOWS);
	ck_assert_uint_eq(count_rows(read_file(OUT)), 7000 + WINDOWS - 1);
	ck_assert_uint_eq(json_number(last_dump(OUT), "seq"), WINDOWS);
	ck_assert_uint_eq(json_number(last_dump(OUT), "key"), 3 * WINDOWS - 3);
	assert_dumped(last_dump(OUT), "sites", 3, 2);
	/* No one reads text back, so even its first has only the one. */
	ck_assert_uint_lt(count_matches(read_file("out.txt"), "\n"),
			  5 * WINDOWS);
}
END_TEST

START_TEST(a_reader_can_tell_every_total)
{
	struct bctr_family live;
	const char *dump;

	start_dumper(.output = OUT);
	assert_ok(bctr_family_register("gc", "live", 4, NULL, &live));
	must_register("gc", "never");
	bctr_family_add(&live, 1, 4);
	dump = empty_window();
	assert_dumped(dump, "never", 0, 0);
	assert_dumped(dump, "live", 4, 0);
	ck_assert_uint_eq(count_rows(empty_window()), 0);

	BCTR_COUNT("gc", "between", 7);
	must_register("gc", "late");
	bctr_family_add(&live, 1, -4);
	dump = empty_window();
	ck_assert_uint_eq(count_rows(dump), 3);
	assert_dumped(dump, "between", 7, 0);
	assert_dumped(dump, "late", 0, 0);
	assert_dumped(dump, "live", 0, 0);
	ck_assert_uint_eq(count_rows(empty_window()), 0);
}
END_TEST

static void expect_all_again(void)
{
	assert_dumped(empty_window(), "words", 0, 0);
}

START_TEST(a_new_file_or_process_is_told_again)
{
	start_dumper(.output = OUT,
		     .flags = BCTR_DUMP_CHILDREN | BCTR_DUMP_NO_LAST);
	BCTR_COUNT("gc", "words", 7);
	empty_window();
	assert_ok(rename(OUT, "old.json"));
	empty_window();
	assert_dumped(empty_window(), "words", 7, 0);
	ck_assert_uint_eq(count_rows(empty_window()), 0);
	if (!skip_threads_after_fork())
		run_child(expect_all_again);
}
END_TEST

START_TEST(a_distribution_has_the_figures_of_its_window)
{
	BCTR_SIZED(bctr_distribution_options, options, .unit = "ns",
		   .description = "A pause");
	struct bctr_distribution pauses;
	const char *dump;

	start_dumper(.output = OUT);
	start_dumper(.output = "out.csv");
	assert_ok(bctr_distribution_register("gc", "pause", &options, &pauses));
	bctr_distribution_add(&pauses, 5000);
	assert_contains(empty_window(), "A pause");

	begin();
	for (int value = 1; value <= 10; value++)
		bctr_distribution_add(&pauses, value);
	dump = end();
	ck_assert_uint_eq(count_rows(dump), 10);
	assert_contains(dump, "\"unit\":\"ns\",\"sum\":5055,"
			      "\"delta_count\":10,\"delta_sum\":55,");
	ck_assert_uint_eq(json_number(dump, "delta_p90"), 9);
	assert_lacks(dump, "A pause");
	assert_contains(read_file("out.csv"), "pause,sum,5055,55,");
	assert_contains(read_file("out.csv"), "pause,p90,,9,");

	begin();
	bctr_distribution_add(&pauses, 0);
	assert_contains(end(), "\"sum\":5055,\"delta_count\":1,");
	assert_lacks(empty_window(), "pause");
}
END_TEST

static void *count_as_worker(void *name)
{
	pthread_setname_np(pthread_self(), name);
	BCTR_COUNT("gc", "words", 3);
	return NULL;
}

START_TEST(threads_that_did_nothing_are_left_out)
{
	const char *dump;

	start_dumper(.output = OUT, .flags = BCTR_DUMP_THREADS);
	BCTR_COUNT("gc", "still", 1);
	run_thread(count_as_worker, (void *)"earlier");
	empty_window();
	begin();
	run_thread(count_as_worker, (void *)"worker");
	dump = end();
	assert_dumped(dump, "words", 6, 3);
	assert_dumped(strstr(dump, "worker"), "words", 3, 3);
	ck_assert_uint_eq(count_rows(dump), 2);
	assert_lacks(dump, "earlier");
}
END_TEST

static int64_t read_level(void *level)
{
	return *(int64_t *)level;
}

START_TEST(gauges_are_in_every_window)
{
	static int64_t level = 90;

	assert_ok(bctr_gauge_register("gc", "heap", read_level, &level));
	empty_window();
	level = 40;
	start_dumper(.output = OUT);
	empty_window();
	assert_contains(empty_window(), "\"value\":40,\"peak\":90}");
}
END_TEST

START_TEST(prometheus_keeps_every_series)
{
	start_dumper(.output = "out.prom");
	BCTR_COUNT("gc", "still", 5);
	empty_window();
	begin();
	BCTR_COUNT("gc", "moved", 6);
	end();
	assert_contains(read_file("out.prom"), "\"still\"} 5\n");
	assert_contains(read_file("out.prom"), "\"moved\"} 6\n");
}
END_TEST

/* The second finds the dumper's thread asleep, and does not wake it. */
START_TEST(windows_come_out_with_no_flush)
{
	start_dumper(.output = OUT);
	empty_window();
	begin();
	assert_ok(bctr_window_end(window, NULL));
	wait_for_text(OUT, "\"window\":", 2);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, many_windows_have_only_what_moved);
	tcase_add_test(tests, a_reader_can_tell_every_total);
	tcase_add_test(tests, a_new_file_or_process_is_told_again);
	tcase_add_test(tests, a_distribution_has_the_figures_of_its_window);
	tcase_add_test(tests, threads_that_did_nothing_are_left_out);
	tcase_add_test(tests, gauges_are_in_every_window);
	tcase_add_test(tests, prometheus_keeps_every_series);
	tcase_add_test(tests, windows_come_out_with_no_flush);
}

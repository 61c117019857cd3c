// SPDX-License-Identifier: MIT
/* The BENCHCTR_* variables, which the library reads at its first use. */
#include "tests/support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define OUT "out.json"

static const char *const variables[] = {
	"BENCHCTR_OUTPUT",   "BENCHCTR_FORMAT",	    "BENCHCTR_INTERVAL",
	"BENCHCTR_SIGNAL",   "BENCHCTR_FILTER",	    "BENCHCTR_EVENTS",
	"BENCHCTR_THREADS",  "BENCHCTR_CHILDREN",   "BENCHCTR_ROWS",
	"BENCHCTR_CAPACITY", "BENCHCTR_GROUPS_OFF",
};

struct setting {
	const char *variable;
	const char *value;
};

static void set(const char *variable, const char *value)
{
	ck_assert_int_eq(setenv(variable, value, 1), 0);
}

static void count(void)
{
	BCTR_COUNT("gc", "words", 42);
	BCTR_COUNT("gc", "debug_checks", 2);
	BCTR_COUNT("jit", "inlined", 3);
}

static void count_and_expect_no_trace(void)
{
	long threads = process_status("Threads");
	size_t descriptors = count_files("/proc/self/fd");
	struct sigaction before[NSIG] = { 0 };

	for (int number = 1; number < NSIG; number++)
		sigaction(number, NULL, &before[number]);
	count();
	assert_ok(dump_now());
	ck_assert_uint_eq(bctr_read(must_register("gc", "words")), 42);

	ck_assert_int_eq(process_status("Threads"), threads);
	ck_assert_uint_eq(count_files("/proc/self/fd"), descriptors);
	for (int number = 1; number < NSIG; number++) {
		struct sigaction after = { 0 };

		sigaction(number, NULL, &after);
		ck_assert_msg(after.sa_handler == before[number].sa_handler,
			      "signal %d has a new handler", number);
	}
}

static void assert_no_output_from(void (*run)(void))
{
	capture_stderr();
	redirect_to_file(STDOUT_FILENO, STDERR_LOG);
	run_child(run);
	ck_assert_str_eq(read_file(STDERR_LOG), "");
	ck_assert_uint_eq(count_files("."), 1);
}

START_TEST(no_settings_mean_no_thread_handler_or_output)
{
	assert_no_output_from(count_and_expect_no_trace);
}
END_TEST

START_TEST(empty_values_are_no_settings)
{
	for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
		set(variables[i], "");
	assert_no_output_from(count_and_expect_no_trace);
}
END_TEST

START_TEST(registry_settings_start_no_dumper)
{
	set("BENCHCTR_CAPACITY", "64k");
	set("BENCHCTR_GROUPS_OFF", "jit");
	assert_no_output_from(count_and_expect_no_trace);
}
END_TEST

static void opt_out_and_count(void)
{
	struct bctr_options options = { .size = sizeof(options),
					.flags = BCTR_INIT_NO_ENV };

	assert_ok(bctr_init(&options));
	count_and_expect_no_trace();
}

START_TEST(a_host_can_opt_out)
{
	set("BENCHCTR_OUTPUT", OUT);
	set("BENCHCTR_SIGNAL", "USR1");
	set("BENCHCTR_INTERVAL", "bad");
	set("BENCHCTR_CAPACITY", "2");
	set("BENCHCTR_GROUPS_OFF", "gc");
	assert_no_output_from(opt_out_and_count);
}
END_TEST

static const struct setting starters[] = {
	{ "BENCHCTR_OUTPUT", "stderr" }, { "BENCHCTR_OUTPUT", "/dev/stderr" },
	{ "BENCHCTR_FORMAT", "text" },	 { "BENCHCTR_INTERVAL", "10m" },
	{ "BENCHCTR_INTERVAL", "0" },	 { "BENCHCTR_SIGNAL", "USR1" },
	{ "BENCHCTR_FILTER", "gc" },	 { "BENCHCTR_THREADS", "1" },
	{ "BENCHCTR_CHILDREN", "1" },	 { "BENCHCTR_ROWS", "10" },
	{ "BENCHCTR_EVENTS", "cycles" },
};

START_TEST(any_dump_setting_brings_a_dump_at_exit)
{
	capture_stderr();
	set(starters[_i].variable, starters[_i].value);
	run_child(count);
	assert_contains(read_file(STDERR_LOG), "  words\n");
}
END_TEST

static const char *const names_of_stdout[] = { "-", "stdout", "/dev/stdout" };

START_TEST(output_can_be_stdout)
{
	redirect_to_file(STDOUT_FILENO, OUT);
	set("BENCHCTR_OUTPUT", names_of_stdout[_i]);
	set("BENCHCTR_FORMAT", "json");
	run_child(count);
	assert_dumped(last_dump(OUT), "words", 42, 42);
	ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

START_TEST(runs_append_to_one_output)
{
	pid_t first, second;

	set("BENCHCTR_OUTPUT", OUT);
	first = run_child(count);
	second = run_child(count);
	ck_assert_int_eq(json_number(nth_dump(OUT, 1), "pid"), first);
	ck_assert_int_eq(json_number(nth_dump(OUT, 2), "pid"), second);
}
END_TEST

START_TEST(output_takes_the_pid)
{
	set("BENCHCTR_OUTPUT", "run-%p.json");
	ck_assert_uint_eq(count_dumps(path_with_pid("run-", run_child(count))),
			  1);
}
END_TEST

/* Starts the library with one more setting, which must cause no warning. */
static void count_with(const char *variable, const char *value)
{
	capture_stderr();
	set("BENCHCTR_OUTPUT", OUT);
	set(variable, value);
	count();
	assert_warnings(0);
}

static const struct {
	const char *value;
	const char *mark;
} formats[] = {
	{ "text", "  words\n" },
	{ "JSON", "{\"schema\":1," },
	{ " csv ", "seq,reason," },
	{ "Prometheus", "benchctr_total{" },
	{ "graal", "dynamic counters;gc;words;42\n" },
};

START_TEST(format_as_people_type_it)
{
	count_with("BENCHCTR_FORMAT", formats[_i].value);
	assert_ok(dump_now());
	assert_contains(read_file(OUT), formats[_i].mark);
}
END_TEST

START_TEST(signal_as_people_type_it)
{
	char decimal[16];
	/* Not static: SIGRTMIN is a call, and SIGUSR1 differs on SPARC. */
	const struct {
		const char *value;
		int number;
	} signals[] = {
		{ "USR1", SIGUSR1 },	     { "usr1", SIGUSR1 },
		{ "SIGUSR2", SIGUSR2 },	     { " sigusr2 ", SIGUSR2 },
		{ decimal, SIGUSR1 },	     { "RTMIN", SIGRTMIN },
		{ "RTMIN+1", SIGRTMIN + 1 }, { "sigrtmax-8", SIGRTMAX - 8 },
	};

	_Static_assert(ARRAY_SIZE(signals) == 8, "as in add_tests()");
	snprintf(decimal, sizeof(decimal), "%d", SIGUSR1);
	count_with("BENCHCTR_SIGNAL", signals[_i].value);
	raise(signals[_i].number);
	assert_ok(bctr_dump_flush());
	assert_reason(last_dump(OUT), "signal");
}
END_TEST

START_TEST(interval_starts_a_timer)
{
	count_with("BENCHCTR_INTERVAL", "0.01s");
	wait_for_text(OUT, "\"reason\":\"interval\"", 3);
}
END_TEST

static const struct {
	const char *value;
	uint64_t ns;
} intervals[] = {
	{ "250ms", 250 * NS_PER_MS },	{ "2s", 2000 * NS_PER_MS },
	{ "1.5s", 1500 * NS_PER_MS },	{ ".5s", 500 * NS_PER_MS },
	{ "1m", 60000 * NS_PER_MS },	{ " 2 S ", 2000 * NS_PER_MS },
	{ "1.001s", 1001 * NS_PER_MS }, { "0", 0 },
};

/* Through the variables' own parser, so that nobody waits for a minute. */
START_TEST(interval_as_people_type_it)
{
	struct bctr_dump_options *options =
		DUMP_OPTIONS(.interval_ns = NS_PER_MS);

	assert_ok(bctr_dump_options_set(options, "INTERVAL",
					intervals[_i].value));
	ck_assert_uint_eq(options->interval_ns, intervals[_i].ns);
}
END_TEST

START_TEST(filter_with_spaces_after_commas)
{
	count_with("BENCHCTR_FILTER", "gc/*, -gc/debug*, ");
	assert_ok(dump_now());
	assert_dumped(last_dump(OUT), "words", 42, 42);
	assert_lacks(last_dump(OUT), "debug_checks");
	assert_lacks(last_dump(OUT), "inlined");
}
END_TEST

static const struct {
	const char *value;
	bool on;
} switches[] = {
	{ "1", true },	{ "yes", true }, { "TRUE", true },   { "on", true },
	{ "0", false }, { "No", false }, { "false", false }, { "off", false },
};

START_TEST(threads_as_people_type_it)
{
	count_with("BENCHCTR_THREADS", switches[_i].value);
	assert_ok(dump_now());
	ck_assert_uint_eq(count_matches(last_dump(OUT), "\"threads\":"),
			  switches[_i].on);
}
END_TEST

START_TEST(children_dump_when_told_to)
{
	pid_t child;

	if (skip_threads_after_fork())
		return;
	count_with("BENCHCTR_CHILDREN", "1");
	let_dumpers_settle();
	child = run_child(count);
	ck_assert_int_eq(json_number(last_dump(OUT), "pid"), child);
}
END_TEST

START_TEST(rows_caps_each_group_in_text)
{
	set("BENCHCTR_FORMAT", "text");
	count_with("BENCHCTR_ROWS", "1");
	assert_ok(bctr_describe("gc", "debug_checks", "words", NULL));
	assert_ok(dump_now());
	assert_contains(read_file(OUT), "words");
	assert_contains(read_file(OUT), "inlined");
	assert_lacks(read_file(OUT), "debug_checks");
}
END_TEST

static const struct {
	const char *value;
	bctr_id slots;
} capacities[] = { { "100", 100 }, { "1K", 1024 }, { "64k", 65536 } };

START_TEST(capacity_includes_the_sink)
{
	bctr_id id, highest = 0;
	char name[16];
	int result;

	count_with("BENCHCTR_CAPACITY", capacities[_i].value);
	do {
		snprintf(name, sizeof(name), "%u", highest);
		result = bctr_register("filler", name, &id);
		highest = result ? highest : id;
	} while (!result);

	ck_assert_int_eq(result, -ENOSPC);
	ck_assert_uint_eq(highest, capacities[_i].slots - 1);
	bctr_add(highest, 9);
	ck_assert_uint_eq(bctr_read(highest), 9);
}
END_TEST

START_TEST(groups_off_takes_exact_names)
{
	count_with("BENCHCTR_GROUPS_OFF", "io, jit");
	ck_assert_uint_eq(must_register("io", "reads"), 0);
	ck_assert_uint_ne(must_register("jit2", "reads"), 0);
	ck_assert_uint_ne(must_register("i", "reads"), 0);
	assert_ok(dump_now());
	assert_dumped(last_dump(OUT), "words", 42, 42);
	assert_lacks(last_dump(OUT), "inlined");
}
END_TEST

static const struct {
	const char *variable;
	const char *value;
	const char *accepted;
} bad_values[] = {
	{ "BENCHCTR_FORMAT", "xml", "prometheus" },
	{ "BENCHCTR_FORMAT", "two\nlines", "prometheus" },
	{ "BENCHCTR_FORMAT", "%s%s%n", "prometheus" },
	{ "BENCHCTR_INTERVAL", "5", "ms" },
	{ "BENCHCTR_INTERVAL", "soon", "ms" },
	{ "BENCHCTR_INTERVAL", "-1s", "ms" },
	{ "BENCHCTR_INTERVAL", "0.1ms", "1ms" },
	{ "BENCHCTR_INTERVAL", "0.0000000001s", "1ms" },
	{ "BENCHCTR_INTERVAL", "99999999999999999999m", "ms" },
	{ "BENCHCTR_SIGNAL", "USR3", "USR1" },
	{ "BENCHCTR_SIGNAL", "KILL", "USR1" },
	{ "BENCHCTR_SIGNAL", "999", "USR1" },
	{ "BENCHCTR_SIGNAL", "RTMIN+99", "USR1" },
	{ "BENCHCTR_THREADS", "maybe", "1" },
	{ "BENCHCTR_CHILDREN", "all of them", "1" },
	{ "BENCHCTR_ROWS", "-3", "number" },
	{ "BENCHCTR_CAPACITY", "lots", "1048576" },
	{ "BENCHCTR_CAPACITY", "1", "1048576" },
	{ "BENCHCTR_CAPACITY", "1048577", "1048576" },
};

START_TEST(a_bad_value_gives_one_line_and_the_rest_applies)
{
	capture_stderr();
	set("BENCHCTR_OUTPUT", OUT);
	set("BENCHCTR_FILTER", "gc");
	set(bad_values[_i].variable, bad_values[_i].value);
	run_child(count);

	assert_warnings(1);
	assert_contains(read_file(STDERR_LOG), bad_values[_i].variable);
	assert_contains(read_file(STDERR_LOG), bad_values[_i].accepted);
	ck_assert_uint_eq(count_dumps(OUT), 1);
	assert_dumped(last_dump(OUT), "words", 42, 42);
	assert_lacks(last_dump(OUT), "inlined");
}
END_TEST

START_TEST(each_bad_value_gets_its_line_however_long)
{
	static char long_value[20000];

	memset(long_value, 'x', sizeof(long_value) - 1);
	capture_stderr();
	set("BENCHCTR_OUTPUT", OUT);
	set("BENCHCTR_FORMAT", long_value);
	set("BENCHCTR_INTERVAL", long_value);
	set("BENCHCTR_CAPACITY", long_value);
	run_child(count);

	assert_warnings(3);
	assert_contains(read_file(STDERR_LOG), "prometheus");
	assert_dumped(last_dump(OUT), "words", 42, 42);
}
END_TEST

static volatile sig_atomic_t host_handler_calls;

static void note_call(int number)
{
	host_handler_calls++;
}

START_TEST(a_signal_in_use_gives_one_line_and_the_rest_applies)
{
	capture_stderr();
	set_handler(SIGUSR1, note_call);
	set("BENCHCTR_OUTPUT", OUT);
	set("BENCHCTR_SIGNAL", "USR1");
	count();
	raise(SIGUSR1);
	assert_ok(dump_now());

	ck_assert_int_eq(host_handler_calls, 1);
	assert_warnings(1);
	assert_contains(read_file(STDERR_LOG), "BENCHCTR_SIGNAL");
	ck_assert_uint_eq(count_dumps(OUT), 1);
}
END_TEST

START_TEST(settings_are_read_once)
{
	count_with("BENCHCTR_FILTER", "gc");
	set("BENCHCTR_OUTPUT", "later.json");
	set("BENCHCTR_FILTER", "jit");
	assert_ok(bctr_init(NULL));
	assert_ok(dump_now());
	ck_assert_uint_eq(count_dumps(OUT), 1);
	assert_lacks(last_dump(OUT), "inlined");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, no_settings_mean_no_thread_handler_or_output);
	tcase_add_test(tests, empty_values_are_no_settings);
	tcase_add_test(tests, registry_settings_start_no_dumper);
	tcase_add_test(tests, a_host_can_opt_out);
	tcase_add_loop_test(tests, any_dump_setting_brings_a_dump_at_exit, 0,
			    ARRAY_SIZE(starters));
	tcase_add_loop_test(tests, output_can_be_stdout, 0,
			    ARRAY_SIZE(names_of_stdout));
	tcase_add_test(tests, runs_append_to_one_output);
	tcase_add_test(tests, output_takes_the_pid);
	tcase_add_loop_test(tests, format_as_people_type_it, 0,
			    ARRAY_SIZE(formats));
	tcase_add_loop_test(tests, signal_as_people_type_it, 0, 8);
	tcase_add_test(tests, interval_starts_a_timer);
	tcase_add_loop_test(tests, interval_as_people_type_it, 0,
			    ARRAY_SIZE(intervals));
	tcase_add_test(tests, filter_with_spaces_after_commas);
	tcase_add_loop_test(tests, threads_as_people_type_it, 0,
			    ARRAY_SIZE(switches));
	tcase_add_test(tests, children_dump_when_told_to);
	tcase_add_test(tests, rows_caps_each_group_in_text);
	tcase_add_loop_test(tests, capacity_includes_the_sink, 0,
			    ARRAY_SIZE(capacities));
	tcase_add_test(tests, groups_off_takes_exact_names);
	tcase_add_loop_test(tests,
			    a_bad_value_gives_one_line_and_the_rest_applies, 0,
			    ARRAY_SIZE(bad_values));
	tcase_add_test(tests, each_bad_value_gets_its_line_however_long);
	tcase_add_test(tests,
		       a_signal_in_use_gives_one_line_and_the_rest_applies);
	tcase_add_test(tests, settings_are_read_once);
}

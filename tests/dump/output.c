// SPDX-License-Identifier: MIT
/* An output that fails or stalls costs the host nothing, and is tried again. */
#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OUT "out.json"
#define FIFO "fifo.json"

/* Their dump is several times what a pipe holds. */
#define MANY_COUNTERS 5000

/* So that a last dump has waited nearly five minutes as soon as it blocks. */
static atomic_bool dumpers_lag;

int clock_gettime(clockid_t clock, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, clock, now);
	char name[16] = "";

	if (dumpers_lag && clock == CLOCK_MONOTONIC &&
	    !prctl(PR_GET_NAME, name) && !strcmp(name, "benchctr-dump"))
		now->tv_sec -= 298;
	return result;
}

static void count_words(uint64_t n)
{
	BCTR_COUNT("gc", "words", n);
}

/* Puts a pipe behind `fd`, and returns its reading end. */
static int redirect_to_pipe(int fd)
{
	int ends[2];

	/* A test runner may have left it ignored, which would hide it. */
	set_handler(SIGPIPE, SIG_DFL);
	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(dup2(ends[1], fd), fd);
	close(ends[1]);
	return ends[0];
}

static int open_fifo_reader(void)
{
	int reader = open(FIFO, O_RDONLY | O_NONBLOCK);

	ck_assert_int_ge(reader, 0);
	return reader;
}

/* Appends what arrives to OUT, up to the end of a line or of the input. */
static void copy_a_dump(int reader, useconds_t pause)
{
	FILE *copy = fopen(OUT, "ae");
	char bytes[16384];
	ssize_t length;

	ck_assert_ptr_nonnull(copy);
	while ((length = read(reader, bytes, sizeof(bytes))) > 0) {
		fwrite(bytes, 1, length, copy);
		if (bytes[length - 1] == '\n')
			break;
		usleep(pause);
	}
	fclose(copy);
}

/*
 * The limit binds Check's own log too, so callers first make the output the
 * largest file by far.
 */
static void limit_file_size(rlim_t bytes)
{
	struct rlimit limit;

	set_handler(SIGXFSZ, SIG_DFL);
	ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
	limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
	ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

static off_t file_size(const char *path)
{
	struct stat status;

	ck_assert_int_eq(stat(path, &status), 0);
	return status.st_size;
}

/* Long names, as each registration adds to Check's log. */
static void add_long_counters(int n)
{
	for (int i = 0; i < n; i++) {
		char name[BCTR_MAX_NAME + 1];

		snprintf(name, sizeof(name), "%0*d", BCTR_MAX_NAME, i);
		bctr_inc(must_register("long", name));
	}
}

static void dump_to_a_closed_pipe(void)
{
	close(redirect_to_pipe(STDOUT_FILENO));
	start_dumper(.output = "-");
}

static void dump_to_a_full_device(void)
{
	start_dumper(.output = "/dev/full");
}

static void dump_past_the_size_limit(void)
{
	add_long_counters(64);
	start_dumper(.output = OUT);
	limit_file_size(32 * BCTR_MAX_NAME);
}

static void dump_to_a_missing_folder(void)
{
	start_dumper(.output = "later/" OUT);
}

static void dump_to_a_folder(void)
{
	start_dumper(.output = ".");
}

static void dump_to_a_fifo_without_reader(void)
{
	ck_assert_int_eq(mkfifo(FIFO, 0600), 0);
	start_dumper(.output = FIFO);
}

static const struct {
	void (*start)(void);
	int error;
	const char *output;
} failures[] = {
	{ dump_to_a_closed_pipe, EPIPE, "stdout" },
	{ dump_to_a_full_device, ENOSPC, "/dev/full" },
	{ dump_past_the_size_limit, EFBIG, OUT },
	{ dump_to_a_missing_folder, ENOENT, "later/" OUT },
	{ dump_to_a_folder, EISDIR, "." },
	{ dump_to_a_fifo_without_reader, ENXIO, FIFO },
};

START_TEST(a_failing_output_gives_its_error_and_one_line)
{
	sigset_t pending;

	capture_stderr();
	failures[_i].start();
	start_dumper(.output = "good.json", .filter = "gc");
	for (int i = 0; i < 3; i++) {
		count_words(1);
		assert_fails(dump_now(), failures[_i].error,
			     failures[_i].output);
	}

	assert_warnings(1);
	assert_contains(read_file(STDERR_LOG), failures[_i].output);
	assert_dumped(nth_dump("good.json", 3), "words", 3, 1);
	sigpending(&pending);
	ck_assert(!sigismember(&pending, SIGPIPE));
	ck_assert_int_eq(bctr_dumper_stop_all(), -failures[_i].error);
}
END_TEST

START_TEST(a_failing_output_leaves_exit_alone)
{
	capture_stderr();
	run_child(failures[_i].start);
	assert_warnings(1);
	ck_assert_uint_eq(count_dumps(OUT), 0);
}
END_TEST

static void warn_and_dump_to_closed_stderr(void)
{
	close(redirect_to_pipe(STDERR_FILENO));
	setenv("BENCHCTR_FORMAT", "json", 1);
	setenv("BENCHCTR_INTERVAL", "bad", 1);
	count_words(1);
	ck_assert_int_eq(dump_now(), -EPIPE);
	ck_assert(has_default_action(SIGPIPE));
}

START_TEST(a_warning_raises_no_sigpipe_either)
{
	run_child(warn_and_dump_to_closed_stderr);
}
END_TEST

START_TEST(a_full_disk_leaves_no_torn_line)
{
	capture_stderr();
	add_long_counters(64);
	start_dumper(.output = OUT);
	count_words(1);
	assert_ok(dump_now());

	limit_file_size(file_size(OUT) * 3 / 2);
	count_words(10);
	ck_assert_int_eq(dump_now(), -EFBIG);
	ck_assert_uint_eq(count_dumps(OUT), 1);

	limit_file_size(RLIM_INFINITY);
	count_words(100);
	assert_ok(dump_now());
	ck_assert_uint_eq(json_number(last_dump(OUT), "seq"), 2);
	assert_dumped(last_dump(OUT), "words", 111, 110);
}
END_TEST

START_TEST(a_full_disk_leaves_the_last_prometheus_file)
{
	capture_stderr();
	add_long_counters(64);
	start_dumper(.output = "out.prom");
	count_words(111);
	assert_ok(dump_now());

	limit_file_size(file_size("out.prom") / 2);
	count_words(111);
	ck_assert_int_eq(dump_now(), -EFBIG);
	assert_contains(read_file("out.prom"), "\"words\"} 111\n");
	ck_assert_uint_eq(count_files("."), 2); /* with STDERR_LOG */
}
END_TEST

START_TEST(a_folder_may_come_later)
{
	capture_stderr();
	start_dumper(.output = "later/" OUT);
	start_dumper(.output = "later/out.csv");
	count_words(1);
	ck_assert_int_eq(dump_now(), -ENOENT);
	assert_warnings(2);

	ck_assert_int_eq(mkdir("later", 0700), 0);
	count_words(10);
	assert_ok(dump_now());
	ck_assert_uint_eq(json_number(last_dump("later/" OUT), "seq"), 1);
	assert_dumped(last_dump("later/" OUT), "words", 11, 11);
	assert_contains(read_file("later/out.csv"), "seq,reason,");
}
END_TEST

START_TEST(a_fifo_may_change_readers)
{
	capture_stderr();
	set_handler(SIGPIPE, SIG_DFL);
	dump_to_a_fifo_without_reader();
	for (int round = 1; round <= 2; round++) {
		int reader = open_fifo_reader();

		count_words(1);
		assert_ok(dump_now());
		copy_a_dump(reader, 0);
		close(reader);
		assert_dumped(nth_dump(OUT, round), "words", round, 1);

		/* Having recovered, it warns of the next failure again. */
		ck_assert_int_lt(dump_now(), 0);
		assert_warnings(round);
	}
}
END_TEST

START_TEST(prometheus_replaces_only_regular_files)
{
	struct stat status;
	char bytes[4096] = "";
	int reader;

	ck_assert_int_eq(mkfifo(FIFO, 0600), 0);
	reader = open_fifo_reader();
	start_dumper(.output = FIFO, .format = BCTR_FORMAT_PROMETHEUS);
	count_words(1);
	assert_ok(bctr_dumper_stop_all());

	ck_assert_int_eq(stat(FIFO, &status), 0);
	ck_assert(S_ISFIFO(status.st_mode));
	ck_assert_int_gt(read(reader, bytes, sizeof(bytes) - 1), 0);
	assert_contains(bytes, "benchctr_total{");
}
END_TEST

static void *count_one_word(void *unused)
{
	count_words(1);
	return NULL;
}

static void count_in_child(void)
{
	count_words(1);
	_exit(EXIT_SUCCESS);
}

START_TEST(a_stalled_reader_holds_up_nothing_else)
{
	int reader = redirect_to_pipe(STDOUT_FILENO);

	capture_stderr();
	add_filler_counters(MANY_COUNTERS);
	start_dumper(.output = "-", .format = BCTR_FORMAT_JSON,
		     .flags = BCTR_DUMP_NO_LAST);
	start_dumper(.output = "good.json");
	assert_fails(dump_now(), ETIMEDOUT, "stalled");
	ck_assert_uint_eq(count_dumps("good.json"), 1);

	/* Enough threads that some are folded, which needs a grace period. */
	for (int i = 0; i < 200; i++)
		run_thread(count_one_word, NULL);
	ck_assert_uint_eq(bctr_read(must_register("gc", "words")), 200);
	run_child(count_in_child);
	ck_assert(!(fcntl(STDOUT_FILENO, F_GETFL) & O_NONBLOCK));

	copy_a_dump(reader, 0);
	assert_ok(bctr_dump_flush());
	ck_assert_uint_eq(count_matches(last_dump(OUT), "filler"),
			  MANY_COUNTERS);
}
END_TEST

START_TEST(windows_pile_up_only_so_far_and_stop_gives_up)
{
	struct bctr_snapshot *snapshot = NULL;
	int result = 0;

	dumpers_lag = true;
	capture_stderr();
	redirect_to_pipe(STDOUT_FILENO);
	add_filler_counters(MANY_COUNTERS);
	start_dumper(.output = "-", .format = BCTR_FORMAT_JSON);
	for (int i = 0; i < 5000 && !result; i++) {
		struct bctr_window *window;

		bctr_snapshot_free(snapshot);
		assert_ok(bctr_window_begin("round", &window));
		count_words(7);
		for (bctr_id id = 1; id <= MANY_COUNTERS; id++)
			bctr_inc(id);
		result = bctr_window_end(window, &snapshot);
	}

	ck_assert_int_eq(result, -ENOBUFS);
	ck_assert_uint_eq(must_find(snapshot, "gc", "words")->delta, 7);
	bctr_snapshot_free(snapshot);
	ck_assert_int_eq(bctr_dumper_stop_all(), -ETIMEDOUT);
}
END_TEST

/* The warning about it has nowhere to go either. */
static void stall_on_stderr(void)
{
	dumpers_lag = true;
	redirect_to_pipe(STDERR_FILENO);
	add_filler_counters(MANY_COUNTERS);
	start_dumper(.format = BCTR_FORMAT_JSON);
	start_dumper(.output = OUT);
}

START_TEST(exit_gives_up_on_a_stalled_reader)
{
	run_child(stall_on_stderr);
	assert_reason(last_dump(OUT), "exit");
}
END_TEST

static void dump_much_to_stdout(void)
{
	add_filler_counters(MANY_COUNTERS);
	start_dumper(.output = "-", .format = BCTR_FORMAT_JSON);
}

/* Reading takes well over a second, but never stops for one. */
START_TEST(exit_waits_for_a_reader_that_is_only_slow)
{
	int reader = redirect_to_pipe(STDOUT_FILENO);
	pid_t child = start_child(dump_much_to_stdout);

	redirect_to_file(STDOUT_FILENO, "/dev/null");
	copy_a_dump(reader, 90000);
	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
	ck_assert_uint_eq(count_matches(last_dump(OUT), "filler"),
			  MANY_COUNTERS);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests,
			    a_failing_output_gives_its_error_and_one_line, 0,
			    ARRAY_SIZE(failures));
	tcase_add_loop_test(tests, a_failing_output_leaves_exit_alone, 0,
			    ARRAY_SIZE(failures));
	tcase_add_test(tests, a_warning_raises_no_sigpipe_either);
	tcase_add_test(tests, a_full_disk_leaves_no_torn_line);
	tcase_add_test(tests, a_full_disk_leaves_the_last_prometheus_file);
	tcase_add_test(tests, a_folder_may_come_later);
	tcase_add_test(tests, a_fifo_may_change_readers);
	tcase_add_test(tests, prometheus_replaces_only_regular_files);
	tcase_add_test(tests, a_stalled_reader_holds_up_nothing_else);
	tcase_add_test(tests, windows_pile_up_only_so_far_and_stop_gives_up);
	tcase_add_test(tests, exit_gives_up_on_a_stalled_reader);
	tcase_add_test(tests, exit_waits_for_a_reader_that_is_only_slow);
}

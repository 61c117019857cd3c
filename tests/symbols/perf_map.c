// SPDX-License-Identifier: MIT
/* perf's map file. Each test has a pid of its own, and so a file of its own. */
#include "tests/support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define CODE ((const void *)0xabc000)
#define N_THREADS 4
#define N_LINES 200

static const char *map_of(pid_t pid)
{
	static __thread char path[32];

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", pid);
	return path;
}

#define MAP map_of(getpid())

static void remove_map(void)
{
	unlink(MAP);
}

/* Jitdumps go to the test's own folder. */
static void set_up(void)
{
	char folder[PATH_MAX];

	setenv("TMPDIR", getcwd(folder, sizeof(folder)), 1);
	remove_map();
}

static void append_to(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);

	ck_assert_int_eq(write(fd, text, strlen(text)), strlen(text));
	close(fd);
}

static void add(const char *name)
{
	assert_ok(bctr_perf_map_add(CODE, 0x1f, name));
}

#define assert_map(text) ck_assert_str_eq(read_file(MAP), text)

START_TEST(it_is_off_until_asked_for)
{
	struct stat file;

	add("early");
	ck_assert(!bctr_perf_map_is_enabled());
	ck_assert_int_eq(stat(MAP, &file), -1);
	assert_ok(bctr_perf_map_enable());
	add("first");
	assert_ok(bctr_perf_map_enable());
	assert_ok(bctr_perf_map_add(CODE, 0, "empty"));
	assert_map("abc000 1f first\n");
	assert_ok(stat(MAP, &file));
	ck_assert_int_eq(file.st_mode & 077, 0);
}

START_TEST(the_variable_starts_no_dumper)
{
	static const char *const values[] = { "1", " Yes ", "0", "maybe" };
	long threads = process_status("Threads");

	capture_stderr();
	setenv("BENCHCTR_PERF_MAP", values[_i], 1);
	add("first");
	assert_map(_i < 2 ? "abc000 1f first\n" : "");
	ck_assert_int_eq(process_status("Threads"), threads);
	assert_warnings(_i == 3);
}

START_TEST(a_host_can_ignore_the_variable)
{
	setenv("BENCHCTR_PERF_MAP", "1", 1);
	assert_ok(bctr_init(&(struct bctr_options){
		sizeof(struct bctr_options), .flags = BCTR_INIT_NO_ENV }));
	ck_assert(!bctr_perf_map_is_enabled());
}

START_TEST(a_name_stays_on_its_line)
{
	char name[BCTR_MAX_NAME + 2] = "";

	assert_ok(bctr_perf_map_enable());
	add("a\n0 ff b\r\033[1m\xff");
	add("größe<T>(%s, \"x\")");
	add("f");
	assert_map("abc000 1f a?0 ff b??[1m?\n"
		   "abc000 1f größe<T>(%s, \"x\")\n"
		   "abc000 1f f  \n");
	memset(name, 'n', BCTR_MAX_NAME + 1);
	assert_fails(bctr_perf_map_add(CODE, 1, name), ENAMETOOLONG, "4095");
	assert_fails(bctr_perf_map_add(CODE, 1, ""), EINVAL, "empty");
	assert_fails(bctr_perf_map_add(CODE, 1, NULL), EINVAL, "name");
	assert_fails(bctr_perf_map_add(NULL, 1, "f"), EINVAL, "code");
	remove_map();
	assert_ok(bctr_perf_map_add((void *)0xffffffffffff0000, SIZE_MAX,
				    name + 1));
	ck_assert_uint_eq(strlen(read_file(MAP)), 2 * 17 + BCTR_MAX_NAME + 1);
}

START_TEST(a_stale_file_is_emptied)
{
	const struct timespec hour_ago[2] = { { time(NULL) - 3600, 0 },
					      { time(NULL) - 3600, 0 } };

	append_to(MAP, "abc000 1f stale\n");
	assert_ok(utimensat(AT_FDCWD, MAP, hour_ago, 0));
	assert_ok(bctr_perf_map_enable());
	add("fresh");
	assert_map("abc000 1f fresh\n");
}

START_TEST(the_hosts_lines_stay)
{
	append_to(MAP, "1000 8 before\n");
	assert_ok(bctr_perf_map_enable());
	add("first");
	append_to(MAP, "2000 8 unended");
	add("second");
	assert_map("1000 8 before\nabc000 1f first\n"
		   "2000 8 unended\nabc000 1f second\n");
}

START_TEST(a_link_is_not_followed)
{
	char target[] = "/tmp/benchctr-test.XXXXXX";

	/* In /tmp, as a hard link cannot cross file systems. */
	close(mkstemp(target));
	append_to(target, "precious\n");
	assert_ok((_i ? link : symlink)(target, MAP));
	assert_fails(bctr_perf_map_enable(), EEXIST,
		     (_i ? "hard link" : "symbolic link"));
	ck_assert(!bctr_perf_map_is_enabled());
	ck_assert_str_eq(read_file(target), "precious\n");
	unlink(target);
}

START_TEST(another_users_file_is_left_alone)
{
	append_to(MAP, "theirs\n");
	if (chown(MAP, geteuid() + 1, -1)) {
		report_skip("only root can give a file away");
		return;
	}
	assert_fails(bctr_perf_map_enable(), EEXIST, "another user");
	assert_map("theirs\n");
}

START_TEST(a_failure_is_told_once_and_passes)
{
	capture_stderr();
	setenv("BENCHCTR_PERF_MAP", "1", 1);
	assert_ok(mkfifo(MAP, 0600));
	for (int i = 0; i < 3; i++)
		assert_fails(bctr_perf_map_add(CODE, 1, "lost"), EEXIST,
			     "not a regular file");
	assert_warnings(1);
	remove_map();
	add("later");
	assert_map("abc000 1f later\n");
}

START_TEST(a_limit_on_file_size_raises_no_signal)
{
	struct rlimit saved;
	int err;

	capture_stderr();
	assert_ok(bctr_perf_map_enable());
	add("first");
	getrlimit(RLIMIT_FSIZE, &saved);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 16, saved.rlim_max });
	err = bctr_perf_map_add(CODE, 1, "second");
	setrlimit(RLIMIT_FSIZE, &saved);
	assert_fails(err, EFBIG, "cannot write");
	assert_map("abc000 1f first\n");
}

static void *add_many(void *unused)
{
	for (int i = 0; i < N_LINES; i++)
		add("threaded");
	return NULL;
}

static void add_in_child(void)
{
	remove_map();
	_exit(bctr_perf_map_add(CODE, 0x1f, "child") != 0);
}

START_TEST(threads_and_forks_keep_lines_whole)
{
	static const char line[] = "abc000 1f threaded\n";
	static const char last[] = "abc000 1f child\n";
	pthread_t threads[N_THREADS];
	const char *text;

	assert_ok(bctr_perf_map_enable());
	for (int i = 0; i < N_THREADS; i++)
		threads[i] = start_thread(add_many, NULL);
	for (int i = 0; i < 10; i++) {
		pid_t child = run_child(add_in_child);

		text = read_file(map_of(child));
		unlink(map_of(child));
		ck_assert_str_eq(
			text + count_matches(text, line) * strlen(line), last);
	}
	for (int i = 0; i < N_THREADS; i++)
		join_thread(threads[i]);
	text = read_file(MAP);
	ck_assert_uint_eq(count_matches(text, line),
			  (size_t)N_THREADS * N_LINES);
	ck_assert_uint_eq(strlen(text), strlen(line) * N_THREADS * N_LINES);
}

START_TEST(a_child_has_the_lines_from_before_the_fork)
{
	int go[2];
	pid_t child;
	char byte;

	assert_ok(bctr_perf_map_enable());
	add("before");
	assert_ok(pipe(go));
	child = fork();
	if (!child) {
		remove_map();
		_exit(read(go[0], &byte, 1) != 1 || !access(MAP, F_OK) ||
		      bctr_perf_map_enable() ||
		      bctr_perf_map_add(CODE, 0x1f, "child"));
	}
	add("after");
	ck_assert_int_eq(write(go[1], "", 1), 1);
	ck_assert_int_eq(wait_for_exit(child), 0);
	ck_assert_str_eq(read_file(map_of(child)),
			 "abc000 1f before\nabc000 1f child\n");
	unlink(map_of(child));
	assert_map("abc000 1f before\nabc000 1f after\n");
}

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, remove_map);
	tcase_add_test(tests, it_is_off_until_asked_for);
	tcase_add_loop_test(tests, the_variable_starts_no_dumper, 0, 4);
	tcase_add_test(tests, a_host_can_ignore_the_variable);
	tcase_add_test(tests, a_name_stays_on_its_line);
	tcase_add_test(tests, a_stale_file_is_emptied);
	tcase_add_test(tests, the_hosts_lines_stay);
	tcase_add_loop_test(tests, a_link_is_not_followed, 0, 2);
	tcase_add_test(tests, another_users_file_is_left_alone);
	tcase_add_test(tests, a_failure_is_told_once_and_passes);
	tcase_add_test(tests, a_limit_on_file_size_raises_no_signal);
	tcase_add_test(tests, threads_and_forks_keep_lines_whole);
	tcase_add_test(tests, a_child_has_the_lines_from_before_the_fork);
}

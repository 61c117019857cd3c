// SPDX-License-Identifier: MIT
/*
 * A host that loads the library at LIBRARY_PATH while it runs, and unloads it.
 * The shared test code would link the library in, so this program has none.
 */
#include <benchctr/benchctr.h>
#include <check.h>
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 8
#define TIMEOUT_SECONDS 120

static void *library;
static bctr_id words;
static pthread_t threads[THREADS];
static pthread_barrier_t step;

static void *must_look_up(const char *name)
{
	void *address = dlsym(library, name);

	ck_assert_msg(address, "%s", dlerror());
	return address;
}

#define LOADED(function) ((__typeof__(function) *)must_look_up(#function))

static void load(void)
{
	library = dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_LOCAL);
	ck_assert_msg(library, "%s", dlerror());
	ck_assert_int_eq(LOADED(bctr_register)("gc", "words", &words), 0);
}

static void unload(void)
{
	ck_assert_int_eq(dlclose(library), 0);
}

static void next_step(void)
{
	pthread_barrier_wait(&step);
}

static void *count_and_linger(void *unused)
{
	next_step(); /* running */
	next_step(); /* told to count */
	LOADED(bctr_add)(words, 10);
	LOADED(bctr_read)(words);
	next_step(); /* has counted */
	next_step(); /* told to end */
	return NULL;
}

static void start_threads(void)
{
	pthread_barrier_init(&step, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_create(&threads[i], NULL,
						count_and_linger, NULL),
				 0);
	next_step();
}

static void let_threads_count(void)
{
	next_step();
	next_step();
}

static void end_threads(void)
{
	next_step();
	for (int i = 0; i < THREADS; i++)
		ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
}

static void assert_succeeds(pid_t child)
{
	int status;

	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}

/* Returns the stream on which the dumps arrive. */
static FILE *ask_for_dumps(void)
{
	int ends[2];

	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(dup2(ends[1], STDOUT_FILENO), STDOUT_FILENO);
	close(ends[1]);
	setenv("BENCHCTR_OUTPUT", "stdout", 1);
	setenv("BENCHCTR_FORMAT", "json", 1);
	return fdopen(ends[0], "r");
}

static void read_until(FILE *dumps, const char *reason, const char *total)
{
	char line[1024];

	do
		ck_assert_ptr_nonnull(fgets(line, sizeof(line), dumps));
	while (!strstr(line, reason) || !strstr(line, total));
}

START_TEST(this_program_is_not_linked_with_the_library)
{
	ck_assert_ptr_null(dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD));
}
END_TEST

START_TEST(threads_from_before_the_dlopen_count)
{
	start_threads();
	load();
	let_threads_count();
	ck_assert_uint_eq(LOADED(bctr_read)(words), 10 * THREADS);
	end_threads();
	ck_assert_uint_eq(LOADED(bctr_read)(words), 10 * THREADS);
}
END_TEST

START_TEST(threads_end_and_the_host_forks_after_dlclose)
{
	pid_t child;

	load();
	start_threads();
	let_threads_count();
	unload();
	end_threads();

	child = fork();
	if (child == 0)
		_exit(EXIT_SUCCESS);
	assert_succeeds(child);
	load();
	ck_assert_uint_eq(LOADED(bctr_read)(words), 10 * THREADS);
}
END_TEST

/* More often than a process has thread keys or static TLS for. */
START_TEST(counts_outlive_many_loads)
{
	for (uint64_t i = 1; i <= 2000; i++) {
		load();
		LOADED(bctr_inc)(words);
		ck_assert_uint_eq(LOADED(bctr_read)(words), i);
		unload();
	}
}
END_TEST

START_TEST(a_dumper_runs_on_after_dlclose)
{
	FILE *dumps = ask_for_dumps();

	setenv("BENCHCTR_INTERVAL", "5ms", 1);
	setenv("BENCHCTR_SIGNAL", "USR1", 1);
	load();
	start_threads();
	let_threads_count();
	unload();

	raise(SIGUSR1);
	read_until(dumps, "\"signal\"", "\"total\":80,");
	end_threads();
	read_until(dumps, "\"interval\"", "\"total\":80,");
}
END_TEST

START_TEST(the_last_dump_waits_for_exit)
{
	FILE *dumps = ask_for_dumps();
	pid_t child = fork();

	if (child == 0) {
		for (int i = 0; i < 2; i++) {
			load();
			LOADED(bctr_add)(words, 21);
			unload();
		}
		exit(EXIT_SUCCESS);
	}
	close(STDOUT_FILENO);
	read_until(dumps, "\"exit\"", "\"total\":42,");
	assert_succeeds(child);
}
END_TEST

static void forget_settings(void)
{
	for (char **entry = environ; *entry;) {
		char name[256];

		snprintf(name, sizeof(name), "%.*s", (int)strcspn(*entry, "="),
			 *entry);
		if (strncmp(*entry, "BENCHCTR_", 9) == 0)
			unsetenv(name);
		else
			entry++;
	}
}

int main(void)
{
	Suite *suite = suite_create("dlopen");
	TCase *tests = tcase_create("all");
	SRunner *runner = srunner_create(suite);
	int failed;

	forget_settings();
	tcase_set_timeout(tests, TIMEOUT_SECONDS);
	tcase_add_test(tests, this_program_is_not_linked_with_the_library);
	tcase_add_test(tests, threads_from_before_the_dlopen_count);
	tcase_add_test(tests, threads_end_and_the_host_forks_after_dlclose);
	tcase_add_test(tests, counts_outlive_many_loads);
	tcase_add_test(tests, a_dumper_runs_on_after_dlclose);
	tcase_add_test(tests, the_last_dump_waits_for_exit);
	suite_add_tcase(suite, tests);
	srunner_set_fork_status(runner, CK_FORK);
	srunner_run_all(runner, CK_ENV);
	failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

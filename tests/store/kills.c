// SPDX-License-Identifier: MIT
/* Families are killed at any instant, and their totals match a second tally. */
#include "tests/store/tally.h"

#include <sys/prctl.h>

#define RUNS_PER_TEST 100
#define LONG_TESTS 100
/* Those of several folds. */
#define MAX_THREADS_BEFORE_KILL 220

static void count_some(uint64_t *random, int n)
{
	/* Later threads reach further, so registering never stops. */
	size_t reach = 1 + tally->n_threads * 8;

	while (n--)
		add_tallied(next_random(random) % reach % N_TALLIED,
			    1 + next_random(random) % 1000);
}

static void *count_and_end(void *random)
{
	count_some(random, 12);
	return NULL;
}

static void *start_threads(void *random)
{
	for (;;)
		try_thread(count_and_end, random);
	return NULL;
}

/* Those that call exit() write their own dumps, and their dead children's. */
static void fork_worker(uint64_t *random, int depth)
{
	uint64_t choice = next_random(random);
	pid_t child = fork();
	int status;

	if (child) {
		if (waitpid(child, &status, 0) != child || status)
			abort();
		return;
	}
	*random = choice;
	count_some(random, 10);
	if (choice & 1)
		try_thread(count_and_end, random);
	if (choice & 2 && depth)
		fork_worker(random, depth - 1);
	count_some(random, 10);
	(choice & 4 ? exit : _exit)(0);
}

static void be_victim(uint64_t seed)
{
	uint64_t random[2] = { seed, ~seed };
	struct bctr_family wide;
	pthread_t thread;

	if (bctr_dumper_start(DUMP_OPTIONS(.output = OUT), NULL))
		abort();
	/* With so many slots, each new thread folds those that have ended. */
	if (seed % 4 == 0 &&
	    bctr_family_register("wide", "cells", 9000, NULL, &wide))
		abort();
	if (pthread_create(&thread, NULL, start_threads, &random[1]))
		abort();
	for (;;) {
		count_some(random, 50);
		fork_worker(random, 2);
	}
}

static void kill_one_family(uint64_t seed)
{
	uint64_t random = seed;
	/* Some are killed as they start. */
	uint64_t threads =
		seed % 5 ? next_random(&random) % MAX_THREADS_BEFORE_KILL : 0;
	pid_t victim;
	int status;

	begin_tally();
	victim = fork();
	ck_assert_int_ge(victim, 0);
	setpgid(victim, victim);
	if (!victim) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		be_victim(seed);
	}
	while (tally->n_threads < threads)
		usleep(200);
	usleep(next_random(&random) % 1000);
	ck_assert_int_eq(kill(-victim, SIGKILL), 0);
	while (wait(&status) > 0)
		ck_assert_msg(!status || WTERMSIG(status) == SIGKILL,
			      "run %d: status %#x", (int)seed, status);
	ck_assert_msg(check_tally(seed) == EXACT, "run %d lacks counts",
		      (int)seed);
	/*
	 * One that was killed before its store had a header leaves it for an
	 * hour.
	 */
	if (threads)
		ck_assert_uint_eq(count_stores(), 0);
}

START_TEST(totals_are_exact_after_a_kill_at_any_instant)
{
	if (skip_threads_after_fork() || skip_fork_beside_malloc())
		return;
	ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
	for (int run = 0; run < RUNS_PER_TEST; run++)
		kill_one_family(_i * RUNS_PER_TEST + run);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, totals_are_exact_after_a_kill_at_any_instant,
			    0, getenv("BENCHCTR_TEST_LONG") ? LONG_TESTS : 1);
}

// SPDX-License-Identifier: MIT
/* Counts made while a thread ends are exact, and leave no block behind. */
#include "tests/support/process.h"

#include <limits.h>
#include <stdatomic.h>
#include <unistd.h>

#define THREADS 600
#define CHURN_LAPS 100
#define ROUNDS PTHREAD_DESTRUCTOR_ITERATIONS

/* The destructor runs in each of glibc's rounds, and counts from this one. */
static int first_counting_round;
static pthread_key_t key;
static bctr_id words;
static __thread int round_number;

static void count_in_destructor(void *base)
{
	if (++round_number >= first_counting_round) {
		bctr_inc(words);
		*(uint64_t **)base = bctr_base();
	}
	if (round_number < ROUNDS)
		pthread_setspecific(key, base);
}

static void *only_set_the_key(void *base)
{
	pthread_setspecific(key, base);
	return NULL;
}

static void *count_and_set_the_key(void *base)
{
	bctr_inc(words);
	return only_set_the_key(base);
}

/* Within a round, destructors run in the order that the keys were made. */
static void start_library_and_key(bool key_first, void (*destructor)(void *))
{
	if (key_first)
		ck_assert_int_eq(pthread_key_create(&key, destructor), 0);
	words = must_register("gc", "words");
	bctr_inc(must_register("main", "attached"));
	if (!key_first)
		ck_assert_int_eq(pthread_key_create(&key, destructor), 0);
}

static void assert_exact_and_tidy(void *(*run)(void *), uint64_t each)
{
	static uint64_t *bases[THREADS];
	struct bctr_snapshot *snapshot;

	/* No reads in between: attaching alone must find the dead blocks. */
	for (int i = 0; i < THREADS; i++)
		run_thread(run, &bases[i]);
	assert_blocks_reused(bases, THREADS);

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "gc", "words")->total,
			  THREADS * each);
	ck_assert_uint_eq(must_find(snapshot, "gc", "words")->flags, 0);
	bctr_snapshot_free(snapshot);

	/* The kernel wakes a joiner a moment before the thread is gone. */
	for (int tries = 0; tries < 5000 && count_live_threads() > 1; tries++)
		usleep(2000);
	ck_assert_uint_eq(count_live_threads(), 1);
}

START_TEST(destructors_count_in_every_round)
{
	start_library_and_key(_i, count_in_destructor);
	first_counting_round = 1;
	assert_exact_and_tidy(count_and_set_the_key, 1 + ROUNDS);
}
END_TEST

START_TEST(a_first_count_may_come_in_the_first_round)
{
	start_library_and_key(_i, count_in_destructor);
	first_counting_round = 1;
	assert_exact_and_tidy(only_set_the_key, ROUNDS);
}
END_TEST

/* After this round nothing tells the library that the thread has ended. */
START_TEST(a_first_count_may_come_in_the_last_round)
{
	start_library_and_key(_i, count_in_destructor);
	first_counting_round = ROUNDS;
	assert_exact_and_tidy(only_set_the_key, 1);
}
END_TEST

static void *read_and_set_the_key(void *base)
{
	bctr_read(words);
	return only_set_the_key(base);
}

START_TEST(so_may_that_of_a_thread_that_has_only_read)
{
	start_library_and_key(_i, count_in_destructor);
	first_counting_round = ROUNDS;
	assert_exact_and_tidy(read_and_set_the_key, 1);
}
END_TEST

static sem_t paused, resumed;

static void pause_between_counts(void *unused)
{
	if (++round_number < ROUNDS) {
		pthread_setspecific(key, &key);
		return;
	}
	bctr_add(words, 1000);
	sem_post(&paused);
	wait_for_post(&resumed);
	bctr_add(words, 1000);
}

static void *count_one_word(void *unused)
{
	bctr_inc(words);
	return NULL;
}

START_TEST(a_block_is_not_taken_from_a_thread_that_is_still_ending)
{
	pthread_t slow;

	start_library_and_key(_i, pause_between_counts);
	sem_init(&paused, 0, 0);
	sem_init(&resumed, 0, 0);
	slow = start_thread(count_and_set_the_key, &key);
	wait_for_post(&paused);
	for (int i = 0; i < THREADS; i++)
		run_thread(count_one_word, NULL);
	ck_assert_uint_eq(bctr_read(words), 1001 + THREADS);

	sem_post(&resumed);
	join_thread(slow);
	ck_assert_uint_eq(bctr_read(words), 2001 + THREADS);
}
END_TEST

static atomic_int churning;

static void *churn(void *unused)
{
	uint64_t *base;

	/* The second never counts, and inherits the stack of a late starter. */
	for (int i = 0; i < CHURN_LAPS; i++) {
		run_thread(only_set_the_key, &base);
		run_thread(read_and_set_the_key, NULL);
		run_thread(count_and_set_the_key, &base);
	}
	churning--;
	return NULL;
}

START_TEST(late_counts_never_dip_under_a_reader)
{
	pthread_t churners[3];
	uint64_t seen = 0;

	start_library_and_key(_i, count_in_destructor);
	first_counting_round = ROUNDS;
	churning = ARRAY_SIZE(churners);
	for (size_t i = 0; i < ARRAY_SIZE(churners); i++)
		churners[i] = start_thread(churn, NULL);
	while (churning) {
		uint64_t total = bctr_read(words);

		if (total < seen)
			ck_abort_msg("the total dipped from %ju to %ju",
				     (uintmax_t)seen, (uintmax_t)total);
		seen = total;
	}
	for (size_t i = 0; i < ARRAY_SIZE(churners); i++)
		join_thread(churners[i]);
	ck_assert_uint_eq(bctr_read(words),
			  ARRAY_SIZE(churners) * CHURN_LAPS * 3);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, destructors_count_in_every_round, 0, 2);
	tcase_add_loop_test(tests, a_first_count_may_come_in_the_first_round, 0,
			    2);
	tcase_add_loop_test(tests, a_first_count_may_come_in_the_last_round, 0,
			    2);
	tcase_add_loop_test(tests, so_may_that_of_a_thread_that_has_only_read,
			    0, 2);
	tcase_add_loop_test(
		tests, a_block_is_not_taken_from_a_thread_that_is_still_ending,
		0, 2);
	tcase_add_loop_test(tests, late_counts_never_dip_under_a_reader, 0, 2);
}

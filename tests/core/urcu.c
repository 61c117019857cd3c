// SPDX-License-Identifier: MIT
/* Hosts that use liburcu themselves: in any flavour, with its fork hooks. */
#include "tests/support/process.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <urcu/urcu-memb.h>

/* Second, as only the first flavour gets its call_rcu() declared. */
#include <urcu/urcu-bp.h>

#define OUT "out.json"

/* Enough for the library to fold exited threads several times. */
#define THREADS 300

/* Enough that a thread which reads them all is seldom between reads. */
#define FILLER_COUNTERS 10000

static bctr_id words;
static atomic_bool stopping;

static void *count_one_word(void *unused)
{
	bctr_inc(words);
	return NULL;
}

static void churn_and_read(void)
{
	for (uint64_t i = 1; i <= THREADS; i++) {
		run_thread(count_one_word, NULL);
		ck_assert_uint_eq(bctr_read(words), i);
	}
	bctr_snapshot_free(snapshot_by_thread());
}

static void *keep_synchronizing_memb(void *unused)
{
	while (!stopping) {
		urcu_memb_synchronize_rcu();
		usleep(100);
	}
	return NULL;
}

static void *keep_synchronizing_bp(void *unused)
{
	while (!stopping) {
		urcu_bp_synchronize_rcu();
		usleep(100);
	}
	return NULL;
}

static void stop(pthread_t thread)
{
	stopping = true;
	join_thread(thread);
}

static void *count_in_a_memb_section(void *unused)
{
	urcu_memb_register_thread();
	urcu_memb_read_lock();
	bctr_inc(words);
	bctr_read(words);
	urcu_memb_read_unlock();
	urcu_memb_unregister_thread();
	return NULL;
}

START_TEST(memb_readers_count_beside_a_writer_and_a_dumper)
{
	pthread_t writer = start_thread(keep_synchronizing_memb, NULL);

	words = must_register("gc", "words");
	start_dumper(.output = OUT, .interval_ns = NS_PER_MS);
	for (int i = 0; i < THREADS; i++)
		run_thread(count_in_a_memb_section, NULL);
	stop(writer);

	assert_ok(bctr_dumper_stop_all());
	ck_assert_uint_eq(json_number(last_dump(OUT), "total"), THREADS);
}
END_TEST

START_TEST(an_open_memb_section_holds_up_nothing)
{
	pthread_t writer = start_thread(keep_synchronizing_memb, NULL);

	urcu_memb_register_thread();
	urcu_memb_read_lock();
	words = must_register("gc", "words");
	start_dumper(.output = OUT);
	churn_and_read();
	assert_ok(dump_now());
	ck_assert(urcu_memb_read_ongoing());
	urcu_memb_read_unlock();
	urcu_memb_unregister_thread();
	stop(writer);

	assert_dumped(last_dump(OUT), "words", THREADS, THREADS);
}
END_TEST

static void count_callback(struct rcu_head *head)
{
	BCTR_COUNT("rcu", "callbacks", 1);
}

START_TEST(memb_callbacks_count)
{
	static struct rcu_head heads[1000];

	urcu_memb_register_thread();
	for (size_t i = 0; i < ARRAY_SIZE(heads); i++)
		urcu_memb_call_rcu(&heads[i], count_callback);
	urcu_memb_barrier();
	urcu_memb_unregister_thread();
	ck_assert_uint_eq(bctr_read(must_register("rcu", "callbacks")),
			  ARRAY_SIZE(heads));
}
END_TEST

static void *keep_reading_in_a_bp_section(void *unused)
{
	static uint64_t totals[1 + FILLER_COUNTERS];

	urcu_bp_read_lock();
	while (!stopping)
		bctr_read_all(totals, ARRAY_SIZE(totals));
	urcu_bp_read_unlock();
	return NULL;
}

START_TEST(a_host_reads_inside_its_own_bp_section)
{
	pthread_t writer, reader;

	words = must_register("gc", "words");
	add_filler_counters(FILLER_COUNTERS);
	writer = start_thread(keep_synchronizing_bp, NULL);
	reader = start_thread(keep_reading_in_a_bp_section, NULL);
	urcu_bp_read_lock();
	churn_and_read();
	ck_assert(urcu_bp_read_ongoing());
	urcu_bp_read_unlock();
	stop(reader);
	stop(writer);

	ck_assert(!urcu_bp_read_ongoing());
	ck_assert_uint_eq(bctr_read(words), THREADS);
}
END_TEST

static void install_fork_hooks(void)
{
	ck_assert_int_eq(pthread_atfork(urcu_bp_before_fork,
					urcu_bp_after_fork_parent,
					urcu_bp_after_fork_child),
			 0);
}

static pid_t fork_between_hooks(void)
{
	pid_t child;

	urcu_bp_before_fork();
	child = fork();
	if (child == 0)
		urcu_bp_after_fork_child();
	else
		urcu_bp_after_fork_parent();
	return child;
}

static void *count_and_read(void *unused)
{
	bctr_inc(words);
	bctr_read(words);
	return NULL;
}

static void *keep_starting_readers(void *started)
{
	while (!stopping) {
		run_thread(count_and_read, NULL);
		++*(uint64_t *)started;
	}
	return NULL;
}

static void fork_under_load(pid_t (*host_fork)(void))
{
	pthread_t writer, starter;
	uint64_t started = 0;

	if (skip_fork_beside_malloc())
		return;
	words = must_register("gc", "words");
	start_dumper(.output = OUT, .interval_ns = NS_PER_MS);
	writer = start_thread(keep_synchronizing_bp, NULL);
	starter = start_thread(keep_starting_readers, &started);
	for (int i = 0; i < 50; i++) {
		pid_t child = host_fork();

		if (child == 0) {
			bctr_add(words, 5);
			urcu_bp_synchronize_rcu();
			_exit(bctr_read(words) == 5 ? EXIT_SUCCESS :
						      EXIT_FAILURE);
		}
		ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
	}
	stop(writer);
	stop(starter);
	ck_assert_uint_eq(bctr_read(words), started);
}

START_TEST(a_bp_host_may_install_its_fork_hooks_first)
{
	install_fork_hooks();
	fork_under_load(fork);
}
END_TEST

START_TEST(a_bp_host_may_install_its_fork_hooks_last)
{
	assert_ok(bctr_init(NULL));
	install_fork_hooks();
	fork_under_load(fork);
}
END_TEST

START_TEST(a_bp_host_may_call_the_fork_hooks_by_hand)
{
	fork_under_load(fork_between_hooks);
}
END_TEST

/* The child's dump thread starts while the host still holds liburcu's locks. */
START_TEST(the_child_of_such_a_host_dumps)
{
	pid_t child;

	if (skip_threads_after_fork())
		return;
	start_dumper(.output = "run-%p.json");
	assert_ok(dump_now());
	child = fork_between_hooks();
	if (child == 0) {
		BCTR_COUNT("gc", "words", 5);
		_exit(dump_now() ? EXIT_FAILURE : EXIT_SUCCESS);
	}
	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
	assert_dumped(last_dump(path_with_pid("run-", child)), "words", 5, 5);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, memb_readers_count_beside_a_writer_and_a_dumper);
	tcase_add_test(tests, an_open_memb_section_holds_up_nothing);
	tcase_add_test(tests, memb_callbacks_count);
	tcase_add_test(tests, a_host_reads_inside_its_own_bp_section);
	tcase_add_test(tests, a_bp_host_may_install_its_fork_hooks_first);
	tcase_add_test(tests, a_bp_host_may_install_its_fork_hooks_last);
	tcase_add_test(tests, a_bp_host_may_call_the_fork_hooks_by_hand);
	tcase_add_test(tests, the_child_of_such_a_host_dumps);
}

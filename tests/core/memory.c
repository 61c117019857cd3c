// SPDX-License-Identifier: MIT
/* Memory follows the counters in use, under whatever limits the host has. */
#include "tests/support/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB (1024L * 1024)
#define COUNTS_EACH 20000

static pthread_barrier_t step;
static pthread_t crowd[10000];
static unsigned int crowd_size;
static _Atomic unsigned int refused;
static bctr_id id;

/* Each round, it counts in `id`. 0 ends it. */
static void *count_in_rounds(void *unused)
{
	for (;;) {
		pthread_barrier_wait(&step);
		if (!id)
			return NULL;
		for (unsigned int i = 0; i < COUNTS_EACH / crowd_size + 1; i++)
			bctr_inc(id);
		refused += bctr_thread_attach() == -ENOMEM;
		pthread_barrier_wait(&step);
	}
}

static void start_crowd(unsigned int n)
{
	pthread_attr_t small_stack;

	crowd_size = n;
	pthread_attr_init(&small_stack);
	pthread_attr_setstacksize(&small_stack, 128 * 1024);
	pthread_barrier_init(&step, NULL, n + 1);
	for (unsigned int i = 0; i < n; i++)
		if (pthread_create(&crowd[i], &small_stack, count_in_rounds,
				   NULL))
			ck_abort_msg("cannot start thread %u", i);
}

/* Returns how many threads had no block. The total is exact either way. */
static unsigned int crowd_counts(bctr_id counter)
{
	uint64_t before = bctr_read(counter);

	id = counter;
	refused = 0;
	pthread_barrier_wait(&step);
	pthread_barrier_wait(&step);
	ck_assert_uint_eq(bctr_read(id) - before,
			  (uint64_t)crowd_size *
				  (COUNTS_EACH / crowd_size + 1));
	return refused;
}

static void end_crowd(void)
{
	id = 0;
	pthread_barrier_wait(&step);
	for (unsigned int i = 0; i < crowd_size; i++)
		join_thread(crowd[i]);
}

static bool has_own_address_space(void)
{
	if (!getenv("BENCHCTR_TEST_EMULATED") &&
	    !getenv("BENCHCTR_TEST_INSTRUMENTED"))
		return true;
	report_skip("an emulator or sanitizer shares the address space");
	return false;
}

static void allow_more(long bytes)
{
	const struct rlimit limit = { process_status("VmSize") * 1024 + bytes,
				      RLIM_INFINITY };

	ck_assert_int_eq(setrlimit(RLIMIT_AS, &limit), 0);
}

static bctr_id last_of_a_family(const char *name, uint32_t n)
{
	struct bctr_family family;

	assert_ok(bctr_family_register("g", name, n, NULL, &family));
	return family.first + n;
}

START_TEST(ten_thousand_threads_give_their_blocks_back)
{
	bool is_real = has_own_address_space();
	long before_kib = process_status("VmSize");
	bctr_id work = must_register("g", "work");
	uint64_t total;

	start_crowd(is_real ? 10000 : 1000);
	ck_assert_uint_eq(crowd_counts(work), 0);
	total = bctr_read(work);
	end_crowd();
	ck_assert_uint_eq(bctr_read(work), total);
	/* Up to 256 are spare, and fewer than that wait for the next fold. */
	if (is_real)
		ck_assert_int_lt(process_status("VmSize") - before_kib,
				 512L * 17 * 1024);
}
END_TEST

START_TEST(blocks_fit_a_small_address_space_and_grow_in_it)
{
	if (!has_own_address_space())
		return;
	start_crowd(500);
	allow_more(8 * MIB);
	ck_assert_uint_eq(crowd_counts(must_register("g", "first")), 0);
	allow_more(80 * MIB);
	ck_assert_uint_eq(crowd_counts(last_of_a_family("some", 10000)), 0);
	end_crowd();
}
END_TEST

START_TEST(few_threads_may_have_every_counter_in_a_small_address_space)
{
	if (!has_own_address_space())
		return;
	allow_more(160 * MIB);
	for (int i = 0; i < 40; i++) {
		start_crowd(2);
		ck_assert_uint_eq(
			crowd_counts(last_of_a_family("all", 1000000)), 0);
		end_crowd();
		/* The host is left room of its own. */
		ck_assert_int_eq(munmap(mmap(NULL, 20 * MIB, PROT_NONE,
					     MAP_PRIVATE | MAP_ANONYMOUS, -1,
					     0),
					20 * MIB),
				 0);
	}
}
END_TEST

START_TEST(a_counter_that_blocks_have_no_room_for_is_refused_and_can_wait)
{
	struct bctr_family family;
	bctr_id work;

	if (!has_own_address_space())
		return;
	start_crowd(64);
	allow_more(16 * MIB);
	work = must_register("g", "work");
	crowd_counts(work);
	assert_fails(bctr_family_register("g", "large", 100000, NULL, &family),
		     ENOMEM, "no memory");
	ck_assert_uint_eq(crowd_counts(work), 0);
	allow_more(256 * MIB);
	ck_assert_uint_eq(crowd_counts(last_of_a_family("large", 100000)), 0);
	end_crowd();
}
END_TEST

START_TEST(a_vm_that_gets_no_block_still_counts)
{
	struct bctr_snapshot *snapshot;
	uint64_t *base;
	bctr_id work;

	if (!has_own_address_space())
		return;
	work = must_register("g", "work");
	allow_more(0);
	assert_fails(bctr_block_new("vm", &base), ENOMEM, "block");
	allow_more(64 * MIB);
	bctr_add_at(base, work, 7);
	assert_ok(bctr_block_free(base));
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "g", "work")->total, 7);
	ck_assert(must_find(snapshot, "g", "work")->flags &
		  BCTR_COUNTER_INEXACT);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(threads_that_get_no_block_are_exact)
{
	struct bctr_snapshot *snapshot;
	bctr_id work;

	if (!has_own_address_space())
		return;
	work = must_register("g", "work");
	start_crowd(4);
	allow_more(0);
	for (int round = 0; round < 50; round++)
		ck_assert_uint_eq(crowd_counts(work), 4);
	allow_more(64 * MIB);
	crowd_counts(work);
	ck_assert_uint_eq(crowd_counts(work), 0);
	end_crowd();
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "g", "work")->flags, 0);
	bctr_snapshot_free(snapshot);
}
END_TEST

/* It locks before the first count, or after it. */
START_TEST(locked_memory_follows_the_counters)
{
	long before_kib;

	if (!has_own_address_space())
		return;
	before_kib = process_status("VmRSS");
	start_crowd(64);
	if (_i)
		crowd_counts(must_register("g", "work"));
	if (mlockall(MCL_CURRENT | MCL_FUTURE)) {
		report_skip("this user may not lock so much memory");
		return;
	}
	ck_assert_uint_eq(crowd_counts(must_register("g", "work")), 0);
	/* The stacks take 8 MiB, and the test's own code some more. */
	ck_assert_int_lt(process_status("VmRSS") - before_kib, 16 * 1024);
	ck_assert_uint_eq(crowd_counts(last_of_a_family("later", 5000)), 0);
	end_crowd();
}
END_TEST

static void count_in_the_child(void)
{
	bctr_id late = last_of_a_family("late", 50000);

	start_crowd(8);
	crowd_counts(late);
	end_crowd();
	ck_assert_uint_eq(bctr_read(must_register("g", "work")), 0);
}

START_TEST(a_child_reuses_and_grows_the_blocks_of_a_limited_parent)
{
	if (!has_own_address_space())
		return;
	start_crowd(8);
	allow_more(64 * MIB);
	crowd_counts(must_register("g", "work"));
	run_child(count_in_the_child);
	end_crowd();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, ten_thousand_threads_give_their_blocks_back);
	tcase_add_test(tests, blocks_fit_a_small_address_space_and_grow_in_it);
	tcase_add_test(
		tests,
		few_threads_may_have_every_counter_in_a_small_address_space);
	tcase_add_test(
		tests,
		a_counter_that_blocks_have_no_room_for_is_refused_and_can_wait);
	tcase_add_test(tests, a_vm_that_gets_no_block_still_counts);
	tcase_add_test(tests, threads_that_get_no_block_are_exact);
	tcase_add_loop_test(tests, locked_memory_follows_the_counters, 0, 2);
	tcase_add_test(tests,
		       a_child_reuses_and_grows_the_blocks_of_a_limited_parent);
}

// SPDX-License-Identifier: MIT
/* The emulated PMU is exact, so counts must be right to the instruction. */
#include "tests/pmu/guest/guest.h"

#include <inttypes.h>

#define ROUNDS UINT64_C(1000)
#define TRIES 5
#define WARM_UP 200

enum way {
	BY_SNAPSHOTS,
	BY_GROUP_READ,
	BY_DIRECT_READ,
	N_WAYS
};

static const char *const way_names[] = { "snapshots", "group reads",
					 "direct reads" };

/* NULL when counting by snapshots. */
static struct bctr_region *region;

static void start_counting(enum way way, const char *list)
{
	assert_ok(bctr_thread_attach());
	set_sysctl("perf_user_access", way == BY_DIRECT_READ);
	if (way == BY_SNAPSHOTS)
		assert_ok(bctr_events_add(list));
	else
		region = must_make_region(list);
}

static uint64_t delta_of(const struct bctr_event *event)
{
	assert_status(event, BCTR_EVENT_OK, "");
	return event->delta;
}

static uint64_t count_once(size_t index, const struct loop *loop,
			   uint64_t rounds)
{
	struct bctr_snapshot *before, *after;
	uint64_t count;

	if (region) {
		run_in_region(region, loop, rounds);
		return delta_of(bctr_region_event(region, index));
	}
	before = must_snapshot();
	loop->run(rounds);
	after = must_snapshot();
	assert_ok(bctr_snapshot_subtract(after, before));
	count = delta_of(bctr_snapshot_event(after, index));
	bctr_snapshot_free(after);
	bctr_snapshot_free(before);
	return count;
}

/* A first call, or a read that an interrupt makes start again, only adds. */
static uint64_t count(size_t index, const struct loop *loop, uint64_t rounds)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < TRIES; i++) {
		uint64_t counted = count_once(index, loop, rounds);

		least = counted < least ? counted : least;
	}
	return least;
}

static void assert_exact_growth(size_t index)
{
	struct loop loop = make_loop(0);
	uint64_t first;

	/* malloc takes other paths until its caches are full. */
	for (int i = 0; i < WARM_UP; i++)
		count_once(index, &loop, 1);
	first = count(index, &loop, 1);
	for (uint64_t more = 1; more <= ROUNDS * ROUNDS; more *= 100)
		ck_assert_uint_eq(count(index, &loop, 1 + more) - first,
				  more * LOOP_LENGTH);
}

START_TEST(each_round_adds_the_length_of_the_loop)
{
	start_counting(_i, "instructions:u");
	assert_exact_growth(0);
	ck_assert_int_eq(bctr_region_is_direct(region), _i == BY_DIRECT_READ);
}
END_TEST

START_TEST(a_spliced_stub_adds_its_length)
{
	bctr_id id = must_register("loop", "rounds");
	struct loop bare = make_loop(0), spliced = make_loop(id);
	uint64_t without, with;

	start_counting(_i, "instructions:u");
	count(0, &bare, 1);
	without = count(0, &bare, ROUNDS);
	with = count(0, &spliced, ROUNDS);
	printf("By %s: %" PRIu64 " instructions, and %" PRIu64
	       " with a stub of %" PRIu64 "\n",
	       way_names[_i], without, with, spliced.length - bare.length);
	ck_assert_uint_eq(with - without,
			  ROUNDS * (spliced.length - bare.length));
	ck_assert_uint_eq(bctr_read(id), TRIES * ROUNDS);
	ck_assert_int_eq(bctr_region_is_direct(region), _i == BY_DIRECT_READ);
}
END_TEST

/* Each counter is a register of its own. Here an instruction takes a cycle. */
START_TEST(every_counter_is_exact)
{
	char list[256];

	snprintf(list, sizeof(list), "{cycles:u,%s}",
		 repeated("instructions:u", PMU_COUNTERS));
	start_counting(_i, list);
	for (size_t i = 0; i <= PMU_COUNTERS; i++)
		assert_exact_growth(i);
	ck_assert_int_eq(bctr_region_is_direct(region), _i == BY_DIRECT_READ);
}
END_TEST

START_TEST(native_names_and_raw_codes_are_exact)
{
	start_counting(_i, "arm_ac57::INST_RETIRED:u,INST_RETIRED:u,r08:u");
	for (size_t i = 0; i < 3; i++)
		assert_exact_growth(i);
}
END_TEST

START_TEST(a_software_event_makes_a_region_use_the_group_read)
{
	start_counting(BY_DIRECT_READ, "instructions:u,page-faults");
	assert_exact_growth(0);
	ck_assert(!bctr_region_is_direct(region));
}
END_TEST

static void *run_loop(void *rounds)
{
	struct loop loop = make_loop(0);

	loop.run(*(uint64_t *)rounds);
	return NULL;
}

START_TEST(an_exited_thread_keeps_its_instructions)
{
	uint64_t rounds = 10 * ROUNDS * ROUNDS;

	start_counting(BY_SNAPSHOTS, "instructions:u");
	run_thread(run_loop, &rounds);
	ck_assert_double_eq_tol(
		delta_of(bctr_snapshot_event(must_snapshot(), 0)),
		1.01 * LOOP_LENGTH * rounds, 0.01 * LOOP_LENGTH * rounds);
}
END_TEST

START_TEST(text_gives_instructions_per_cycle)
{
	start_counting(BY_SNAPSHOTS, "{instructions,cycles}:u");
	make_loop(0).run(ROUNDS * ROUNDS);
	assert_contains(as_text(must_snapshot()),
			"# 1.00 instructions per cycle\n");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, reset_guest, NULL);
	tcase_add_loop_test(tests, each_round_adds_the_length_of_the_loop, 0,
			    N_WAYS);
	tcase_add_loop_test(tests, a_spliced_stub_adds_its_length, 0, N_WAYS);
	tcase_add_loop_test(tests, every_counter_is_exact, 0, N_WAYS);
	tcase_add_loop_test(tests, native_names_and_raw_codes_are_exact, 0,
			    N_WAYS);
	tcase_add_test(tests,
		       a_software_event_makes_a_region_use_the_group_read);
	tcase_add_test(tests, an_exited_thread_keeps_its_instructions);
	tcase_add_test(tests, text_gives_instructions_per_cycle);
}

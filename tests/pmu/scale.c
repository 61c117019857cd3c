// SPDX-License-Identifier: MIT
/* Scaling, on readings that no real PMU would give on cue. */
#include "tests/support/support.h"

/* The library hides it. NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "lib/pmu/scale.c"

struct event_set bctr_event_set;
static struct scaler scaler;

/* Returns how much the count has grown. */
static uint64_t grow(uint64_t count, uint64_t enabled_ms, uint64_t running_ms)
{
	static struct group_reading reading;
	uint64_t before = scaler.sum.count;

	reading.counts[0] += count;
	reading.enabled_ns += enabled_ms * NS_PER_MS;
	reading.running_ns += running_ms * NS_PER_MS;
	bctr_scaler_update(&scaler, reading.counts[0], &reading);
	return scaler.sum.count - before;
}

START_TEST(each_stretch_has_its_own_scale)
{
	ck_assert_uint_eq(grow(1000000, 100, 100), 1000000);
	ck_assert(!scaler.sum.scaled);
	ck_assert_uint_eq(grow(500, 100, 50), 1000);
	ck_assert_uint_eq(grow(2000, 100, 100), 2000);
	ck_assert(scaler.sum.scaled);
}
END_TEST

START_TEST(waiting_for_a_turn_is_estimated_and_never_dips)
{
	grow(1000, 100, 100);
	ck_assert_uint_eq(grow(0, 4, 0), 40);
	ck_assert_uint_eq(grow(0, 4, 4), 0);
	ck_assert_uint_eq(grow(120, 8, 8), 160 - 40);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, each_stretch_has_its_own_scale);
	tcase_add_test(tests, waiting_for_a_turn_is_estimated_and_never_dips);
}

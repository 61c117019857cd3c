// SPDX-License-Identifier: MIT
/* What start-up does with events, before the library's first use. */
#include "tests/pmu/support.h"

/* The library has these too. */
#undef NS_PER_MS
#undef ARRAY_SIZE
#include "lib/core/process.h"
#include "lib/pmu/pmu.h"

START_TEST(events_come_and_go_before_the_first_use)
{
	BCTR_SIZED(bctr_options, options);
	size_t before = count_files("/proc/self/fd");
	const bool drop = _i;

	bctr_process.pid = getpid();
	assert_ok(bctr_pmu_add("{task-clock,faults}", true));
	touch_pages(PAGES);
	if (drop) {
		bctr_pmu_drop_all();
		ck_assert_uint_eq(count_files("/proc/self/fd"), before);
	}
	/* This is refused after any use. */
	options.flags = BCTR_INIT_NO_ENV;
	assert_ok(bctr_init(&options));
	if (perf_is_missing())
		return;
	if (drop) {
		ck_assert_uint_eq(events_in_use(), 0);
		assert_ok(bctr_events_add("faults"));
	}
	touch_pages(PAGES);
	assert_faults(read_event("faults").total, drop ? PAGES : 2 * PAGES, 4);
	assert_status("faults", BCTR_EVENT_OK, "");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, events_come_and_go_before_the_first_use, 0,
			    2);
}

// SPDX-License-Identifier: MIT
/* Hosts that close descriptors, and reuse their numbers. */
#include "tests/pmu/support.h"

#include <fcntl.h>

#define NUMBERS 16

static int ends[2], first_number;

static void set_up(void)
{
	ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
	ck_assert_int_eq(write(ends[1], "x", 1), 1);
	first_number = dup(ends[0]);
	close(first_number);
}

static void take_numbers_over(void)
{
	for (int i = 0; i < NUMBERS; i++)
		ck_assert_int_ge(dup2(ends[0], first_number + i), 0);
}

static void assert_numbers_untouched(void)
{
	char byte;

	for (int i = 0; i < NUMBERS; i++)
		ck_assert_int_ge(fcntl(first_number + i, F_GETFD), 0);
	ck_assert_int_eq(read(ends[0], &byte, 1), 1);
}

static void *touch(void *unused)
{
	touch_pages(PAGES);
	return NULL;
}

START_TEST(events_resume_and_leave_reused_numbers_alone)
{
	uint64_t before;

	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("{faults,task-clock}"));
	touch(NULL);
	before = read_event("faults").total;
	take_numbers_over();
	assert_status("faults", BCTR_EVENT_PARTIAL, "the host closed");
	run_thread(touch, NULL);
	touch(NULL);
	assert_faults(read_event("faults").total - before, 2 * PAGES, 2);
	assert_numbers_untouched();
}
END_TEST

START_TEST(a_region_loses_only_the_pass_that_was_cut)
{
	const bool in_pass = _i;
	const struct bctr_event *event;
	struct bctr_region *region;

	if (perf_is_missing())
		return;
	assert_ok(bctr_region_new("faults,task-clock", &region));
	event = bctr_region_event(region, 0);
	assert_ok(bctr_region_begin(region));
	if (in_pass)
		take_numbers_over();
	assert_ok(bctr_region_end(region));
	take_numbers_over();

	assert_ok(bctr_region_begin(region));
	touch(NULL);
	assert_ok(bctr_region_end(region));
	assert_faults(event->delta, PAGES, 1);
	ck_assert_int_eq(event->status,
			 in_pass ? BCTR_EVENT_PARTIAL : BCTR_EVENT_OK);
	bctr_region_free(region);
	assert_numbers_untouched();
}
END_TEST

START_TEST(standard_streams_stay_closed)
{
	struct bctr_region *region = NULL;
	int saved[3], open = 0, err;

	if (perf_is_missing())
		return;
	for (int fd = 0; fd < 3; fd++)
		saved[fd] = fcntl(fd, F_DUPFD, 3);
	for (int fd = 0; fd < 3; fd++)
		close(fd);
	err = bctr_events_add("{faults,task-clock}") ?:
		      bctr_region_new("faults", &region);
	for (int fd = 0; fd < 3; fd++) {
		open += fcntl(fd, F_GETFD) >= 0;
		dup2(saved[fd], fd);
	}
	assert_ok(err);
	ck_assert_int_eq(open, 0);
	touch(NULL);
	assert_faults(read_event("faults").total, PAGES, 2);
	bctr_region_free(region);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, NULL);
	tcase_add_test(tests, events_resume_and_leave_reused_numbers_alone);
	tcase_add_loop_test(tests, a_region_loses_only_the_pass_that_was_cut, 0,
			    2);
	tcase_add_test(tests, standard_streams_stay_closed);
}

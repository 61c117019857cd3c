// SPDX-License-Identifier: MIT
/* Our handling of what Linux's drivers answer, by their sources' rules. */
#include "tests/pmu/machine.h"

#include <errno.h>

static int apple_m1(const struct perf_event_attr *attr,
		    const struct perf_event_attr *leader)
{
	return attr->exclude_guest ? 0 : EOPNOTSUPP;
}

static int leaves_nothing_out(const struct perf_event_attr *attr,
			      const struct perf_event_attr *leader)
{
	return attr->exclude_guest || attr->exclude_kernel ? EINVAL : 0;
}

START_TEST(guests_are_left_out_only_where_they_must_be)
{
	if (perf_is_missing())
		return;
	driver = _i ? apple_m1 : leaves_nothing_out;
	assert_ok(bctr_events_add("{cycles,instructions}"));
	ck_assert_int_eq(accepted.exclude_guest, _i);
	touch_pages(PAGES);
	assert_faults(read_event("instructions").total, PAGES, 1);
}
END_TEST

static int paranoid_at_2(const struct perf_event_attr *attr,
			 const struct perf_event_attr *leader)
{
	if (!attr->exclude_kernel)
		return EACCES;
	return attr->type == MSR_TYPE ? EINVAL : 0;
}

START_TEST(a_pmu_that_has_no_user_mode_needs_permission)
{
	if (!pretend_pmus(false))
		return;
	driver = paranoid_at_2;
	assert_fails(bctr_events_add("msr/tsc/"), EACCES, "paranoid=1");
}
END_TEST

static int refusal;

static int refuse_all(const struct perf_event_attr *attr,
		      const struct perf_event_attr *leader)
{
	return refusal;
}

START_TEST(the_capability_suits_the_level)
{
	static const char *const levels[] = { "2", "3", "4" };
	const char *advice = _i ? "grant CAP_SYS_ADMIN" : "grant CAP_PERFMON";

	if (!pretend_paranoia(levels[_i]))
		return;
	driver = refuse_all;
	refusal = EACCES;
	assert_fails(bctr_events_add("cycles:k"), EACCES, advice);
	refusal = EPERM;
	assert_fails(bctr_events_add("cycles"), EACCES, advice);
}
END_TEST

#ifdef __x86_64__
#define SLOTS 0x400
#define FIRST_METRIC 0x8000

static bool is_unprivileged;

static int ice_lake(const struct perf_event_attr *attr,
		    const struct perf_event_attr *leader)
{
	if (is_unprivileged && !attr->exclude_kernel)
		return EACCES;
	if (attr->config < FIRST_METRIC)
		return 0;
	return leader && leader->config == SLOTS &&
			       attr->read_format & PERF_FORMAT_GROUP ?
		       0 :
		       EINVAL;
}

START_TEST(top_down_metrics_open_behind_slots)
{
	if (!pretend_pmus(false))
		return;
	driver = ice_lake;
	is_unprivileged = _i;
	assert_ok(bctr_events_add(
		"{slots,topdown-retiring,cpu/topdown-mem-bound/}"));
	touch_pages(PAGES);
	assert_faults(read_event("topdown-retiring").total, PAGES, 1);
	assert_status("cpu/topdown-mem-bound/", BCTR_EVENT_OK,
		      _i ? "user mode only" : "");
	assert_fails(bctr_events_add("r8000"), ENODEV, "slots leads");
	assert_fails(bctr_events_add("{cycles,r8700}"), ENODEV, "slots leads");
}
END_TEST

START_TEST(top_down_metrics_are_not_read_with_rdpmc)
{
	struct bctr_region *region;

	if (!pretend_pmus(false))
		return;
	driver = ice_lake;
	assert_ok(bctr_region_new(_i ? "slots,r8700" : "slots,rc0", &region));
	ck_assert_int_eq(bctr_region_event(region, 1)->status, BCTR_EVENT_OK);
	ck_assert_int_eq(pages_mapped > 0, !_i);
	bctr_region_free(region);
}
END_TEST
#endif

static int one_counter(const struct perf_event_attr *attr,
		       const struct perf_event_attr *leader)
{
	if (attr->config == PERF_COUNT_HW_BUS_CYCLES)
		return ENOENT;
	return leader ? EINVAL : 0;
}

START_TEST(a_members_own_fault_is_not_laid_on_its_group)
{
	if (perf_is_missing())
		return;
	driver = one_counter;
	ck_assert_int_eq(bctr_events_add("{cycles,bus-cycles,branches}"),
			 -ENODEV);
	assert_status("cycles", BCTR_EVENT_OK, "");
	assert_status("bus-cycles", BCTR_EVENT_UNAVAILABLE,
		      "cannot count it (");
	assert_status("branches", BCTR_EVENT_UNAVAILABLE, "the group smaller");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, guests_are_left_out_only_where_they_must_be,
			    0, 2);
	tcase_add_test(tests, a_pmu_that_has_no_user_mode_needs_permission);
	tcase_add_loop_test(tests, the_capability_suits_the_level, 0, 3);
#ifdef __x86_64__
	tcase_add_loop_test(tests, top_down_metrics_open_behind_slots, 0, 2);
	tcase_add_loop_test(tests, top_down_metrics_are_not_read_with_rdpmc, 0,
			    2);
#endif
	tcase_add_test(tests, a_members_own_fault_is_not_laid_on_its_group);
}

// SPDX-License-Identifier: MIT
/* The form pmu/terms/ and the names in sysfs: what the kernel is asked for. */
#include "tests/pmu/machine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static int take_any(const struct perf_event_attr *attr,
		    const struct perf_event_attr *leader)
{
	return 0;
}

static bool pretend(bool hybrid)
{
	/* Or libpfm4 would answer for the processor that is really here. */
	setenv("LIBPFM_FORCE_PMU", "perf_raw", 1);
	driver = take_any;
	return pretend_pmus(hybrid);
}

static const struct encoding {
	const char *spelling;
	uint64_t type, config, config1, config2, exclude_kernel;
} encodings[] = {
	{ "cpu/event=0xc0/", .type = 4, 0xc0 },
	{ "cpu/event=0x28f,umask=0x3/u", .type = 4, 0x20000038f,
	  .exclude_kernel = 1 },
	{ "cpu/event=010,inv,cmask=16/k", .type = 4, 0x1080000a },
	{ "cpu/cmask=1,config=0x1a8,config1=2,config2=3/", .type = 4, 0x10001a8,
	  2, 3 },
	{ "cpu/filter=0xffffffffffffffff/", .type = 4, .config2 = UINT64_MAX },
	{ "cpu/r1a8/", .type = 4, 0x1a8 },
	{ "cpu/MEM-loads,ldlat=4/", .type = 4, 0x1cd, 7 },
	{ "mem-loads:u", .type = 4, 0x1cd, 3, .exclude_kernel = 1 },
	{ "{cpu/event=1,umask=2/}:u", .type = 4, 0x201, .exclude_kernel = 1 },
	{ "tsc", .type = MSR_TYPE, 0 },
#define FIRST_HYBRID 10
	{ "little/on_both/", .type = LITTLE_TYPE, 9 },
	{ "on_big", .type = BIG_TYPE, 0x4005 },
	{ "little/branch-misses/", .type = PERF_TYPE_HARDWARE,
	  (uint64_t)LITTLE_TYPE << 32 | PERF_COUNT_HW_BRANCH_MISSES },
	{ "{big/ event=1 , /k}:u", .type = BIG_TYPE, 1 },
};

START_TEST(each_spelling_has_its_code)
{
	const struct encoding *expected = &encodings[_i];

	if (!pretend(_i >= FIRST_HYBRID))
		return;
	assert_ok(bctr_events_add(expected->spelling));
	ck_assert_uint_eq(accepted.type, expected->type);
	ck_assert_uint_eq(accepted.config, expected->config);
	ck_assert_uint_eq(accepted.config1, expected->config1);
	ck_assert_uint_eq(accepted.config2, expected->config2);
	ck_assert_uint_eq(accepted.exclude_kernel, expected->exclude_kernel);
}
END_TEST

/* perf prints only the fields that are not 0. */
static uint64_t printed_field(const char *attr, const char *label)
{
	const char *at = strstr(attr, label);

	return at ? strtoull(at + strlen(label), NULL, 0) : 0;
}

START_TEST(perf_asks_for_the_same)
{
	const struct encoding *expected = &encodings[_i];
	char command[256];
	const char *attr;

	if (!pretend(false))
		return;
	if (system("perf version >/dev/null 2>&1")) {
		report_skip("perf is missing");
		return;
	}
	snprintf(
		command, sizeof(command),
		"perf stat -vv -e '%s' true 2>&1 | sed -n '/^perf_event_attr/,/^---/p;/^sys_perf/q' >attr",
		expected->spelling);
	ck_assert_int_eq(system(command), 0);
	attr = read_file("attr");
	ck_assert_uint_eq(printed_field(attr, " type "), expected->type);
	ck_assert_uint_eq(printed_field(attr, " config "), expected->config);
	ck_assert_uint_eq(printed_field(attr, "config1 }"), expected->config1);
	ck_assert_uint_eq(printed_field(attr, "config2 }"), expected->config2);
}
END_TEST

static const struct {
	const char *spelling;
	int error;
	const char *why;
} mistakes[] = {
	{ "cpu/evnt=1/", EINVAL, "no event or field \"evnt\"" },
	{ "cpu/slots=1/", EINVAL, "no event or field \"slots\"" },
	{ "cpu/twofold.scale/", EINVAL, "no event or field" },
	{ "cpu/task-clock/", EINVAL, "no event or field" },
	{ "cpu/config3=1/", EINVAL, "no event or field" },
	{ "cpu/event=0x1000/", EINVAL, "config:0-7,32-35" },
	{ "cpu/event=c0/", EINVAL, "does not fit" },
	{ "cpu/event=/", EINVAL, "does not fit" },
	{ "cpu/filter=-1/", EINVAL, "does not fit" },
	{ "cpu/config=0x10000000000000000/", EINVAL, "does not fit" },
	{ "big/newer=1/", EINVAL, "config3" },
	{ "cpu/event=1", EINVAL, "second slash" },
	{ "cpu/event=1/pp", EINVAL, "use u, k or h" },
	{ "tsc:pp", EINVAL, "use u, k or h" },
	{ "on_both", EINVAL, "name one, as in little/on_both/" },
	{ "gpu/event=1/", ENODEV, "its PMU is not in /sys" },
	{ "reads", ENODEV, "not for a thread" },
	{ "msr/margin/", ENODEV, "not a whole count" },
	{ "energy", ENODEV, "not a whole count" },
};

START_TEST(each_mistake_has_its_reason)
{
	if (pretend(true))
		assert_fails(bctr_events_add(mistakes[_i].spelling),
			     mistakes[_i].error, mistakes[_i].why);
}
END_TEST

START_TEST(an_event_goes_by_the_name_that_it_is_given)
{
	if (!pretend(false))
		return;
	assert_fails(bctr_events_add("cpu/name=a,event=1/u,gpu/x,name='b.c'/"),
		     ENODEV, "b.c: ");
	assert_ok(bctr_events_add("cpu/event=2,name=a/u"));
	assert_status("a", BCTR_EVENT_OK, "");
	assert_status("a#2", BCTR_EVENT_OK, "");
}
END_TEST

START_TEST(counts_are_multiplied_by_their_scale)
{
	struct bctr_region *region;

	if (!pretend(false))
		return;
	assert_ok(bctr_events_add("twofold"));
	assert_ok(bctr_region_new("cpu/twofold/", &region));
	assert_ok(bctr_region_begin(region));
	touch_pages(PAGES);
	assert_ok(bctr_region_end(region));
	assert_faults(bctr_region_event(region, 0)->delta, 2 * PAGES, 2);
	assert_faults(read_event("twofold").total, 2 * PAGES, 10);
	bctr_region_free(region);
}
END_TEST

static int note_name(const struct bctr_event_description *event, void *names)
{
	if (strchr(event->name, '/'))
		sprintf(strchr(names, '\0'), "%s%s ", event->name,
			event->why ? "!" : "");
	return 0;
}

START_TEST(the_list_has_the_names_in_sysfs)
{
	char names[512] = "";

	if (!pretend(false))
		return;
	assert_ok(bctr_events_list(note_name, names));
	ck_assert_str_eq(names,
			 "cpu/mem-loads/ cpu/slots/ cpu/topdown-mem-bound/ "
			 "cpu/topdown-retiring/ cpu/twofold/ msr/energy/! "
			 "msr/margin/! msr/tsc/ uncore/reads/! ");
}
END_TEST

START_TEST(the_real_kernel_takes_the_form)
{
	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add("software/config=2,name=touched/u"));
	touch_pages(PAGES);
	assert_faults(read_event("touched").total, PAGES, 1);
}
END_TEST

/* It refuses any event that leaves something out, be that a mode or a guest. */
START_TEST(the_real_msr_pmu_counts_in_all_modes_only)
{
	if (access("/sys/bus/event_source/devices/msr/events/tsc", F_OK) ||
	    bctr_events_add("context-switches")) {
		report_skip("there is no msr PMU, or no leave to use it");
		return;
	}
	assert_ok(bctr_events_add("{task-clock,tsc}"));
	touch_pages(PAGES);
	ck_assert_uint_gt(read_event("tsc").total, PAGES);
	assert_fails(bctr_events_add("msr/tsc/u"), ENODEV, "drop the modifier");
	assert_fails(bctr_events_add("msr/event=999/"), ENODEV,
		     "cannot count it (Invalid argument)");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, each_spelling_has_its_code, 0,
			    ARRAY_SIZE(encodings));
	tcase_add_loop_test(tests, perf_asks_for_the_same, 0, FIRST_HYBRID);
	tcase_add_loop_test(tests, each_mistake_has_its_reason, 0,
			    ARRAY_SIZE(mistakes));
	tcase_add_test(tests, an_event_goes_by_the_name_that_it_is_given);
	tcase_add_test(tests, counts_are_multiplied_by_their_scale);
	tcase_add_test(tests, the_list_has_the_names_in_sysfs);
	tcase_add_test(tests, the_real_kernel_takes_the_form);
	tcase_add_test(tests, the_real_msr_pmu_counts_in_all_modes_only);
}

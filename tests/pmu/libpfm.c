// SPDX-License-Identifier: MIT
/* The processor's own event names. This program does not link libpfm4. */
#include "lib/pmu/libpfm.h"
#include "tests/pmu/support.h"

#include <dlfcn.h>
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>

#define NATIVE_NAME "perf::PERF_COUNT_SW_PAGE_FAULTS:u"

#define assert_same_place(ours, our_field, theirs, their_field)         \
	do {                                                            \
		ck_assert_uint_eq(sizeof(struct ours), sizeof(theirs)); \
		ck_assert_uint_eq(offsetof(struct ours, our_field),     \
				  offsetof(theirs, their_field));       \
	} while (0)

START_TEST(our_declarations_match_its_headers)
{
	const union {
		pfm_pmu_info_t theirs;
		struct libpfm_pmu ours;
	} pmu = { .theirs.is_present = 1 }, fallback = { .theirs.is_dfl = 1 };

	ck_assert_int_eq(LIBPFM_INVALID, PFM_ERR_INVAL);
	ck_assert_int_eq(LIBPFM_NOT_FOUND, PFM_ERR_NOTFOUND);
	ck_assert_int_eq(LIBPFM_KERNEL_AND_USER, PFM_PLM0 | PFM_PLM3);
	ck_assert_int_eq(LIBPFM_FOR_PERF, PFM_OS_PERF_EVENT);
	ck_assert_int_eq(LIBPFM_CORE_PMU, PFM_PMU_TYPE_CORE);
	ck_assert_int_eq(LIBPFM_UNIT_MASK, PFM_ATTR_UMASK);
	assert_same_place(libpfm_encoding, attr, pfm_perf_encode_arg_t, attr);
	assert_same_place(libpfm_encoding, size, pfm_perf_encode_arg_t, size);
	assert_same_place(libpfm_pmu, name, pfm_pmu_info_t, name);
	assert_same_place(libpfm_pmu, size, pfm_pmu_info_t, size);
	assert_same_place(libpfm_pmu, type, pfm_pmu_info_t, type);
	assert_same_place(libpfm_pmu, first_event, pfm_pmu_info_t, first_event);
	ck_assert(pmu.ours.is_present);
	ck_assert(fallback.ours.is_default);
	assert_same_place(libpfm_event, name, pfm_event_info_t, name);
	assert_same_place(libpfm_event, description, pfm_event_info_t, desc);
	assert_same_place(libpfm_event, size, pfm_event_info_t, size);
	assert_same_place(libpfm_event, n_attributes, pfm_event_info_t, nattrs);
	assert_same_place(libpfm_attribute, name, pfm_event_attr_info_t, name);
	assert_same_place(libpfm_attribute, description, pfm_event_attr_info_t,
			  desc);
	assert_same_place(libpfm_attribute, size, pfm_event_attr_info_t, size);
	assert_same_place(libpfm_attribute, type, pfm_event_attr_info_t, type);
}
END_TEST

static bool is_loaded(void)
{
	return dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD);
}

START_TEST(it_is_loaded_only_for_its_own_names)
{
	BCTR_COUNT("g", "n", 1);
	bctr_events_add("task-clock,L1-dcache-loads:u,r00c0");
	ck_assert(!is_loaded());
	if (perf_is_missing())
		return;
	assert_ok(bctr_events_add(NATIVE_NAME));
	ck_assert(is_loaded());
	touch_pages(PAGES);
	assert_faults(read_event(NATIVE_NAME).total, PAGES, 1);
}
END_TEST

/* What libpfm4 finds on a processor, and what a name that it lacks is told. */
static const char *const processors[][2] = {
	{ "perf_raw", "libpfm4 does not know this processor" },
#ifdef __x86_64__
	{ "ix86arch", "libpfm4 does not know this processor" },
	{ "skl", "check its spelling" },
#endif
};

START_TEST(a_name_is_doubted_only_on_a_processor_that_it_knows)
{
	setenv("LIBPFM_FORCE_PMU", processors[_i][0], 1);
	assert_fails(bctr_events_add("RETIRED_SSE_AVX_FLOPS:ANY"), EINVAL,
		     processors[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests,
			    a_name_is_doubted_only_on_a_processor_that_it_knows,
			    0, ARRAY_SIZE(processors));
	tcase_add_test(tests, our_declarations_match_its_headers);
	tcase_add_test(tests, it_is_loaded_only_for_its_own_names);
}

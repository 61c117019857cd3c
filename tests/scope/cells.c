// SPDX-License-Identifier: MIT
/* Families and type profiles in scopes. */
#include "tests/scope/shares.h"

START_TEST(a_trace_is_compiled_again_with_other_exits)
{
	static const char *const labels[] = { "guard\t0", NULL, "loop" };
	BCTR_SIZED(bctr_family_options, options, .labels = labels);
	struct bctr_scope *first = new_scope("first"),
			  *second = new_scope("second");
	struct bctr_family exits;
	uint64_t counts[8];

	assert_ok(bctr_scope_family_register(first, "exits", 3, &options,
					     &exits));
	bctr_add(counter_in(first, "entries"), 9);
	for (uint64_t i = 0; i < 5; i++)
		bctr_family_add(&exits, i, i + 1);
	ck_assert_int_eq(bctr_scope_read(first, counts, 8), 5);
	ck_assert_mem_eq(counts, ((uint64_t[8]){ 1, 2, 3, 9, 9 }),
			 sizeof(counts));
	assert_ok(bctr_scope_release(first));

	/* It takes the same ids, and none of their labels. */
	assert_ok(bctr_scope_family_register(second, "exits", 2, NULL, &exits));
	bctr_family_add(&exits, 0, 100);
	bctr_family_add(&exits, 2, 200);
	ck_assert_uint_eq(
		total_in(share_of(now(), "first"), "exits", "guard\\t0"), 1);
	ck_assert_uint_eq(total_in(share_of(now(), "first"), "exits", "1"), 2);
	ck_assert_uint_eq(total_in(share_of(now(), "second"), "exits", "0"),
			  100);
	ck_assert_uint_eq(total_in(share_of(now(), "second"), "exits", "loop"),
			  0);
	assert_adds_up(now(), "exits", 315);
}
END_TEST

static const char *name_class(uint64_t key, char *label, size_t size,
			      void *calls)
{
	++*(int *)calls;
	snprintf(label, size, "class %d", (int)key);
	return label;
}

START_TEST(a_type_profile_starts_afresh)
{
	int calls = 0;
	BCTR_SIZED(bctr_type_profile_options, options, .rows = 2,
		   .label = name_class, .label_arg = &calls);
	struct bctr_scope *scope = new_scope("site");
	struct bctr_type_profile types, plain;
	struct bctr_type_row rows[2], rest;

	assert_ok(bctr_scope_type_profile_register(scope, "types", &options,
						   &types));
	for (uint64_t key = 1; key <= 3; key++)
		bctr_type_profile_add(&types, key, key);
	ck_assert_uint_eq(total_in(share_of(now(), "site"), "types", "class 1"),
			  1);
	assert_ok(bctr_type_profile_reset(&types));
	bctr_type_profile_add(&types, 3, 1000);
	ck_assert_int_eq(bctr_type_profile_read(&types, rows, 2, &rest), 1);
	ck_assert_uint_eq(rows[0].key, 3);
	ck_assert_uint_eq(rows[0].count, 1000);
	ck_assert_uint_eq(rest.count, 0);

	/* The release asks for the labels, and for the last time. */
	assert_ok(bctr_scope_release(scope));
	calls = 0;
	ck_assert_uint_eq(total_in(share_of(now(), "site"), "types", "class 3"),
			  1000);
	ck_assert_uint_eq(
		total_in(share_of(now(), "site"), "types", "(earlier)"), 6);
	assert_adds_up(now(), "types", 1006);
	ck_assert_int_eq(calls, 0);
	assert_fails(bctr_type_profile_reset(&types), EINVAL, "type profile");

	options.label = NULL;
	assert_ok(bctr_scope_type_profile_register(new_scope("next"), "types",
						   &options, &types));
	bctr_type_profile_add(&types, 8, 1);
	bctr_type_profile_add(&types, 9, 1);
	ck_assert_int_eq(bctr_type_profile_read(&types, rows, 2, &rest), 2);
	assert_ok(bctr_type_profile_register("jit", "plain", NULL, &plain));
	assert_fails(bctr_type_profile_reset(&plain), EINVAL, "in a scope");
}
END_TEST

static struct bctr_scope *site;

/* A snapshot asks gauges after its sums, and before it looks at scopes. */
static int64_t reset_and_read(void *types)
{
	uint64_t counts[BCTR_MAX_TYPE_ROWS + 2];

	bctr_type_profile_add(types, 1, 10);
	assert_ok(bctr_type_profile_reset(types));
	bctr_type_profile_add(types, 2, 1);
	return bctr_scope_read(site, counts, sizeof(counts) / sizeof(*counts));
}

START_TEST(a_reset_during_a_snapshot_makes_no_count_wrap)
{
	static struct bctr_type_profile types;

	site = new_scope("site");
	assert_ok(
		bctr_scope_type_profile_register(site, "types", NULL, &types));
	bctr_type_profile_add(&types, 1, 5);
	assert_ok(bctr_gauge_register("jit", "cells", reset_and_read, &types));
	ck_assert_uint_eq(total_in(share_of(now(), "site"), "types", NULL), 15);
}
END_TEST

START_TEST(a_name_is_not_both_a_family_and_a_sum_of_scopes)
{
	struct bctr_family family;
	bctr_id id;

	assert_ok(bctr_family_register("jit", "exits", 2, NULL, &family));
	assert_fails(bctr_scope_register(new_scope("trace"), "exits", &id),
		     EEXIST, "exits");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_trace_is_compiled_again_with_other_exits);
	tcase_add_test(tests, a_type_profile_starts_afresh);
	tcase_add_test(tests, a_reset_during_a_snapshot_makes_no_count_wrap);
	tcase_add_test(tests, a_name_is_not_both_a_family_and_a_sum_of_scopes);
}

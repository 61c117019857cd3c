// SPDX-License-Identifier: MIT
/* Scopes come and go, and totals stay. */
#include "tests/scope/shares.h"

#include <stdatomic.h>

START_TEST(a_total_outlives_its_scopes_and_a_reused_id_starts_from_zero)
{
	struct bctr_scope *first = new_scope("trace"), *second;
	bctr_id id = counter_in(first, "exits"),
		sum = must_register("jit", "exits");
	uint64_t totals[64];

	bctr_add(id, 5);
	bctr_add(sum, 100);
	ck_assert_uint_eq(counter_in(first, "exits"), id);
	ck_assert_uint_eq(bctr_read(id), 5);
	assert_ok(bctr_scope_release(first));
	second = new_scope("trace");
	ck_assert_uint_eq(counter_in(second, "exits"), id);
	ck_assert_uint_eq(bctr_read(id), 0);
	bctr_add(id, 2);
	ck_assert_uint_eq(bctr_read(id), 2);
	ck_assert_uint_eq(bctr_read(sum), 107);
	ck_assert_uint_le(bctr_read_all(totals, 64), 64);
	ck_assert_uint_eq(totals[id], 2);
	ck_assert_uint_eq(totals[sum], 107);
	ck_assert_uint_eq(must_find(now(), "jit", "exits")->total, 107);
	ck_assert_ptr_null(bctr_snapshot_counter(now(), 1));
	ck_assert_uint_eq(count_scopes(now()), 2);
}
END_TEST

START_TEST(the_hottest_released_scopes_keep_their_rows)
{
	const uint64_t n = 5 * BCTR_KEPT_SCOPES, cut = n - BCTR_KEPT_SCOPES;
	const struct bctr_snapshot *snapshot;
	char name[32];

	/* 7 has no factor in common with n, so each count comes once. */
	for (uint64_t i = 0; i < n; i++) {
		snprintf(name, sizeof(name), "%d", (int)(i * 7 % n + 1));
		come_and_go(name, i * 7 % n + 1);
	}
	bctr_inc(counter_in(new_scope("cold but live"), "exits"));
	counter_in(new_scope("idle"), "exits");
	snapshot = now();
	ck_assert_uint_eq(count_scopes(snapshot), BCTR_KEPT_SCOPES + 2);
	for (uint64_t i = cut + 1; i <= n; i++) {
		snprintf(name, sizeof(name), "%d", (int)i);
		ck_assert_uint_eq(
			total_in(share_of(snapshot, name), "exits", NULL), i);
	}
	ck_assert_uint_eq(total_in(share_of(snapshot, "(others)"), "exits",
				   NULL),
			  cut * (cut + 1) / 2);
	assert_adds_up(snapshot, "exits", n * (n + 1) / 2 + 1);
}
END_TEST

START_TEST(a_scope_has_a_parent_a_source_and_code)
{
	BCTR_SIZED(bctr_scope_options, options, .file = "a.lua", .line = 3);
	const struct bctr_scope_info *function, *trace;
	const struct bctr_snapshot *snapshot, *share;
	struct bctr_scope *scope;
	static char code[16];
	bctr_id here, there;

	assert_ok(bctr_scope_new("jit", "function", &options, &options.parent));
	options.file = NULL;
	options.line = 7;
	assert_ok(bctr_scope_new("jit", "trace", &options, &scope));
	assert_ok(bctr_scope_set_code(scope, code, sizeof(code)));
	bctr_inc(here = counter_in(scope, "here"));
	bctr_inc(there = counter_in(scope, "there"));
	assert_ok(bctr_scope_locate(scope, here, NULL, 8));
	assert_ok(bctr_scope_locate(scope, there, "b.lua", 9));
	assert_ok(bctr_scope_release(options.parent));
	for (int i = 0; i < 2; i++) {
		snapshot = now();
		share = share_of(snapshot, "trace");
		function = bctr_snapshot_get_scope_info(
			share_of(snapshot, "function"));
		trace = bctr_snapshot_get_scope_info(share);
		ck_assert_uint_eq(trace->parent, function->id);
		ck_assert_uint_eq(function->line * 10 + trace->line, 37);
		ck_assert_str_eq(trace->file, "a.lua");
		ck_assert_uint_eq(trace->code, (uintptr_t)code);
		ck_assert_uint_eq(trace->code_size, sizeof(code));
		ck_assert_uint_eq(trace->flags,
				  i ? BCTR_SCOPE_INFO_RELEASED : 0);
		ck_assert_str_eq(must_find(share, "jit", "here")->file,
				 "a.lua");
		ck_assert_str_eq(must_find(share, "jit", "there")->file,
				 "b.lua");
		ck_assert_uint_eq(must_find(share, "jit", "there")->line, 9);
		ck_assert_int_eq(bctr_scope_release(scope), i ? -ESTALE : 0);
	}
}
END_TEST

START_TEST(any_bytes_are_a_name)
{
	static char huge[3 * BCTR_MAX_NAME];
	const char *shown;

	come_and_go("a\tb\xff\x1b\xc3\xa9", 1);
	come_and_go("", 1);
	memset(huge, 0xff, sizeof(huge) - 1);
	come_and_go(huge, 1);
	ck_assert(share_of(now(), "a\\tb\\xff\\x1b\xc3\xa9"));
	ck_assert(share_of(now(), "(unnamed)"));
	shown = bctr_snapshot_get_scope_info(bctr_snapshot_scope(now(), 2))
			->name;
	ck_assert_str_eq(shown + strlen(shown) - 7, "\\xff...");
	assert_adds_up(now(), "exits", 3);
}
END_TEST

static int count_in_part(const char *text, ptrdiff_t size)
{
	BCTR_SIZED(bctr_scope_options, options, .name_end = text + size);
	struct bctr_scope *scope;
	int err = bctr_scope_new("jit", text, &options, &scope);
	bctr_id id;

	bctr_scope_register(scope, "exits", &id);
	bctr_inc(id);
	return err;
}

START_TEST(a_name_can_hold_a_nul_and_end_without_one)
{
	const char *text = "a\0b\xc3\xa9!";

	ck_assert_int_eq(count_in_part(text, 5), 0);
	ck_assert_int_eq(count_in_part(text, 4), 0);
	ck_assert_int_eq(count_in_part(text, 0), 0);
	ck_assert_int_eq(count_in_part(text + 1, -1), -EINVAL);
	ck_assert(share_of(now(), "a\\x00b\xc3\xa9"));
	ck_assert(share_of(now(), "a\\x00b\\xc3"));
	ck_assert(share_of(now(), "(unnamed)"));
	assert_adds_up(now(), "exits", 3);
}
END_TEST

START_TEST(bad_input_is_named_and_costs_no_count)
{
	struct bctr_scope *old = new_scope("old"), *live, *none;
	BCTR_SIZED(bctr_scope_options, options, .parent = old);
	struct bctr_family family;
	bctr_id id, kept;

	assert_ok(bctr_scope_release(old));
	live = new_scope("in the place of the old one");
	bctr_add(kept = counter_in(live, "exits"), 3);
	assert_fails(bctr_scope_register(old, "exits", &id), ESTALE,
		     "released");
	bctr_add(id, 100);
	assert_fails(bctr_scope_release(old), ESTALE, "released");
	assert_fails(bctr_scope_read(old, NULL, 0), ESTALE, "released");
	assert_fails(bctr_scope_set_code(old, &id, 1), ESTALE, "released");
	assert_fails(bctr_scope_locate(old, kept, NULL, 1), ESTALE, "released");
	assert_fails(bctr_scope_release((void *)&id), ESTALE, "not from");
	assert_fails(bctr_scope_new("jit", "child", &options, &none), ESTALE,
		     "parent");
	ck_assert_ptr_null(none);
	assert_fails(bctr_scope_new("", "x", NULL, &none), EINVAL, "group");
	assert_fails(bctr_scope_locate(live, must_register("a", "b"), NULL, 1),
		     EINVAL, "not one of");
	assert_fails(bctr_scope_family_register(live, "exits", 2, NULL,
						&family),
		     EEXIST, "exits");
	bctr_family_add(&family, 1, 100);
	assert_fails(bctr_scope_family_register(
			     live, "wide", BCTR_MAX_SCOPE_CELLS, NULL, &family),
		     EINVAL, "indices");
	assert_adds_up(now(), "exits", 3);
	ck_assert_uint_eq(bctr_snapshot_get_info(now())->refused, 5);
}
END_TEST

START_TEST(a_group_that_is_off_has_no_scopes)
{
	struct bctr_scope *scope;

	assert_ok(bctr_init(&(struct bctr_options){ sizeof(struct bctr_options),
						    .groups_off = "jit" }));
	scope = new_scope("trace");
	ck_assert_ptr_null(scope);
	bctr_inc(counter_in(scope, "exits"));
	assert_ok(bctr_scope_release(scope));
	ck_assert_uint_eq(count_scopes(now()), 0);
}
END_TEST

START_TEST(filters_and_deltas_apply_to_scopes)
{
	BCTR_SIZED(bctr_snapshot_options, options, .filter = "jit/exits");
	struct bctr_scope *scope = new_scope("trace");
	bctr_id exits = counter_in(scope, "exits");
	struct bctr_snapshot *before, *after;

	bctr_add(exits, 4);
	bctr_inc(counter_in(scope, "entries"));
	assert_ok(bctr_snapshot_take(&options, &before));
	bctr_add(exits, 3);
	assert_ok(bctr_scope_release(scope));
	assert_ok(bctr_snapshot_take(&options, &after));
	assert_ok(bctr_snapshot_subtract(after, before));
	ck_assert_uint_eq(must_find(after, "jit", "exits")->delta, 3);
	ck_assert_uint_eq(
		must_find(share_of(after, "trace"), "jit", "exits")->delta, 3);
	ck_assert_uint_eq(total_in(share_of(after, "trace"), "entries", NULL),
			  0);
	bctr_snapshot_free(before);
	bctr_snapshot_free(after);
}
END_TEST

#define ROUNDS 20000

static atomic_int n_churning = 3;

static void *churn(void *unused)
{
	for (int i = 0; i < ROUNDS; i++) {
		struct bctr_scope *scope = new_scope("trace");
		bctr_id id = counter_in(scope, "exits");

		bctr_add(id, 3);
		if (bctr_read(id) != 3)
			ck_abort_msg("a stale count");
		assert_ok(bctr_scope_release(scope));
	}
	n_churning--;
	return NULL;
}

START_TEST(totals_never_dip_and_memory_is_flat)
{
	bctr_id sum = must_register("jit", "exits");
	pthread_t threads[3];
	uint64_t last = 0;

	for (int i = 0; i < 3; i++)
		threads[i] = start_thread(churn, NULL);
	for (int i = 0; n_churning; i++) {
		uint64_t total =
			i % 2 ? bctr_read(sum) :
				must_find(now(), "jit", "exits")->total;

		ck_assert_uint_ge(total, last);
		last = total;
	}
	for (int i = 0; i < 3; i++)
		join_thread(threads[i]);
	assert_adds_up(now(), "exits", 9 * (uint64_t)ROUNDS);
	ck_assert_uint_le(bctr_read_all(NULL, 0), 5);
	ck_assert_uint_eq(count_scopes(now()), BCTR_KEPT_SCOPES + 1);
}
END_TEST

static void *count_seven(void *id)
{
	bctr_add(*(bctr_id *)id, 7);
	return NULL;
}

START_TEST(threads_that_have_ended_count_for_the_right_scope)
{
	for (int i = 1; i <= 40; i++) {
		struct bctr_scope *scope = new_scope("trace");
		bctr_id id = counter_in(scope, "exits");
		uint64_t count;

		for (int j = 0; j < i; j++)
			run_thread(count_seven, &id);
		ck_assert_int_eq(bctr_scope_read(scope, &count, 1), 1);
		ck_assert_uint_eq(count, 7 * (uint64_t)i);
		assert_ok(bctr_scope_release(scope));
	}
	assert_adds_up(now(), "exits", 7 * 40 * 41 / 2);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(
		tests,
		a_total_outlives_its_scopes_and_a_reused_id_starts_from_zero);
	tcase_add_test(tests, the_hottest_released_scopes_keep_their_rows);
	tcase_add_test(tests, a_scope_has_a_parent_a_source_and_code);
	tcase_add_test(tests, any_bytes_are_a_name);
	tcase_add_test(tests, a_name_can_hold_a_nul_and_end_without_one);
	tcase_add_test(tests, bad_input_is_named_and_costs_no_count);
	tcase_add_test(tests, a_group_that_is_off_has_no_scopes);
	tcase_add_test(tests, filters_and_deltas_apply_to_scopes);
	tcase_add_test(tests, totals_never_dip_and_memory_is_flat);
	tcase_add_test(tests,
		       threads_that_have_ended_count_for_the_right_scope);
}

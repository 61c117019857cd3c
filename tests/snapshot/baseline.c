// SPDX-License-Identifier: MIT
/* Baselines keep bare totals, and must read as two snapshots would. */
#include "tests/support/process.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef int new_fn(const struct bctr_snapshot_options *,
		   struct bctr_baseline **);

static new_fn *const both_kinds[] = { bctr_baseline_new,
				      bctr_thread_baseline_new };

static struct bctr_baseline *baseline;

static struct bctr_snapshot *read_baseline(void)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	return snapshot;
}

static uint64_t delta_of(const char *name)
{
	struct bctr_snapshot *snapshot = read_baseline();
	uint64_t delta = must_find(snapshot, "g", name)->delta;

	bctr_snapshot_free(snapshot);
	return delta;
}

static const char *name_cell(uint64_t key, char *buf, size_t cap, void *calls)
{
	++*(int *)calls;
	snprintf(buf, cap, "cell %d", (int)key);
	return key % 7 ? buf : NULL;
}

static void assert_same_rows(const struct bctr_snapshot *got,
			     const struct bctr_snapshot *expected)
{
	const struct bctr_counter *row, *other;
	size_t i;

	for (i = 0; (row = bctr_snapshot_counter(expected, i)); i++) {
		other = bctr_snapshot_counter(got, i);
		ck_assert_ptr_nonnull(other);
		ck_assert_pstr_eq(other->label, row->label);
		ck_assert(other->id == row->id && other->total == row->total &&
			  other->delta == row->delta &&
			  other->flags == row->flags &&
			  other->cell == row->cell && other->key == row->key);
	}
	ck_assert_ptr_null(bctr_snapshot_counter(got, i));
}

/* Plain counters, two families and a scope, of which some go back to 0. */
static void count_at_random(uint64_t *seed)
{
	static int calls;
	BCTR_SIZED(bctr_family_options, labelled, .label = name_cell,
		   .label_arg = &calls);
	struct bctr_family cells, numbers;
	struct bctr_scope *scope;
	char name[16];
	bctr_id id;

	snprintf(name, sizeof(name), "c%d", (int)(next_random(seed) % 40));
	bctr_add(must_register("g", name), next_random(seed) % 3 - 1);
	assert_ok(bctr_family_register("g", "cells", 300, &labelled, &cells));
	assert_ok(bctr_family_register("g", "numbers", 9, NULL, &numbers));
	bctr_family_add(&cells, next_random(seed) % 310, 1);
	bctr_family_add(&numbers, next_random(seed) % 3,
			next_random(seed) % 3 - 1);
	assert_ok(bctr_scope_new("g", "trace", NULL, &scope));
	assert_ok(bctr_scope_register(scope, "exits", &id));
	bctr_add(id, next_random(seed) % 2);
	bctr_scope_release(scope);
}

START_TEST(it_reads_as_two_snapshots_do)
{
	BCTR_SIZED(bctr_snapshot_options, sums,
		   .flags = BCTR_SNAPSHOT_NO_SCOPES);
	uint64_t seed = 16;

	for (int round = 0; round < 100; round++) {
		struct bctr_snapshot *before, *after, *got;

		count_at_random(&seed);
		assert_ok(both_kinds[_i](NULL, &baseline));
		assert_ok(bctr_snapshot_take(&sums, &before));
		for (int n = round % 4; n--;)
			count_at_random(&seed);
		got = read_baseline();
		assert_ok(bctr_snapshot_take(&sums, &after));
		assert_ok(bctr_snapshot_subtract(after, before));
		/* Its rows are made later, and must not show this. */
		BCTR_COUNT("g", "later", 1);
		assert_same_rows(got, after);
		bctr_snapshot_free(before);
		bctr_snapshot_free(after);
		bctr_snapshot_free(got);
		bctr_baseline_free(baseline);
	}
}
END_TEST

static int keep_summary(const struct bctr_summary *summary, void *kept)
{
	*(struct bctr_summary *)kept = *summary;
	return 0;
}

/* Each use comes first in turn, as any of them makes the rows. */
START_TEST(what_did_not_move_is_there_for_every_use)
{
	BCTR_SIZED(bctr_counter, same, .group = "g", .name = "still");
	struct bctr_snapshot *got, *other = NULL;
	const struct bctr_counter *moved;
	struct bctr_histogram sizes;
	struct bctr_summary summary = { 0 };
	FILE *file;

	BCTR_COUNT("g", "still", 5);
	assert_ok(bctr_describe("g", "still", "ns", NULL));
	assert_ok(bctr_histogram_register("g", "sizes", &sizes));
	bctr_histogram_add(&sizes, 3, 2);
	assert_ok(bctr_baseline_new(NULL, &baseline));
	BCTR_COUNT("g", "moved", 1);
	got = read_baseline();
	moved = must_find(got, "g", "moved");
	switch (_i) {
	case 0:
		ck_assert_uint_eq(must_find(got, "g", "still")->delta, 0);
		break;
	case 1:
		ck_assert_str_eq(bctr_snapshot_unit(got, "g", "still"), "ns");
		break;
	case 2:
		ck_assert_ptr_nonnull(bctr_snapshot_description(got, 0));
		break;
	case 3:
		assert_ok(bctr_snapshot_copy(got, &other));
		ck_assert_uint_eq(must_find(other, "g", "still")->total, 5);
		break;
	case 4:
		assert_ok(bctr_snapshot_take(NULL, &other));
		assert_ok(bctr_snapshot_subtract(other, got));
		ck_assert_uint_eq(must_find(other, "g", "still")->delta, 0);
		break;
	case 5:
		assert_ok(bctr_snapshot_filter(got, "-g/still"));
		ck_assert_ptr_null(bctr_snapshot_find(got, "g", "still"));
		break;
	case 6:
		ck_assert_int_eq(bctr_snapshot_add_counter(got, &same),
				 -EEXIST);
		break;
	case 7:
		assert_ok(bctr_snapshot_summarize(got, 0, keep_summary,
						  &summary));
		ck_assert_uint_eq(summary.sum, 6);
		break;
	case 8:
		ck_assert_uint_eq(bctr_snapshot_sum(got, 0)->total, 6);
		break;
	default:
		file = fopen("out", "w");
		assert_ok(bctr_snapshot_write(got, file, NULL));
		fclose(file);
		assert_contains(read_file("out"), "still");
	}
	ck_assert_uint_eq(moved->delta, 1);
	bctr_snapshot_free(got);
	bctr_snapshot_free(other);
	bctr_baseline_free(baseline);
}
END_TEST

static void *find_still(void *snapshot)
{
	ck_assert_uint_eq(must_find(snapshot, "filler", "1999")->total, 1);
	return NULL;
}

START_TEST(threads_may_share_its_snapshot)
{
	struct bctr_snapshot *got;
	pthread_t threads[4];

	add_filler_counters(2000);
	assert_ok(bctr_baseline_new(NULL, &baseline));
	got = read_baseline();
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(find_still, got);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);
	ck_assert_ptr_null(bctr_snapshot_counter(got, 2000));
	bctr_snapshot_free(got);
	bctr_baseline_free(baseline);
}
END_TEST

START_TEST(quantiles_are_of_what_it_saw)
{
	BCTR_SIZED(bctr_snapshot_options, by_thread,
		   .flags = BCTR_SNAPSHOT_THREADS);
	struct bctr_distribution pauses;
	struct bctr_summary summary;
	struct bctr_snapshot *got;

	assert_ok(bctr_distribution_register("g", "pause_ns", NULL, &pauses));
	bctr_distribution_add(&pauses, 1000000);
	assert_ok(both_kinds[_i % 2](_i == 2 ? &by_thread : NULL, &baseline));
	for (int value = 1; value <= 50; value++) {
		bctr_distribution_add(&pauses, value);
		assert_ok(bctr_baseline_pause(baseline));
		bctr_distribution_add(&pauses, 7777);
		assert_ok(bctr_baseline_resume(baseline));
	}
	got = read_baseline();
	assert_ok(bctr_snapshot_summarize(got, BCTR_SUMMARY_DELTAS,
					  keep_summary, &summary));
	ck_assert_uint_eq(summary.count, 50);
	ck_assert_uint_eq(summary.sum, 50 * 51 / 2);
	ck_assert_uint_eq(summary.p50, 25);
	ck_assert_uint_eq(summary.max, 50);
	bctr_snapshot_free(got);
	bctr_baseline_free(baseline);
}
END_TEST

START_TEST(a_cell_that_returns_to_zero_has_its_label)
{
	int calls = 0;
	BCTR_SIZED(bctr_family_options, labelled, .label = name_cell,
		   .label_arg = &calls);
	struct bctr_snapshot *got;
	struct bctr_family live;

	assert_ok(bctr_family_register("g", "live", 4, &labelled, &live));
	bctr_family_add(&live, 2, 3);
	assert_ok(bctr_baseline_new(NULL, &baseline));
	bctr_family_add(&live, 2, -3);
	ck_assert_int_eq(calls, 0);
	got = read_baseline();
	ck_assert_int_eq(
		bctr_snapshot_find_cell(got, "g", "live", "cell 2")->delta, -3);
	bctr_snapshot_free(got);
	bctr_baseline_free(baseline);
	assert_ok(bctr_label_release(name_cell, &calls));
}
END_TEST

static void *measure_own_counts(void *arg)
{
	uint64_t amount = *(uint64_t *)arg;
	struct bctr_baseline *own;
	struct bctr_snapshot *got;

	assert_ok(bctr_thread_baseline_new(NULL, &own));
	for (uint64_t round = 1; round <= 200; round++) {
		BCTR_COUNT("g", "n", amount);
		assert_ok(bctr_baseline_snapshot(own, &got));
		ck_assert_uint_eq(must_find(got, "g", "n")->delta,
				  round * amount);
		ck_assert_ptr_null(bctr_snapshot_gauge(got, 0));
		bctr_snapshot_free(got);
		sched_yield();
	}
	bctr_baseline_free(own);
	return NULL;
}

START_TEST(a_threads_baseline_sees_no_other)
{
	uint64_t amounts[] = { 1, 2, 3, 4 };
	pthread_t threads[ARRAY_SIZE(amounts)];
	bctr_gauge_id heap;

	assert_ok(bctr_gauge_new("g", "heap", &heap));
	must_register("g", "n");
	assert_ok(bctr_thread_baseline_new(NULL, &baseline));
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		threads[i] = start_thread(measure_own_counts, &amounts[i]);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		join_thread(threads[i]);
	ck_assert_uint_eq(delta_of("n"), 0);
	bctr_baseline_free(baseline);
}
END_TEST

static void *use_from_outside(void *unused)
{
	struct bctr_snapshot *got;

	assert_fails(bctr_baseline_pause(baseline), EPERM, "another thread");
	assert_ok(bctr_thread_attach());
	assert_fails(bctr_baseline_resume(baseline), EPERM, "another thread");
	assert_fails(bctr_baseline_reset(baseline), EPERM, "another thread");
	assert_fails(bctr_baseline_snapshot(baseline, &got), EPERM, "another");
	ck_assert_ptr_null(got);
	return NULL;
}

static void count_in_child(void)
{
	BCTR_COUNT("g", "n", 2);
	ck_assert_uint_eq(delta_of("n"), 2);
}

START_TEST(a_threads_baseline_stays_with_its_thread)
{
	BCTR_SIZED(bctr_snapshot_options, by_thread,
		   .flags = BCTR_SNAPSHOT_THREADS);
	BCTR_SIZED(bctr_thread_options, excluded,
		   .flags = BCTR_THREAD_EXCLUDED);

	assert_fails(bctr_thread_baseline_new(&by_thread, &baseline), EINVAL,
		     "one thread");
	assert_ok(bctr_thread_attach_with(_i ? &excluded : NULL));
	BCTR_COUNT("g", "n", 100);
	assert_ok(bctr_thread_baseline_new(NULL, &baseline));
	BCTR_COUNT("g", "n", 10);
	run_child(count_in_child);
	run_thread(use_from_outside, NULL);
	ck_assert_uint_eq(delta_of("n"), 10);
	bctr_baseline_free(baseline);
}
END_TEST

static void *count_unattached(void *id)
{
	bctr_add_at(bctr_load_base_(), *(bctr_id *)id, 1);
	return NULL;
}

START_TEST(the_fallback_block_makes_it_inexact)
{
	struct bctr_snapshot *got;
	struct bctr_scope *scope;
	bctr_id id = must_register("g", "n");

	assert_ok(bctr_scope_new("g", "trace", NULL, &scope));
	if (_i)
		assert_ok(bctr_scope_register(scope, "n", &id));
	assert_ok(bctr_baseline_new(NULL, &baseline));
	run_thread(count_unattached, &id);
	got = read_baseline();
	ck_assert_uint_eq(must_find(got, "g", "n")->delta, 1);
	ck_assert_uint_eq(must_find(got, "g", "n")->flags,
			  BCTR_COUNTER_INEXACT);
	bctr_snapshot_free(got);
	bctr_baseline_free(baseline);
	bctr_scope_release(scope);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, it_reads_as_two_snapshots_do, 0, 2);
	tcase_add_loop_test(tests, what_did_not_move_is_there_for_every_use, 0,
			    10);
	tcase_add_test(tests, threads_may_share_its_snapshot);
	tcase_add_loop_test(tests, quantiles_are_of_what_it_saw, 0, 3);
	tcase_add_test(tests, a_cell_that_returns_to_zero_has_its_label);
	tcase_add_test(tests, a_threads_baseline_sees_no_other);
	tcase_add_loop_test(tests, a_threads_baseline_stays_with_its_thread, 0,
			    2);
	tcase_add_loop_test(tests, the_fallback_block_makes_it_inexact, 0, 2);
}

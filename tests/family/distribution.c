// SPDX-License-Identifier: MIT
/* Distributions, timers and their summaries, against sorted values. */
#include "tests/support/support.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define N_VALUES 4000
#define N_THREADS 4

static struct bctr_distribution pauses;
static uint64_t values[N_VALUES];

static int keep_summary(const struct bctr_summary *summary, void *kept)
{
	*(struct bctr_summary *)kept = *summary;
	return 0;
}

/* Of the last by name. Its pointers are no longer good. */
static struct bctr_summary summary_of(const struct bctr_snapshot *snapshot,
				      uint32_t flags)
{
	struct bctr_summary summary = { 0 };

	assert_ok(bctr_snapshot_summarize(snapshot, flags, keep_summary,
					  &summary));
	return summary;
}

static struct bctr_summary summary_now(const char *filter)
{
	BCTR_SIZED(bctr_snapshot_options, options, .filter = filter);
	struct bctr_snapshot *snapshot;
	struct bctr_summary summary;

	assert_ok(bctr_snapshot_take(&options, &snapshot));
	summary = summary_of(snapshot, 0);
	bctr_snapshot_free(snapshot);
	return summary;
}

static void assert_near(uint64_t found, uint64_t truth)
{
	uint64_t error = found > truth ? found - truth : truth - found;

	ck_assert_msg(error <= truth / 64, "%lu for %lu", found, truth);
}

static int by_value(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void *add_a_part(void *first)
{
	for (int i = 0; i < N_VALUES / N_THREADS; i++)
		bctr_distribution_add(&pauses, ((uint64_t *)first)[i]);
	return NULL;
}

START_TEST(quantiles_match_sorted_values)
{
	static const int widest[] = { 6, 24, 50 };
	uint64_t state = _i, sum = 0, found;
	pthread_t threads[N_THREADS];
	struct bctr_summary summary;

	for (int i = 0; i < N_VALUES; i++) {
		int bits = 1 + next_random(&state) % widest[_i];

		sum += values[i] = next_random(&state) >> (64 - bits);
	}
	assert_ok(bctr_distribution_register("gc", "pause", NULL, &pauses));
	for (size_t i = 0; i < N_THREADS; i++)
		threads[i] = start_thread(add_a_part,
					  values + i * (N_VALUES / N_THREADS));
	for (int i = 0; i < N_THREADS; i++)
		join_thread(threads[i]);
	qsort(values, N_VALUES, sizeof(*values), by_value);
	for (int percent = 0; percent <= 100; percent++) {
		assert_ok(bctr_distribution_quantile(&pauses, percent / 100.0,
						     &found));
		assert_near(found,
			    values[percent ? N_VALUES / 100 * percent - 1 : 0]);
	}
	summary = summary_now(NULL);
	ck_assert_uint_eq(summary.count, N_VALUES);
	ck_assert_uint_eq(summary.sum, sum);
	ck_assert_uint_eq(summary.flags, 0);
	ck_assert(summary.mean == (double)sum / N_VALUES);
	assert_near(summary.p50, values[N_VALUES / 2 - 1]);
	assert_near(summary.p90, values[N_VALUES / 10 * 9 - 1]);
	assert_near(summary.p99, values[N_VALUES / 100 * 99 - 1]);
	assert_near(summary.max, values[N_VALUES - 1]);
}
END_TEST

/* A bucket's label names its edges, so each must hold just those two. */
START_TEST(buckets_cover_all_values_with_no_gap)
{
	const struct bctr_counter *row;
	struct bctr_snapshot *snapshot;
	uint64_t next = 0;
	size_t i;

	assert_ok(bctr_distribution_register("gc", "pause", NULL, &pauses));
	for (i = 0; i < BCTR_DISTRIBUTION_BUCKETS; i++)
		bctr_family_add(&pauses.cells, i, 1);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	for (i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++) {
		const char *last = strrchr(row->label, '.');
		uint64_t high = last ? strtoull(last + 1, NULL, 10) : row->key;

		ck_assert_uint_eq(row->key, next);
		ck_assert_uint_eq(strtoull(row->label, NULL, 10), next);
		ck_assert_uint_le(high - row->key, row->key / 32);
		bctr_distribution_add(&pauses, row->key);
		bctr_distribution_add(&pauses, high);
		ck_assert_uint_eq(bctr_read(row->id), 3);
		next = high + 1;
	}
	ck_assert_uint_eq(i, BCTR_DISTRIBUTION_BUCKETS);
	ck_assert_uint_eq(next, 0);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(a_histogram_has_a_sum_that_is_not_one_of_its_cells)
{
	struct bctr_snapshot *snapshot;
	struct bctr_histogram sizes;

	assert_ok(bctr_histogram_register("gc", "sizes", &sizes));
	bctr_histogram_add(&sizes, 5, 3);
	bctr_histogram_add(&sizes, 7, 1);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(bctr_snapshot_counter(snapshot, 0)->total, 4);
	ck_assert_ptr_null(bctr_snapshot_counter(snapshot, 1));
	ck_assert_uint_eq(bctr_snapshot_sum(snapshot, 0)->total, 22);
	ck_assert(summary_of(snapshot, 0).mean == 5.5);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(a_sum_that_cannot_be_right_gives_an_estimate)
{
	struct bctr_histogram sizes;

	assert_ok(bctr_histogram_register("gc", "sizes", &sizes));
	bctr_add(bctr_histogram_id(&sizes, 1000), 2);
	ck_assert_uint_eq(summary_now(NULL).flags, BCTR_SUMMARY_ESTIMATED);
	ck_assert(summary_now(NULL).mean == 768);

	assert_ok(bctr_distribution_register("vm", "huge", NULL, &pauses));
	bctr_distribution_add(&pauses, UINT64_MAX);
	bctr_distribution_add(&pauses, UINT64_MAX);
	ck_assert_uint_eq(summary_now(NULL).flags, BCTR_SUMMARY_ESTIMATED);
	ck_assert(fabs(summary_now(NULL).mean / 0x1p64 - 1) < 0.02);
}
END_TEST

START_TEST(deltas_and_threads_have_their_own_quantiles)
{
	BCTR_SIZED(bctr_snapshot_options, options,
		   .flags = BCTR_SNAPSHOT_THREADS);
	struct bctr_snapshot *before, *after, *copy;

	assert_ok(bctr_distribution_register("gc", "pause", NULL, &pauses));
	bctr_distribution_add(&pauses, 60);
	assert_ok(bctr_snapshot_take(&options, &before));
	values[0] = 9;
	run_thread(add_a_part, values);
	assert_ok(bctr_snapshot_take(&options, &after));
	assert_ok(bctr_snapshot_subtract(after, before));
	assert_ok(bctr_snapshot_copy(after, &copy));
	bctr_snapshot_free(before);
	bctr_snapshot_free(after);

	ck_assert_uint_eq(summary_of(copy, 0).max, 60);
	ck_assert_uint_eq(summary_of(copy, 0).sum, 69);
	ck_assert_uint_eq(summary_of(copy, BCTR_SUMMARY_DELTAS).max, 9);
	ck_assert_uint_eq(summary_of(copy, BCTR_SUMMARY_DELTAS).sum, 9);
	ck_assert_uint_eq(
		summary_of(bctr_snapshot_thread(copy, 0), 0).sum *
			summary_of(bctr_snapshot_thread(copy, 1), 0).sum,
		540);
	bctr_snapshot_free(copy);
}
END_TEST

START_TEST(mistakes_are_explained_and_harmless)
{
	BCTR_SIZED(bctr_distribution_options, options, .unit = "n\ts");
	struct bctr_distribution none = { 0 };
	uint64_t value = 1;

	assert_ok(bctr_distribution_register("gc", "pause", NULL, &pauses));
	assert_fails(bctr_distribution_quantile(&pauses, 0.5, &value), ENODATA,
		     "no values");
	ck_assert_uint_eq(value, 0);
	assert_fails(bctr_distribution_quantile(&pauses, 99, &value), EINVAL,
		     "from 0 to 1");
	assert_fails(bctr_distribution_quantile(&pauses, NAN, &value), EINVAL,
		     "from 0 to 1");
	assert_fails(bctr_register("gc", "pause", &none.cells.first), EEXIST,
		     "is a distribution");
	bctr_distribution_add(&none, 12345);
	assert_fails(bctr_distribution_register("gc", "x", &options, &none),
		     EINVAL, "the unit");
	bctr_distribution_add(&none, UINT64_MAX);
	assert_fails(bctr_distribution_quantile(&none, 1, &value), ENODATA,
		     "no values");
	ck_assert_ptr_null(summary_now(NULL).name);
}
END_TEST

static int timed(const char *name, bool leaves_early)
{
	BCTR_TIME("vm", "outer");
	BCTR_TIME("vm", name);

	if (leaves_early)
		return 0;
	return usleep(2000);
}

START_TEST(a_timer_covers_its_block)
{
	uint64_t start_ns = bctr_now_ns(), all_ns;

	timed("quick", true);
	timed("slow", false);
	all_ns = bctr_now_ns() - start_ns;
	ck_assert_uint_eq(summary_now("vm/outer").count, 2);
	ck_assert_uint_eq(summary_now("vm/quick").count, 1);
	ck_assert_uint_ge(summary_now("vm/slow").sum, 2000000);
	ck_assert_uint_ge(summary_now("vm/outer").sum,
			  summary_now("vm/slow").sum);
	ck_assert_uint_le(summary_now("vm/outer").sum, all_ns);
}
END_TEST

START_TEST(a_stop_of_the_world_is_timed)
{
	for (int i = 0; i < 3; i++) {
		assert_ok(bctr_world_stop(0));
		usleep(1000);
		assert_ok(bctr_world_resume());
	}
	ck_assert_uint_eq(summary_now("safepoint/pause_ns").count, 3);
	ck_assert_uint_ge(summary_now("safepoint/pause_ns").sum, 3000000);
	ck_assert_uint_eq(
		summary_now("safepoint/pause_ns").sum,
		bctr_read(must_register("safepoint", "stopped_ns")) +
			bctr_read(must_register("safepoint",
						"time_to_safepoint_ns")));
}
END_TEST

START_TEST(units_come_from_descriptions_or_names)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_describe("gc", "work_ns", "cycles", "first"));
	assert_ok(bctr_describe("gc", "work_ns", NULL, "second"));
	assert_ok(bctr_describe("gc", "phase", NULL, "kept by the timer"));
	{
		BCTR_TIME("gc", "phase");
	}
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_str_eq(bctr_snapshot_unit(snapshot, "gc", "work_ns"),
			 "cycles");
	ck_assert_str_eq(bctr_snapshot_unit(snapshot, "vm", "work_ns"), "ns");
	ck_assert_str_eq(bctr_snapshot_unit(snapshot, "vm", "runs"), "");
	ck_assert_str_eq(bctr_snapshot_unit(snapshot, "gc", "phase"), "ns");
	ck_assert_str_eq(
		bctr_snapshot_find_description(snapshot, "gc", "work_ns")->text,
		"second");
	ck_assert_str_eq(
		bctr_snapshot_find_description(snapshot, "gc", "phase")->text,
		"kept by the timer");
	ck_assert_ptr_null(bctr_snapshot_description(snapshot, 2));
	bctr_snapshot_free(snapshot);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, quantiles_match_sorted_values, 0, 3);
	tcase_add_test(tests, buckets_cover_all_values_with_no_gap);
	tcase_add_test(tests,
		       a_histogram_has_a_sum_that_is_not_one_of_its_cells);
	tcase_add_test(tests, a_sum_that_cannot_be_right_gives_an_estimate);
	tcase_add_test(tests, deltas_and_threads_have_their_own_quantiles);
	tcase_add_test(tests, mistakes_are_explained_and_harmless);
	tcase_add_test(tests, a_timer_covers_its_block);
	tcase_add_test(tests, a_stop_of_the_world_is_timed);
	tcase_add_test(tests, units_come_from_descriptions_or_names);
}

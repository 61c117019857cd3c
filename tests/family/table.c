// SPDX-License-Identifier: MIT
/* Families as plain tables, and with rows and columns. */
#include "tests/store/found.h"

#include <stdio.h>

enum {
	LOAD,
	CALL,
	ADD,
	N_OPS,
	STRIDE = 4,
	N_CELLS = N_OPS * STRIDE
};

static const char *const ops[] = { "load", "call", NULL };
static const struct bctr_family_2d_options by_ops = { sizeof(by_ops), ops, ops,
						      "opcodes",
						      .stride = STRIDE };
static struct bctr_family pairs, opcodes;

static void register_pairs(void)
{
	assert_ok(bctr_family_register_2d("vm", "pairs", N_OPS, N_OPS, &by_ops,
					  &pairs));
	assert_ok(bctr_family_register("vm", "opcodes", N_OPS, NULL, &opcodes));
}

static void *count_pairs(void *unused)
{
	uint64_t *cells = BCTR_FAMILY_CELLS(bctr_base(), &pairs, N_CELLS);

	bctr_cells_add(cells, LOAD * STRIDE + CALL, 1);
	bctr_cells_add(cells, LOAD * STRIDE + N_OPS, 5); /* in no column */
	bctr_cells_add(cells, ADD * STRIDE + LOAD, 10);
	bctr_cells_add(cells, ADD * STRIDE + CALL, 100);
	bctr_cells_add(cells, N_CELLS, 7);
	return NULL;
}

#define ONCE \
	"load, call=1 3=5 2, load=10 2, call=100 (other)=7 load=10 call=101 "
#define TWICE \
	"load, call=2 3=10 2, load=20 2, call=200 (other)=14 load=20 call=202 "

static void assert_cells(const struct bctr_snapshot *snapshot,
			 const char *expected)
{
	const struct bctr_counter *row;
	char text[256] = "";
	int used = 0;

	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		used += snprintf(text + used, sizeof(text) - used, "%s=%lu ",
				 row->label ?: row->name, row->delta);
	ck_assert_str_eq(text, expected);
}

static void assert_now(const char *expected)
{
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	assert_cells(snapshot, expected);
	bctr_snapshot_free(snapshot);
}

static void count_on_two_threads(void)
{
	register_pairs();
	count_pairs(NULL);
	run_thread(count_pairs, NULL);
}

static void assert_two_threads(const struct bctr_snapshot *snapshot)
{
	assert_cells(snapshot, TWICE);
	assert_cells(bctr_snapshot_thread(snapshot, 0), ONCE);
	assert_cells(bctr_snapshot_thread(snapshot, 1), ONCE);
}

START_TEST(snapshots_label_cells_and_sum_columns)
{
	BCTR_SIZED(bctr_snapshot_options, options,
		   .flags = BCTR_SNAPSHOT_THREADS);
	struct bctr_snapshot *snapshot;

	count_on_two_threads();
	assert_now(TWICE);
	assert_ok(bctr_snapshot_take(&options, &snapshot));
	assert_two_threads(snapshot);
	bctr_snapshot_free(snapshot);
}
END_TEST

START_TEST(reads_sum_columns)
{
	uint64_t totals[32];

	/* The sums first, so that a short read leaves the columns out. */
	assert_ok(bctr_family_register("vm", "opcodes", N_OPS, NULL, &opcodes));
	count_on_two_threads();
	bctr_family_add(&opcodes, CALL, 1000);
	ck_assert_uint_eq(bctr_read(opcodes.first + CALL), 1202);
	ck_assert_uint_eq(bctr_read(opcodes.first + N_OPS), 0);
	for (size_t n = pairs.first; n < ARRAY_SIZE(totals); n++) {
		bctr_read_all(totals, n);
		ck_assert_uint_eq(totals[opcodes.first + CALL], 1202);
	}
}
END_TEST

START_TEST(baselines_sum_columns)
{
	struct bctr_baseline *baseline;
	struct bctr_snapshot *snapshot;

	count_on_two_threads();
	assert_ok(_i ? bctr_thread_baseline_new(NULL, &baseline) :
		       bctr_baseline_new(NULL, &baseline));
	count_on_two_threads();
	assert_ok(bctr_baseline_snapshot(baseline, &snapshot));
	assert_cells(snapshot, _i ? ONCE : TWICE);
	bctr_snapshot_free(snapshot);
	bctr_baseline_free(baseline);
}
END_TEST

static void count_with_a_store(void)
{
	start_dumper(.output = OUT);
	count_on_two_threads();
}

START_TEST(a_reader_outside_labels_cells_that_no_snapshot_has_seen)
{
	run_and_lose(count_with_a_store);
	assert_ok(bctr_outside_stores(OUT, collecting(BCTR_OUTSIDE_THREADS)));
	assert_two_threads(found.last);
}
END_TEST

START_TEST(a_table_without_slots_is_harmless)
{
	BCTR_SIZED(bctr_options, options, .groups_off = "off");
	bctr_id other;

	assert_ok(bctr_init(&options));
	other = must_register("vm", "other");
	if (_i)
		ck_assert_int_eq(bctr_family_register_2d(_i == 1 ? "off" : "vm",
							 "other", 100, 100,
							 NULL, &pairs),
				 _i == 1 ? 0 : -EEXIST);
	for (size_t i = 0; i <= 10000; i++)
		bctr_cells_add(BCTR_FAMILY_CELLS(bctr_base(), &pairs, 10000), i,
			       1);
	ck_assert_uint_eq(bctr_read(other), 0);
	assert_now("other=0 ");
}
END_TEST

START_TEST(a_repeated_label_gives_way_to_its_index)
{
	static const char *const same[] = { "nop", "nop" };
	BCTR_SIZED(bctr_family_2d_options, options, .row_labels = same);

	assert_ok(bctr_family_register_2d("vm", "p", 2, 3, &options, &pairs));
	bctr_family_add(&pairs, 2, 1);
	bctr_family_add(&pairs, 5, 2);
	assert_now("nop, 2=1 1, 2=2 ");
}
END_TEST

static int try_shape(const char *name, uint32_t rows, uint32_t columns,
		     const struct bctr_family_2d_options *options)
{
	struct bctr_family family = pairs;
	int err = bctr_family_register_2d("vm", name, rows, columns, options,
					  &family);

	ck_assert_uint_eq(family.n, 0);
	return err;
}

START_TEST(bad_shapes_are_refused)
{
	static const char *const bad[] = { "a\n" };
	BCTR_SIZED(bctr_family_2d_options, labelled, .column_labels = bad);
	BCTR_SIZED(bctr_family_2d_options, own_sum, .column_sums = "own");

	register_pairs();
	assert_fails(try_shape("p", 0, 1, NULL), EINVAL, "a row and a column");
	assert_fails(try_shape("p", 1, 5, &by_ops), EINVAL, "stride of 4");
	assert_fails(try_shape("p", 1, 4097, NULL), E2BIG, "limit of 4096");
	assert_fails(try_shape("p", 1024, 1024, NULL), ENOSPC, "slots");
	assert_fails(try_shape("p", 1, 1, &labelled), EINVAL, "index 0");
	assert_fails(try_shape("pairs", 4, 3, NULL), EEXIST, "other labels");
	assert_fails(try_shape("p", 3, 3, &by_ops), EEXIST, "cannot hold");
	assert_fails(try_shape("own", 1, 2, &own_sum), EEXIST, "cannot hold");
	assert_fails(bctr_family_register_2d("vm", "p", 1, 1, NULL, NULL),
		     EINVAL, "NULL");
	count_pairs(NULL);
	assert_now(ONCE);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, snapshots_label_cells_and_sum_columns);
	tcase_add_test(tests, reads_sum_columns);
	tcase_add_loop_test(tests, baselines_sum_columns, 0, 2);
	tcase_add_test(tests,
		       a_reader_outside_labels_cells_that_no_snapshot_has_seen);
	tcase_add_loop_test(tests, a_table_without_slots_is_harmless, 0, 3);
	tcase_add_test(tests, a_repeated_label_gives_way_to_its_index);
	tcase_add_test(tests, bad_shapes_are_refused);
}

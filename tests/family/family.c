// SPDX-License-Identifier: MIT
/* Families and histograms, from C and in snapshots. */
#include "tests/support/support.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char *const types[] = { "cons", "vector", NULL };
static const struct bctr_family_options by_type = { .size = sizeof(by_type),
						    .labels = types };
static struct bctr_family copied;

static void register_copied(void)
{
	assert_ok(bctr_family_register("gc", "copied", 3, &by_type, &copied));
}

static struct bctr_snapshot *take(uint32_t flags, const char *filter)
{
	struct bctr_snapshot_options options = { .size = sizeof(options),
						 .filter = filter,
						 .flags = flags };
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(&options, &snapshot));
	return snapshot;
}

/* "LABEL:KEY=TOTAL+DELTA " for each cell. Good until the next call. */
static const char *cells_of(const struct bctr_snapshot *snapshot)
{
	static char text[1024];
	const struct bctr_counter *row;
	int used = 0;

	text[0] = '\0';
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++) {
		ck_assert_ptr_eq(bctr_snapshot_find_cell(snapshot, row->group,
							 row->name, row->label),
				 row);
		ck_assert_ptr_null(
			bctr_snapshot_find(snapshot, row->group, row->name));
		used += snprintf(text + used, sizeof(text) - used,
				 "%s:%lu=%lu%+ld ", row->label, row->key,
				 row->total, (long)row->delta);
	}
	return text;
}

static void assert_cells(const char *filter, const char *expected)
{
	struct bctr_snapshot *snapshot = take(0, filter);

	ck_assert_str_eq(cells_of(snapshot), expected);
	bctr_snapshot_free(snapshot);
}

START_TEST(an_index_out_of_range_goes_to_the_overflow_cell)
{
	void (*volatile exported)(const struct bctr_family *, uint64_t,
				  uint64_t) = bctr_family_add;
	bctr_id after;

	register_copied();
	after = must_register("other", "after");
	bctr_family_add(&copied, 0, 5);
	exported(&copied, 2, 7);
	bctr_family_add(&copied, 3, 1);
	bctr_family_add(&copied, UINT64_C(1) << 32, 10);
	exported(&copied, UINT64_MAX, 100);
	assert_cells("gc", "cons:0=5+5 2:2=7+7 (other):0=111+111 ");
	ck_assert_uint_eq(bctr_read(after), 0);
}
END_TEST

START_TEST(each_value_is_in_its_bucket)
{
	struct bctr_histogram sizes;

	assert_ok(bctr_histogram_register("gc", "sizes", &sizes));
	for (unsigned int bit = 0; bit < 64; bit++) {
		uint64_t low = UINT64_C(1) << bit;

		ck_assert_uint_eq(bctr_histogram_id(&sizes, low - 1),
				  sizes.cells.first + bit);
		ck_assert_uint_eq(bctr_histogram_id(&sizes, low),
				  sizes.cells.first + bit + 1);
	}
	for (uint64_t value = 0; value < 6; value++)
		bctr_histogram_add(&sizes, value, 2);
	assert_cells(NULL, "0:0=2+2 1:1=2+2 2..3:2=4+4 4..7:4=4+4 ");
}
END_TEST

START_TEST(a_name_has_one_shape)
{
	struct bctr_histogram histogram;
	struct bctr_family again;
	bctr_id id;

	register_copied();
	must_register("gc", "plain");
	/* Enough to make the registry's table grow, in one step. */
	assert_ok(bctr_family_register("gc", "large", 50000, NULL, &again));
	assert_ok(bctr_family_register("gc", "copied", 3, NULL, &again));
	ck_assert_mem_eq(&again, &copied, sizeof(again));
	assert_fails(bctr_family_register("gc", "copied", 4, NULL, &again),
		     EEXIST, "a family of another size");
	ck_assert_uint_eq(again.n, 0);
	assert_fails(bctr_register("gc", "copied", &id), EEXIST, "a family");
	ck_assert_uint_eq(id, 0);
	assert_fails(bctr_histogram_register("gc", "plain", &histogram), EEXIST,
		     "a counter");
	ck_assert_uint_eq(histogram.cells.n, 0);
}
END_TEST

START_TEST(another_table_of_labels_is_refused)
{
	const char *const tables[][3] = { { "a", "a", NULL },
					  { "a", "b", NULL },
					  { "a", NULL, "a" } };
	struct bctr_family_options options = { .size = sizeof(options),
					       .labels = tables[0] };
	struct bctr_family family;

	assert_ok(bctr_family_register("g", "f", 3, NULL, &family));
	for (int i = 1; i < 3; i++) {
		options.labels = tables[0];
		assert_ok(bctr_family_register("g", "f", 3, &options, &family));
		options.labels = tables[i];
		assert_fails(bctr_family_register("g", "f", 3, &options,
						  &family),
			     EEXIST, "other labels");
		ck_assert_uint_eq(family.n, 0);
	}
}
END_TEST

START_TEST(a_refused_family_takes_no_slot)
{
	const struct bctr_options small = { .size = sizeof(small),
					    .capacity = 10 };
	const char *const bad[] = { "fine", "two\nlines" };
	const struct bctr_family_options options = { .size = sizeof(options),
						     .labels = bad };
	struct bctr_family family;

	assert_ok(bctr_init(&small));
	assert_fails(bctr_family_register("g", "f", 2, &options, &family),
		     EINVAL, "index 1: the label");
	assert_fails(bctr_family_register("g", "f", 0, NULL, &family), EINVAL,
		     "at least one");
	assert_fails(bctr_family_register("g", "f", UINT32_MAX, NULL, &family),
		     ENOSPC, "limit");
	assert_fails(bctr_family_register("g", "f", 9, NULL, &family), ENOSPC,
		     "takes 10 slots, and the registry has 9 left");
	assert_ok(bctr_family_register("g", "f", 8, NULL, &family));
	ck_assert_uint_eq(family.first, 1);
}
END_TEST

START_TEST(a_group_that_is_off_counts_nothing_and_takes_no_code)
{
	const struct bctr_options off = { .size = sizeof(off),
					  .groups_off = "gc" };
	const struct bctr_site site = { .size = sizeof(site),
					.arch = BCTR_ARCH_AARCH64,
					.base = BCTR_BASE_REG };
	struct bctr_type_profile profile;
	struct bctr_histogram sizes;
	bctr_id on;

	assert_ok(bctr_init(&off));
	on = must_register("on", "first");
	register_copied();
	assert_ok(bctr_histogram_register("gc", "sizes", &sizes));
	assert_ok(bctr_type_profile_register("gc", "types", NULL, &profile));
	bctr_family_add(&copied, 1, 1);
	bctr_histogram_add(&sizes, 1, 1);
	bctr_type_profile_add(&profile, 1, 1);
	ck_assert_uint_eq(bctr_read(on), 0);
	ck_assert_uint_eq(bctr_read_all(NULL, 0), 2);
	assert_ok(bctr_type_profile_read(&profile, NULL, 0, NULL));
	assert_ok(bctr_emit_family_add(NULL, 0, &site, &copied, 1, NULL, NULL));
	assert_ok(
		bctr_emit_histogram_add(NULL, 0, &site, &sizes, 1, NULL, NULL));
	assert_ok(bctr_emit_type_profile_add(NULL, 0, &site, &profile, 1, NULL,
					     NULL));
}
END_TEST

START_TEST(a_bad_stub_is_refused_and_writes_nothing)
{
	struct bctr_site site = { .size = sizeof(site),
				  .arch = BCTR_ARCH_X86_64,
				  .base = BCTR_BASE_REG };
	const struct bctr_incr with_id = { .id = 1, .value = 1 };
	char code[128] = { 0 }, zeros[128] = { 0 };
	struct bctr_histogram not_one;
	int length;

	register_copied();
	not_one.cells = copied;
	length = bctr_emit_family_add(NULL, 0, &site, &copied, 1, NULL, NULL);
	assert_fails(bctr_emit_family_add(code, length - 1, &site, &copied, 1,
					  NULL, NULL),
		     ENOSPC, "the buffer");
	assert_fails(bctr_emit_family_add(code, length, &site, &copied, 4, NULL,
					  NULL),
		     EINVAL, "stack pointer");
	assert_fails(bctr_emit_family_add(code, length, &site, &copied, 256,
					  NULL, NULL),
		     EINVAL, "no register 256");
	assert_fails(bctr_emit_family_add(code, length, &site, &copied, 1,
					  &with_id, NULL),
		     EINVAL, "has an id");
	assert_fails(bctr_emit_histogram_add(code, length, &site, &not_one, 1,
					     NULL, NULL),
		     EINVAL, "not registered as one");
	ck_assert_mem_eq(code, zeros, sizeof(code));
	ck_assert_int_eq(bctr_emit_family_add(code, length, &site, &copied, 1,
					      NULL, NULL),
			 length);
	/* No cell has gained a static count. */
	assert_cells(NULL, "");
}
END_TEST

START_TEST(a_far_cell_takes_no_further_register)
{
	struct bctr_site site = { .size = sizeof(site),
				  .free_regs = 3 << 8,
				  .flags = BCTR_SITE_KEEP_SP,
				  .base = BCTR_BASE_REG,
				  .base_reg = 1 };
	struct bctr_family gap;

	assert_ok(bctr_family_register("gc", "gap", 5000, NULL, &gap));
	register_copied();
	for (site.arch = BCTR_ARCH_X86_64; site.arch <= BCTR_ARCH_AARCH64;
	     site.arch++)
		ck_assert_int_gt(bctr_emit_family_add(NULL, 0, &site, &copied,
						      2, NULL, NULL),
				 0);
}
END_TEST

/* In a child, so that each is the first to be registered. */
static int fingerprint_in_child(int which)
{
	struct bctr_histogram histogram;
	struct bctr_family family;
	pid_t child = fork();

	if (child)
		return wait_for_exit(child);
	if (which == 0)
		bctr_histogram_register("g", "n", &histogram);
	else if (which < 3)
		bctr_family_register("g", "n", 62 + 2 * which, NULL, &family);
	else
		bctr_family_register("g", "n", 3, which == 3 ? &by_type : NULL,
				     &family);
	_exit(bctr_fingerprint() % 251);
}

START_TEST(the_fingerprint_covers_kinds_and_sizes_but_not_labels)
{
	ck_assert_int_ne(fingerprint_in_child(0), fingerprint_in_child(1));
	ck_assert_int_ne(fingerprint_in_child(1), fingerprint_in_child(2));
	ck_assert_int_eq(fingerprint_in_child(3), fingerprint_in_child(4));
}
END_TEST

START_TEST(filters_select_families_and_cells)
{
	register_copied();
	bctr_family_add(&copied, 0, 1);
	bctr_family_add(&copied, 1, 2);
	assert_cells("gc/copied", "cons:0=1+1 vector:1=2+2 ");
	assert_cells("gc/copied/v*", "vector:1=2+2 ");
	assert_cells("gc,-*/vector", "cons:0=1+1 ");
}
END_TEST

START_TEST(a_name_copied_from_a_table_selects_its_row)
{
	const char *const labels[] = { "[I", "map<a, b>", "a\\b" };
	struct bctr_family_options options = { sizeof(options),
					       .labels = labels };
	struct bctr_family loads;

	assert_ok(bctr_family_register("vm[0]", "x[]", 3, &options, &loads));
	for (int i = 0; i < 3; i++)
		bctr_family_add(&loads, i, 1);
	assert_cells("vm[0]/x[][[I]", "[I:0=1+1 ");
	assert_cells("vm[0]/x[][map<a\\, b>]", "map<a, b>:1=1+1 ");
	assert_cells("vm[0],-vm[0]/x[][a\\b]", "[I:0=1+1 map<a, b>:1=1+1 ");
	assert_cells("vm[0]/x[][[],vm[0]/x[][[I]x", "");
}
END_TEST

static void *take_back_the_conses(void *unused)
{
	bctr_family_add(&copied, 0, -4);
	return NULL;
}

START_TEST(deltas_follow_cells_that_come_and_go)
{
	struct bctr_snapshot *before, *after;

	register_copied();
	bctr_family_add(&copied, 0, 4);
	bctr_family_add(&copied, 2, 1);
	before = take(BCTR_SNAPSHOT_THREADS, NULL);
	bctr_family_add(&copied, 1, 2);
	bctr_family_add(&copied, 2, 5);
	run_thread(take_back_the_conses, NULL);
	after = take(BCTR_SNAPSHOT_THREADS, NULL);
	assert_ok(bctr_snapshot_subtract(after, before));
	ck_assert_str_eq(cells_of(after), "cons:0=0-4 vector:1=2+2 2:2=6+5 ");
	ck_assert_str_eq(cells_of(bctr_snapshot_thread(after, 0)),
			 "cons:0=4+0 vector:1=2+2 2:2=6+5 ");
	bctr_snapshot_free(before);
	bctr_snapshot_free(after);
}
END_TEST

START_TEST(cells_are_built_from_data)
{
	struct bctr_counter row = { .size = sizeof(row),
				    .group = "gc",
				    .name = "copied",
				    .total = 3,
				    .key = 6 };
	struct bctr_snapshot *built, *copy, *now;
	char label[] = "cons";

	assert_ok(bctr_snapshot_new(NULL, &built));
	assert_fails(bctr_snapshot_add_counter(built, &row), EINVAL,
		     "needs a label");
	row.label = "\x1b[1m";
	assert_fails(bctr_snapshot_add_counter(built, &row), EINVAL, "control");
	row.label = label;
	assert_ok(bctr_snapshot_add_counter(built, &row));
	assert_fails(bctr_snapshot_add_counter(built, &row), EEXIST, "cell");
	label[0] = 'p';
	assert_ok(bctr_snapshot_add_counter(built, &row));
	assert_ok(bctr_snapshot_copy(built, &copy));
	bctr_snapshot_free(built);
	ck_assert_str_eq(cells_of(copy), "cons:6=3+0 pons:6=3+0 ");

	register_copied();
	bctr_family_add(&copied, 0, 10);
	now = take(0, NULL);
	assert_ok(bctr_snapshot_subtract(now, copy));
	ck_assert_str_eq(cells_of(now), "cons:0=10+7 ");
	bctr_snapshot_free(now);
	bctr_snapshot_free(copy);
}
END_TEST

static struct bctr_family unslotted[4];
static const uint32_t unslotted_cells[] = { 98, BCTR_HISTOGRAM_BUCKETS,
					    BCTR_MAX_TYPE_ROWS + 2, 900001 };

static void *index_every_cell(void *unused)
{
	for (size_t i = 0; i < ARRAY_SIZE(unslotted); i++)
		for (uint32_t cell = 0; cell < unslotted_cells[i]; cell++)
			bctr_add_at(bctr_base(), unslotted[i].first + cell,
				    1000);
	return NULL;
}

/* The group is off, or else the registry is full. */
START_TEST(indexing_a_handle_without_slots_is_harmless)
{
	BCTR_SIZED(bctr_options, options, .capacity = 3,
		   .groups_off = _i ? NULL : "bc");
	BCTR_SIZED(bctr_type_profile_options, rows, .rows = BCTR_MAX_TYPE_ROWS);
	const int expected = _i ? -ENOSPC : 0;
	struct bctr_type_profile classes;
	struct bctr_histogram sizes;
	struct bctr_snapshot *snapshot;
	struct bctr_incr incr = { .value = 1 };

	assert_ok(bctr_init(&options));
	BCTR_COUNT("jit", "before", 1);
	ck_assert_int_eq(bctr_family_register("bc", "op", 97, NULL,
					      &unslotted[0]),
			 expected);
	ck_assert_int_eq(bctr_histogram_register("bc", "sizes", &sizes),
			 expected);
	ck_assert_int_eq(bctr_type_profile_register("bc", "types", &rows,
						    &classes),
			 expected);
	ck_assert_int_eq(bctr_family_register("bc", "pc", 900000, NULL,
					      &unslotted[3]),
			 expected);
	unslotted[1] = sizes.cells;
	unslotted[2] = classes.cells;
	BCTR_COUNT("jit", "after", 2);

	index_every_cell(NULL);
	run_thread(index_every_cell, NULL);
	bctr_type_profile_add(&classes, 77, 1);
	incr.id = unslotted[0].first + 96;
	ck_assert_uint_eq(bctr_read(incr.id), 0);
	ck_assert_int_eq(bctr_emit_add(NULL, 0, NULL, &incr, 1, NULL), 0);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "jit", "before")->total, 1);
	ck_assert_uint_eq(must_find(snapshot, "jit", "after")->total, 2);
	ck_assert_ptr_null(bctr_snapshot_counter(snapshot, 2));
	ck_assert_uint_eq(bctr_snapshot_get_info(snapshot)->refused,
			  _i ? 4 : 0);
	bctr_snapshot_free(snapshot);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, indexing_a_handle_without_slots_is_harmless,
			    0, 2);
	tcase_add_test(tests, an_index_out_of_range_goes_to_the_overflow_cell);
	tcase_add_test(tests, each_value_is_in_its_bucket);
	tcase_add_test(tests, a_name_has_one_shape);
	tcase_add_test(tests, another_table_of_labels_is_refused);
	tcase_add_test(tests, a_refused_family_takes_no_slot);
	tcase_add_test(tests,
		       a_group_that_is_off_counts_nothing_and_takes_no_code);
	tcase_add_test(tests, a_bad_stub_is_refused_and_writes_nothing);
	tcase_add_test(tests,
		       the_fingerprint_covers_kinds_and_sizes_but_not_labels);
	tcase_add_test(tests, a_far_cell_takes_no_further_register);
	tcase_add_test(tests, filters_select_families_and_cells);
	tcase_add_test(tests, a_name_copied_from_a_table_selects_its_row);
	tcase_add_test(tests, deltas_follow_cells_that_come_and_go);
	tcase_add_test(tests, cells_are_built_from_data);
}

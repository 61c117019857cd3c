// SPDX-License-Identifier: MIT
/*
 * The stored sample of this layout reads as a new store does. A change of the
 * layout needs a new STORE_VERSION, and a sample of its own:
 *
 *	BENCHCTR_TEST_RECORD=1 tests/compat/store
 */
#include "lib/store/layout.h"
#include "tests/store/extents.h"
#include "tests/store/found.h"

#include <limits.h>

/* Such an output is known by its name, on any machine. */
#define OUTPUT "/sample" BCTR_WATCHED_SUFFIX

static void count_in_a_family(void)
{
	static const char *const names[] = { "add", NULL };
	BCTR_SIZED(bctr_family_options, labels, .labels = names);
	struct bctr_incr incr = { .value = 3 };
	struct bctr_type_profile types;
	struct bctr_histogram sizes;
	struct bctr_family codes;
	struct bctr_scope *scope;
	bctr_gauge_id heap;
	char code[256];

	start_dumper(.output = "." OUTPUT, .filter = "-hidden");
	count_ops(100);
	BCTR_COUNT("hidden", "ops", 1);
	for (int i = 0; i < 3; i++) {
		run_thread(count_ten, NULL);
		while (count_live_threads() > 1)
			usleep(100);
	}
	assert_ok(bctr_family_register("vm", "codes", 2, &labels, &codes));
	assert_ok(bctr_histogram_register("vm", "sizes", &sizes));
	assert_ok(bctr_type_profile_register("vm", "types", NULL, &types));
	bctr_family_add(&codes, 0, 4);
	bctr_family_add(&codes, 9, 5);
	bctr_histogram_add(&sizes, 20, 6);
	bctr_type_profile_add(&types, 0x1234, 7);
	for (int i = 1; i <= 2; i++) {
		assert_ok(bctr_scope_new("jit", "trace", NULL, &scope));
		assert_ok(bctr_scope_register(scope, "exits", &incr.id));
		bctr_add(incr.id, i);
		assert_ok(bctr_scope_release(i == 1 ? scope : NULL));
	}
	assert_ok(bctr_gauge_new("vm", "heap", &heap));
	bctr_gauge_set(heap, 9);
	bctr_gauge_set(heap, -2);
	incr.id = must_register("vm", "ops");
	ck_assert_int_gt(
		bctr_emit_add(code, sizeof(code), NULL, &incr, 1, NULL), 0);
	ck_assert_int_ne(bctr_register("", "", &incr.id), 0);
	if (fork()) {
		wait(NULL);
		return;
	}
	BCTR_COUNT("child", "ops", 8);
	exit(0);
}

static int describe(struct bctr_snapshot *snapshot, void *text)
{
	const struct bctr_counter *row;
	const struct bctr_gauge *gauge;
	const struct bctr_note *note;
	const struct bctr_snapshot *share;

	fprintf(text, "refused %d\n",
		(int)bctr_snapshot_get_info(snapshot)->refused);
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		fprintf(text, "%s/%s[%s] %d %d\n", row->group, row->name,
			row->label ?: "", (int)row->total,
			(int)row->static_count);
	for (size_t i = 0; (share = bctr_snapshot_scope(snapshot, i)); i++)
		fprintf(text, "%s %d\n",
			bctr_snapshot_get_scope_info(share)->name,
			(int)bctr_snapshot_counter(share, 0)->total);
	for (size_t i = 0; (gauge = bctr_snapshot_gauge(snapshot, i)); i++)
		fprintf(text, "%s %d %d\n", gauge->name, (int)gauge->value,
			(int)gauge->below_peak);
	for (size_t i = 0; (note = bctr_snapshot_note(snapshot, i)); i++)
		fprintf(text, "%s\n", note->name);
	bctr_snapshot_free(snapshot);
	return 0;
}

static void assert_reads_whole(void)
{
	char text[1000];
	FILE *memory = fmemopen(text, sizeof(text), "w");
	BCTR_SIZED(bctr_outside_options, options, .visit = describe,
		   .arg = memory);

	assert_ok(bctr_outside_stores(OUTPUT, &options));
	fclose(memory);
	ck_assert_str_eq(text, "refused 1\n"
			       "vm/ops[] 130 3\n"
			       "vm/codes[add] 4 0\n"
			       "vm/codes[(other)] 5 0\n"
			       "vm/sizes[16..31] 6 0\n"
			       "vm/types[0x1234] 7 0\n"
			       "jit/exits[] 3 0\n"
			       "trace 1\n"
			       "trace 2\n"
			       "heap -2 11\n"
			       "ending\n"
			       "refused 1\n"
			       "vm/ops[] 0 3\n"
			       "jit/exits[] 0 0\n"
			       "child/ops[] 8 0\n"
			       "heap -2 0\n");
}

static FILE *open_sample(const char *mode)
{
	char path[PATH_MAX];
	FILE *sample;

	snprintf(path, sizeof(path), SAMPLES "/layout-%d", STORE_VERSION);
	sample = fopen(path, mode);
	ck_assert_msg(sample, "cannot open %s", path);
	return sample;
}

START_TEST(a_new_store)
{
	run_and_lose(count_in_a_family);
	assert_reads_whole();
	if (getenv("BENCHCTR_TEST_RECORD")) {
		FILE *sample = open_sample("wx");

		pack_extents(open(store_path(), O_RDONLY), sample);
		fclose(sample);
	}
}
END_TEST

START_TEST(the_stored_sample)
{
	static char bytes[1 << 16];
	size_t size = fread(bytes, 1, sizeof(bytes), open_sample("r"));

	if (BYTE_ORDER != LITTLE_ENDIAN) {
		report_skip("the sample is little-endian");
		return;
	}
	ck_assert(!chdir(getenv("BENCHCTR_STORES") ?: ""));
	ck_assert(unpack_extents(creat(STORE_PREFIX "sample", 0600), bytes,
				 size));
	assert_reads_whole();
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, a_new_store);
	tcase_add_test(tests, the_stored_sample);
}

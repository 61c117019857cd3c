// SPDX-License-Identifier: MIT
/* The emitter's contract. Nothing here runs a stub, so it holds on any host. */
#include "tests/support/support.h"

#include <errno.h>

enum {
	RAX,
	RCX,
	RBX = 3,
	RSP,
	R15 = 15
};

static uint8_t code[256];

static struct bctr_site x86_site(void)
{
	return (struct bctr_site){ .size = sizeof(struct bctr_site),
				   .arch = BCTR_ARCH_X86_64,
				   .flags = BCTR_SITE_TLS_OFFSET,
				   .base_offset = -64 };
}

static uint64_t static_count(const char *name)
{
	struct bctr_snapshot *snapshot;
	uint64_t count;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	count = must_find(snapshot, "g", name)->static_count;
	bctr_snapshot_free(snapshot);
	return count;
}

static void assert_untouched(void)
{
	static const uint8_t zeros[sizeof(code)];

	ck_assert_mem_eq(code, zeros, sizeof(code));
	ck_assert_uint_eq(static_count("a"), 0);
}

START_TEST(short_buffer_is_left_untouched)
{
	struct bctr_incr incr = { must_register("g", "a"), .value = 5 };
	struct bctr_site site = x86_site();
	int length = bctr_emit_add(NULL, 0, &site, &incr, 1, NULL);

	ck_assert_int_gt(length, 0);
	assert_fails(bctr_emit_add(code, length - 1, &site, &incr, 1, NULL),
		     ENOSPC, "the buffer has");
	assert_untouched();
	ck_assert_int_eq(bctr_emit_add(code, length, &site, &incr, 1, NULL),
			 length);
	ck_assert_uint_eq(code[length], 0);
}
END_TEST

static const struct {
	struct bctr_site site;
	const char *cause;
} bad_sites[] = {
	{ { .base = BCTR_BASE_REG, .free_regs = 1u << RSP }, "reserves rsp" },
	{ { .base = BCTR_BASE_REG, .free_regs = 1u << 16 }, "no register 16" },
	{ { .base = BCTR_BASE_REG, .base_reg = RSP }, "base_reg" },
	{ { .base = BCTR_BASE_FIELD, .base_reg = 99 }, "no register 99" },
	{ { .base = BCTR_BASE_FIELD, .base_offset = INT32_MAX }, "beyond" },
	{ { .base = BCTR_BASE_REG, .base_offset = 8 }, "base_offset is set" },
	{ { .base_reg = RBX }, "the base is BCTR_BASE_TLS" },
	{ { .base = 7 }, "not a kind of base" },
	{ { .flags = 0x80000000 }, "unknown flags" },
	{ { .reserved = 1 }, "reserved" },
	{ { .base = BCTR_BASE_REG, .flags = BCTR_SITE_TLS_OFFSET },
	  "only for" },
	{ { .base = BCTR_BASE_REG, .flags = BCTR_SITE_KEEP_SP },
	  "needs 1 more" },
	{ { .base = BCTR_BASE_REG, .save_reg = RSP }, "save_slots is 0" },
	{ { .base = BCTR_BASE_REG, .save_slots = 1 }, "overwrite counters" },
	{ { .base = BCTR_BASE_FIELD, .base_offset = 8, .save_slots = 2 },
	  "overlap" },
	{ { .base = BCTR_BASE_REG, .save_slots = 1, .save_reg = 16 },
	  "save_reg" },
};

START_TEST(impossible_site_is_named)
{
	struct bctr_incr incr = { must_register("g", "a"), .value = 1 };
	struct bctr_site site = bad_sites[_i].site;

	site.size = sizeof(site);
	site.arch = BCTR_ARCH_X86_64;
	assert_fails(bctr_emit_add(code, sizeof(code), &site, &incr, 1, NULL),
		     EINVAL, bad_sites[_i].cause);
	assert_untouched();
}
END_TEST

static const struct {
	struct bctr_incr incr;
	const char *cause;
} bad_incrs[] = {
	{ { 2, .value = 1 },
	  "increment 1: no counter is registered with id 2" },
	{ { 1, .from_reg = 1, .reg = 16 }, "no register 16" },
	{ { 1, .from_reg = 2 }, "from_reg is 2" },
	{ { 1, .from_reg = 1, .value = 1 }, "both a register and a value" },
	{ { 1, .reg = RBX }, "from_reg is 0" },
	{ { 1, .flags = 0x80 }, "unknown flags" },
	{ { 1, .reserved = 1 }, "reserved" },
	{ { 1, .flags = BCTR_INCR_PATCH_VALUE32, .value = INT64_MAX },
	  "PATCH_VALUE64" },
};

START_TEST(impossible_increment_is_named)
{
	struct bctr_incr incr[] = { { must_register("g", "a"), .value = 1 },
				    bad_incrs[_i].incr };
	struct bctr_site site = x86_site();

	assert_fails(bctr_emit_add(code, sizeof(code), &site, incr, 2, NULL),
		     EINVAL, bad_incrs[_i].cause);
	assert_untouched();
}
END_TEST

START_TEST(other_bad_requests)
{
	struct bctr_incr incr = { 0 };
	struct bctr_site site = x86_site();

	assert_fails(bctr_emit_add(NULL, 0, &site, NULL, 1, NULL), EINVAL,
		     "NULL");
	assert_fails(bctr_emit_add(NULL, 0, &site, &incr, SIZE_MAX, NULL),
		     E2BIG, "65536");
	assert_fails(bctr_emit_load_base(NULL, 0, &site, RSP, NULL), EINVAL,
		     "rsp");
	site.flags |= BCTR_SITE_KEEP_SP;
	assert_fails(bctr_emit_load_base(NULL, 0, &site, RAX, NULL), EINVAL,
		     "set BCTR_SITE_ATTACHED");
	site.arch = 77;
	assert_fails(bctr_emit_add(NULL, 0, &site, &incr, 1, NULL), EINVAL,
		     "77 is not a target");
}
END_TEST

START_TEST(older_and_newer_sites)
{
	struct bctr_incr incr = { must_register("g", "a"), .value = 1 };
	struct {
		struct bctr_site site;
		uint64_t later;
	} newer = { { .arch = BCTR_ARCH_X86_64,
		      .flags = BCTR_SITE_FLAGS_DEAD,
		      .base = BCTR_BASE_REG },
		    0 };
	const struct bctr_site *site = &newer.site;

	assert_fails(bctr_emit_add(NULL, 0, site, &incr, 1, NULL), EINVAL,
		     "size is 0");
	newer.site.size = sizeof(newer);
	ck_assert_int_eq(bctr_emit_add(NULL, 0, site, &incr, 1, NULL), 5);
	newer.later = 1;
	assert_fails(bctr_emit_add(NULL, 0, site, &incr, 1, NULL), E2BIG,
		     "newer library");
	newer.site.size = offsetof(struct bctr_site, base_reg);
	newer.site.reserved = 1;
	ck_assert_int_eq(bctr_emit_add(NULL, 0, site, &incr, 1, NULL), 5);
}
END_TEST

START_TEST(info_gives_boundaries)
{
	struct bctr_incr incr = { must_register("g", "a"), .value = 1 };
	/* push; mov; xchg; mov; seto; lahf; add []; add; sahf; xchg; pop */
	const uint32_t expected[] = {
		0, 1, 10, 12, 17, 20, 21, 26, 28, 29, 31
	};
	struct bctr_site site = x86_site();
	struct bctr_patch patch;
	uint32_t offsets[11];
	struct bctr_stub_info info = { sizeof(info), &patch, offsets,
				       .max_insns = 10 };

	site.free_regs = 1u << RAX;
	site.flags |= BCTR_SITE_RED_ZONE_DEAD | BCTR_SITE_ATTACHED;
	assert_fails(bctr_emit_add(code, sizeof(code), &site, &incr, 1, &info),
		     ENOSPC, "11 instructions");
	assert_untouched();
	info.max_insns = info.n_insns;
	ck_assert_int_eq(
		bctr_emit_add(code, sizeof(code), &site, &incr, 1, &info), 32);
	ck_assert_mem_eq(offsets, expected, sizeof(expected));
	ck_assert_uint_eq(info.clobbered_regs, 1u << RAX);
	ck_assert_uint_eq(info.stack_bytes, 8);
	ck_assert_uint_eq(patch.offset, 21);
	ck_assert_uint_eq(patch.length, 5);
}
END_TEST

START_TEST(static_counts_sum_the_constants)
{
	bctr_id a = must_register("g", "a"), b = must_register("g", "b");
	struct bctr_incr incr[] = { { a, .value = 3 },
				    { b, .from_reg = 1, .reg = RCX },
				    { a, .value = 4 } };
	struct bctr_site site = x86_site();

	for (int i = 0; i < 2; i++)
		ck_assert_int_gt(bctr_emit_add(code, sizeof(code), &site, incr,
					       3, NULL),
				 0);
	ck_assert_int_gt(bctr_emit_add(NULL, 0, &site, incr, 3, NULL), 0);
	site.flags |= BCTR_SITE_NO_STATIC;
	ck_assert_int_gt(
		bctr_emit_add(code, sizeof(code), &site, incr, 3, NULL), 0);
	ck_assert_uint_eq(static_count("a"), 14);
	ck_assert_uint_eq(static_count("b"), 0);
	ck_assert_uint_eq(bctr_read(a), 0);
}
END_TEST

START_TEST(patches_move_static_counts_and_refuse_misuse)
{
	bctr_id a = must_register("g", "a"), b = must_register("g", "b");
	struct bctr_incr incr[] = {
		{ a, .flags = BCTR_INCR_PATCH_ID | BCTR_INCR_PATCH_VALUE32 },
		{ a, .value = 1 },
	};
	struct bctr_patch patches[2], empty = { 0 };
	struct bctr_stub_info info = { sizeof(info), .patches = patches };
	struct bctr_site site = x86_site();

	ck_assert_int_gt(
		bctr_emit_add(code, sizeof(code), &site, incr, 2, &info), 0);
	assert_ok(bctr_patch_value(code, &patches[0], 40));
	ck_assert_uint_eq(static_count("a"), 41);
	assert_ok(bctr_patch_id(code, &patches[0], b));

	assert_fails(bctr_patch_value(code, &patches[0], INT64_MAX), ERANGE,
		     "PATCH_VALUE64");
	assert_fails(bctr_patch_id(code, &patches[0], 3), EINVAL, "id 3");
	assert_fails(bctr_patch_id(code + 1, &patches[0], a), EINVAL,
		     "not the stub");
	assert_fails(bctr_patch_id(code, &patches[1], b), EINVAL, "PATCH_ID");
	assert_fails(bctr_patch_value(code, &patches[1], 2), EINVAL,
		     "PATCH_VALUE32");
	assert_fails(bctr_patch_id(code, &empty, a), EINVAL, "not filled in");
	ck_assert_uint_eq(static_count("a"), 1);
	ck_assert_uint_eq(static_count("b"), 40);
}
END_TEST

START_TEST(group_that_is_off_takes_no_bytes)
{
	struct bctr_options options = { sizeof(options),
					.groups_off = "debug, gc" };
	struct bctr_site site = x86_site();
	struct bctr_incr incr[2] = { { .value = 1 }, { .value = 1 } };

	assert_ok(bctr_init(&options));
	incr[0].id = must_register("gc", "a");
	incr[1].id = must_register("gc2", "a");
	ck_assert_int_eq(bctr_emit_add(code, 0, &site, incr, 1, NULL), 0);
	ck_assert_int_eq(bctr_emit_add(NULL, 0, &site, incr, 2, NULL),
			 bctr_emit_add(NULL, 0, &site, incr + 1, 1, NULL));
	ck_assert_int_gt(bctr_emit_add(NULL, 0, &site, incr + 1, 1, NULL), 0);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, short_buffer_is_left_untouched);
	tcase_add_loop_test(tests, impossible_site_is_named, 0,
			    ARRAY_SIZE(bad_sites));
	tcase_add_loop_test(tests, impossible_increment_is_named, 0,
			    ARRAY_SIZE(bad_incrs));
	tcase_add_test(tests, other_bad_requests);
	tcase_add_test(tests, older_and_newer_sites);
	tcase_add_test(tests, info_gives_boundaries);
	tcase_add_test(tests, static_counts_sum_the_constants);
	tcase_add_test(tests, patches_move_static_counts_and_refuse_misuse);
	tcase_add_test(tests, group_that_is_off_takes_no_bytes);
}

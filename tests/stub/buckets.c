// SPDX-License-Identifier: MIT
/* What the stubs of histograms and distributions ask for, on all targets. */
#include "tests/support/support.h"

#include <errno.h>

#define VALUE_REG 2

static uint8_t code[1024];

/* Each amount, and whether it takes a register on x86-64 and on AArch64. */
static const struct {
	struct bctr_incr incr;
	bool on_x86_64, on_aarch64;
} amounts[] = {
	{ { .value = 1 }, false, false },
	{ { .value = -5000 }, false, false },
	{ { .from_reg = 1, .reg = 3 }, false, false },
	{ { .flags = BCTR_INCR_PATCH_VALUE32 }, false, true },
	{ { .flags = BCTR_INCR_PATCH_VALUE64 }, true, true },
};

/* It has that many scratch registers, and no way to get more. */
static struct bctr_site tight_site(enum bctr_arch arch, bool from_tls,
				   unsigned int n_free)
{
	BCTR_SIZED(bctr_site, site, .arch = arch,
		   .flags = BCTR_SITE_KEEP_SP | BCTR_SITE_FLAGS_DEAD,
		   .free_regs = ((1u << (n_free + from_tls)) - 1) << 8);

	if (from_tls) {
		site.flags |= BCTR_SITE_TLS_OFFSET;
	} else {
		site.base = BCTR_BASE_REG;
		site.base_reg = 1;
	}
	return site;
}

/* Those that pick the bucket, and hold the amount. */
static unsigned int bucket_regs(enum bctr_arch arch, size_t amount)
{
	if (arch == BCTR_ARCH_X86_64)
		return 1 + amounts[amount].on_x86_64;
	return arch == BCTR_ARCH_AARCH64 ? 2 + amounts[amount].on_aarch64 : 3;
}

START_TEST(a_sum_takes_no_register_of_its_own)
{
	struct bctr_histogram near, far;
	struct bctr_family gap;

	assert_ok(bctr_histogram_register("g", "near", &near));
	assert_ok(bctr_family_register("g", "gap", 70000, NULL, &gap));
	assert_ok(bctr_histogram_register("g", "far", &far));
	for (size_t i = 0; i < 4 * ARRAY_SIZE(amounts); i++) {
		const struct bctr_site site =
			tight_site(_i, i & 1, bucket_regs(_i, i / 4));
		int length = bctr_emit_histogram_add(
			code, sizeof(code), &site, i & 2 ? &far : &near,
			VALUE_REG, &amounts[i / 4].incr, NULL);

		ck_assert_msg(length > 0, "%zu: %s", i, bctr_last_error());
	}
}
END_TEST

static int emit(enum bctr_arch arch, unsigned int n_free,
		const struct bctr_distribution *distribution)
{
	const struct bctr_site site = tight_site(arch, true, n_free);

	return bctr_emit_distribution_add(code, sizeof(code), &site,
					  distribution, VALUE_REG, NULL);
}

START_TEST(a_distribution_says_when_it_lacks_registers)
{
	unsigned int needed = _i == BCTR_ARCH_SPARC64 ? 3 : 2;
	struct bctr_distribution pauses;

	assert_ok(bctr_distribution_register("g", "pauses", NULL, &pauses));
	ck_assert_int_gt(emit(_i, needed, &pauses), 0);
	assert_fails(emit(_i, needed - 1, &pauses), EINVAL, "1 more free");
}
END_TEST

START_TEST(a_distribution_without_cells_takes_no_code)
{
	BCTR_SIZED(bctr_options, options, .groups_off = "off");
	struct bctr_distribution pauses = { 0 };

	assert_ok(bctr_init(&options));
	ck_assert_int_eq(emit(_i, 0, &pauses), 0);
	assert_ok(bctr_distribution_register("off", "pauses", NULL, &pauses));
	ck_assert_int_eq(emit(_i, 0, &pauses), 0);
}
END_TEST

START_TEST(only_a_distribution_is_taken_for_one)
{
	struct bctr_histogram sizes;

	assert_ok(bctr_histogram_register("g", "sizes", &sizes));
	assert_fails(emit(BCTR_ARCH_X86_64, 3,
			  &(struct bctr_distribution){ sizes.cells }),
		     EINVAL, "not registered as one");
	assert_fails(emit(BCTR_ARCH_X86_64, 3, NULL), EINVAL,
		     "the distribution");
}
END_TEST

/* The longest increment that there is, in both arms. */
START_TEST(a_patched_histogram_is_as_if_emitted_so)
{
	const struct bctr_site site = tight_site(_i, true, 3);
	struct bctr_incr amount = { .flags = BCTR_INCR_PATCH_VALUE64,
				    .value = 1 };
	struct bctr_patch patch;
	BCTR_SIZED(bctr_stub_info, info, .patches = &patch);
	uint8_t fresh[sizeof(code)] = { 0 };
	struct bctr_histogram far;
	struct bctr_family gap;

	assert_ok(bctr_family_register("g", "gap", 70000, NULL, &gap));
	assert_ok(bctr_histogram_register("g", "far", &far));
	ck_assert_int_gt(bctr_emit_histogram_add(code, sizeof(code), &site,
						 &far, VALUE_REG, &amount,
						 &info),
			 0);
	amount.value = -0x123456789abcdef;
	assert_ok(bctr_patch_value(code, &patch, amount.value));
	ck_assert_int_gt(bctr_emit_histogram_add(fresh, sizeof(fresh), &site,
						 &far, VALUE_REG, &amount,
						 NULL),
			 0);
	ck_assert_mem_eq(code, fresh, sizeof(code));
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_sum_takes_no_register_of_its_own,
			    BCTR_ARCH_X86_64, BCTR_ARCH_AARCH64 + 1);
	tcase_add_loop_test(tests, a_distribution_says_when_it_lacks_registers,
			    BCTR_ARCH_X86_64, BCTR_ARCH_AARCH64 + 1);
	tcase_add_loop_test(tests, a_distribution_without_cells_takes_no_code,
			    BCTR_ARCH_X86_64, BCTR_ARCH_AARCH64 + 1);
	tcase_add_test(tests, only_a_distribution_is_taken_for_one);
	tcase_add_loop_test(tests, a_patched_histogram_is_as_if_emitted_so,
			    BCTR_ARCH_X86_64, BCTR_ARCH_AARCH64 + 1);
}

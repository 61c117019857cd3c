// SPDX-License-Identifier: MIT
/* Stubs for SPARC V9 and AArch64, emitted on any host. */
#include "tests/support/support.h"

#include <endian.h>
#include <errno.h>

#define SPARC BCTR_ARCH_SPARC64
#define ARM BCTR_ARCH_AARCH64

static uint32_t code[512];

static int emit(struct bctr_site site, const struct bctr_incr *incr, size_t n)
{
	site.size = sizeof(site);
	return bctr_emit_add(code, sizeof(code), &site, incr, n, NULL);
}

START_TEST(a_counter_is_three_instructions)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };
	struct bctr_site site = { .free_regs = 1 << 1,
				  .base = BCTR_BASE_REG,
				  .base_reg = 16 };

	/* ldx [%l0 + 8], %g1; add %g1, 1, %g1; stx %g1, [%l0 + 8] */
	site.arch = SPARC;
	ck_assert_int_eq(emit(site, &incr, 1), 12);
	ck_assert_mem_eq(
		code, "\xc2\x5c\x20\x08\x82\x00\x60\x01\xc2\x74\x20\x08", 12);
	/* ldr x1, [x16, #8]; add x1, x1, #1; str x1, [x16, #8] */
	site.arch = ARM;
	ck_assert_int_eq(emit(site, &incr, 1), 12);
	ck_assert_mem_eq(
		code, "\x01\x06\x40\xf9\x21\x04\x00\x91\x01\x06\x00\xf9", 12);
}
END_TEST

#define IN_REG .base = BCTR_BASE_REG, .base_reg = 16
#define FIELD .base = BCTR_BASE_FIELD

static const struct {
	struct bctr_site site;
	const char *cause;
} bad_sites[] = {
	{ { .arch = SPARC, IN_REG, .free_regs = 1 << 0 }, "reserves %g0" },
	{ { .arch = SPARC, IN_REG, .free_regs = 1 << 6 }, "reserves %g6" },
	{ { .arch = SPARC, IN_REG, .free_regs = 1 << 7 }, "reserves %g7" },
	{ { .arch = SPARC, IN_REG, .free_regs = 1 << 14 }, "reserves %sp" },
	{ { .arch = SPARC, IN_REG, .free_regs = 1 << 30 }, "reserves %fp" },
	{ { .arch = SPARC, .base = BCTR_BASE_REG, .base_reg = 7 },
	  "reserves %g7" },
	{ { .arch = SPARC, FIELD }, "%g0 is always 0" },
	{ { .arch = SPARC, FIELD, .base_reg = 32 },
	  "SPARC V9 has no register 32" },
	/* The stack bias was forgotten, and then the window's save area. */
	{ { .arch = SPARC, FIELD, .base_reg = 14, .base_offset = 176 },
	  "starts at %sp+2175" },
	{ { .arch = SPARC,
	    IN_REG,
	    .save_slots = 1,
	    .save_reg = 14,
	    .save_offset = 2047 },
	  "starts at %sp+2175" },
	{ { .arch = SPARC,
	    IN_REG,
	    .flags = BCTR_SITE_KEEP_SP,
	    .save_slots = 4,
	    .save_reg = 8,
	    .save_offset = 4096 },
	  "reach" },
	{ { .arch = SPARC,
	    IN_REG,
	    .save_slots = 1,
	    .save_reg = 30,
	    .save_offset = -8 },
	  "stack bias" },
	{ { .arch = SPARC,
	    IN_REG,
	    .save_slots = 2,
	    .save_reg = 30,
	    .save_offset = 2039 },
	  "window save area" },
	{ { .arch = SPARC, .flags = BCTR_SITE_TLS_OFFSET, .base_offset = -4 },
	  "multiple of 8" },
	{ { .arch = ARM, IN_REG, .free_regs = 1 << 18 }, "reserves x18" },
	{ { .arch = ARM, IN_REG, .free_regs = 1u << 31 }, "reserves sp" },
	{ { .arch = ARM, .base = BCTR_BASE_REG, .base_reg = 18 },
	  "reserves x18" },
	{ { .arch = ARM, FIELD, .base_reg = 32 },
	  "AArch64 has no register 32" },
	{ { .arch = ARM, FIELD, .base_offset = 1 << 24 }, "beyond" },
	{ { .arch = ARM,
	    IN_REG,
	    .save_slots = 1,
	    .save_reg = 31,
	    .save_offset = -8 },
	  "starts at sp+0" },
	{ { .arch = BCTR_ARCH_X86_64,
	    FIELD,
	    .flags = BCTR_SITE_RED_ZONE_DEAD,
	    .base_reg = 4,
	    .base_offset = -8 },
	  "starts at rsp+0" },
};

START_TEST(impossible_site_is_named_and_gets_no_bytes)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };

	assert_fails(emit(bad_sites[_i].site, &incr, 1), EINVAL,
		     bad_sites[_i].cause);
	ck_assert_uint_eq(code[0], 0);
}
END_TEST

START_TEST(foreign_tls_needs_an_offset)
{
	struct bctr_incr incr = { must_register("g", "n"), .value = 1 };
	int refused = 0;

	for (enum bctr_arch arch = BCTR_ARCH_X86_64; arch <= ARM; arch++) {
		struct bctr_site site = { .arch = arch };

		code[0] = 0;
		if (emit(site, &incr, 1) == -EINVAL) {
			assert_contains(bctr_last_error(),
					"BCTR_SITE_TLS_OFFSET");
			ck_assert_uint_eq(code[0], 0);
			refused++;
		}
		site.flags = BCTR_SITE_TLS_OFFSET;
		site.base_offset = 16;
		ck_assert_int_gt(emit(site, &incr, 1), 0);
	}
	/* All but the host, if that is a target. */
	ck_assert_int_eq(refused, bctr_tls_offset(&(int32_t){ 0 }) ? 3 : 2);
}
END_TEST

/* Saving one would not do: a signal handler or an unwinder may look at it. */
START_TEST(registers_of_the_abi_are_never_borrowed)
{
	const uint32_t sparc_kept = 1 << 2 | 1 << 3 | 3 << 6 | 1 << 15 |
				    3u << 30;
	const uint32_t arm_kept = 1 << 18 | 3 << 29;
	const uint32_t kept = _i == SPARC ? sparc_kept : arm_kept;
	struct bctr_site site = {
		.arch = _i, .flags = BCTR_SITE_TLS_OFFSET | BCTR_SITE_ATTACHED
	};
	struct bctr_incr incr[32];
	size_t n = 0;
	int length;

	/*
	 * Every other register holds an increment, so these are the temptation.
	 */
	for (uint8_t reg = 0; reg < 32; reg++)
		if (!(kept >> reg & 1))
			incr[n++] = (struct bctr_incr){ must_register("g", "n"),
							.from_reg = 1,
							.reg = reg };
	length = emit(site, incr, n);
	ck_assert_int_gt(length, 0);
	for (int i = 0; i < length / 4; i++) {
		unsigned int written = _i == SPARC ? be32toh(code[i]) >> 25 :
						     le32toh(code[i]);

		ck_assert_uint_eq(kept >> (written & 31) & 1, 0);
	}
}
END_TEST

static const struct {
	enum bctr_arch arch;
	struct bctr_poll_options poll;
	int error;
	const char *cause;
} bad_polls[] = {
	{ SPARC,
	  { .part = BCTR_POLL_TEST, .branch_to = 1 << 17 },
	  ERANGE,
	  "set BCTR_POLL_FAR" },
	{ ARM,
	  { .part = BCTR_POLL_TEST, .branch_to = -(1 << 20) },
	  ERANGE,
	  "set BCTR_POLL_FAR" },
	{ SPARC,
	  { .flags = BCTR_POLL_CANCELLABLE, .cancel_to = 1 << 23 },
	  ERANGE,
	  "cancel_to" },
	{ ARM,
	  { .part = BCTR_POLL_TEST, .branch_to = 6 },
	  EINVAL,
	  "multiple of 4" },
	{ ARM, { .branch_to = 8 }, EINVAL, "only for BCTR_POLL_TEST" },
	{ ARM, { .cancel_to = 8 }, EINVAL, "needs BCTR_POLL_CANCELLABLE" },
	{ ARM, { .flags = BCTR_POLL_INVERTED }, EINVAL, "not for this part" },
	{ ARM, { .part = 3 }, EINVAL, "not a part" },
};

START_TEST(impossible_poll_is_named_and_gets_no_bytes)
{
	struct bctr_site site = { sizeof(site), bad_polls[_i].arch,
				  .free_regs = 1 << 1, IN_REG };
	struct bctr_poll_options poll = bad_polls[_i].poll;

	poll.size = sizeof(poll);
	assert_fails(bctr_emit_poll(code, sizeof(code), &site, &poll, NULL),
		     bad_polls[_i].error, bad_polls[_i].cause);
	ck_assert_uint_eq(code[0], 0);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, impossible_poll_is_named_and_gets_no_bytes,
			    0, ARRAY_SIZE(bad_polls));
	tcase_add_test(tests, a_counter_is_three_instructions);
	tcase_add_loop_test(tests, impossible_site_is_named_and_gets_no_bytes,
			    0, ARRAY_SIZE(bad_sites));
	tcase_add_test(tests, foreign_tls_needs_an_offset);
	tcase_add_loop_test(tests, registers_of_the_abi_are_never_borrowed,
			    SPARC, ARM + 1);
}

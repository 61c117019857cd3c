// SPDX-License-Identifier: MIT
/*
 * To a run's guarded control stack and back. One that is not in use has a token
 * below its pointer: gcsss1 moves to the stack that a token is on, and gcsss2
 * leaves one on the stack that was left, and gives its address.
 */
#include "arch/aarch64/jit/lower.h"

/* chkfeat clears this bit of x16 if it is on. To older processors, a nop. */
#define FEATURE_GCS 1

#ifdef __aarch64__
bool bctr_a64_has_shadow_stack(void)
{
	register uint64_t missing __asm__("x16") = FEATURE_GCS;

	__asm__ volatile("hint 40" : "+r"(missing)); /* chkfeat x16 */
	return !missing;
}
#endif

void bctr_a64_enter_shadow(struct code *code)
{
	load_from_run(code, REG_VALUE, RUN_OFFSET(shadow_top));
	a64_b_zero(code, A64_EQ, true, REG_VALUE, 5 * INSN_BYTES); /* out */
	a64_add_imm(code, A64_SUB, REG_VALUE, REG_VALUE, 8);
	a64_gcs(code, A64_GCSSS1, REG_VALUE);
	a64_gcs(code, A64_GCSSS2, REG_VALUE);
	a64_access(code, A64_STR, 8, REG_VALUE, REG_RUN, RUN_OFFSET(host[1]));
}

void bctr_a64_leave_shadow(struct code *code)
{
	load_from_run(code, REG_VALUE, RUN_OFFSET(shadow_top));
	a64_b_zero(code, A64_EQ, true, REG_VALUE, 12 * INSN_BYTES); /* out */
	/* A helper may have turned it off. */
	a64_move_wide(code, A64_MOVZ, 16, FEATURE_GCS, 0);
	a64_hint(code, A64_CHKFEAT);
	a64_b_zero(code, A64_NE, true, 16, 9 * INSN_BYTES); /* out */

	a64_gcs(code, A64_READ_GCSPR, REG_ADDRESS);
	a64_op(code, A64_OP_SUBS, true, A64_ZERO, REG_ADDRESS, REG_VALUE);
	a64_b_cond(code, A64_EQ, 3 * INSN_BYTES);
	a64_gcs(code, A64_GCSPOPM, A64_ZERO);
	a64_b(code, -4 * INSN_BYTES);

	load_from_run(code, REG_VALUE, RUN_OFFSET(host[1]));
	a64_gcs(code, A64_GCSSS1, REG_VALUE);
	a64_gcs(code, A64_GCSSS2, A64_ZERO);
}

// SPDX-License-Identifier: MIT
/* Jumps and branches. In a longer form, the opposite branch skips a jump. */
#include "arch/sparc/jit/lower.h"

enum form {
	FORM_NEAR, /* a conditional branch: 1 MiB */
	FORM_FAR, /* b,a: 8 MiB */
	FORM_ANYWHERE /* a call that puts %o7 back */
};

#define ANYWHERE_INSNS 3

/* `target` is a place in the code, as code->length is. */
static int64_t distance_to(const struct code *code, int64_t target)
{
	return target - (int64_t)code->length;
}

static bool jump(struct code *code, enum form form, int64_t target)
{
	int64_t distance = distance_to(code, target);

	if (form != FORM_ANYWHERE) {
		sparc_jump(code, (int32_t)distance);
		return sparc_fits_jump(distance);
	}
	copy(code, SPARC_O7, REG_SPARE);
	sparc_call(code, (int32_t)distance_to(code, target));
	copy(code, REG_SPARE, SPARC_O7);
	return true;
}

/* Returns the condition on which to branch. */
static enum sparc_cond compare(struct code *code, const struct op *op)
{
	static const enum sparc_cond conds[] = {
		[COND_EQ] = SPARC_E,	[COND_NE] = SPARC_NE,
		[COND_ULT] = SPARC_LU,	[COND_UGE] = SPARC_GEU,
		[COND_ULE] = SPARC_LEU, [COND_UGT] = SPARC_GU,
		[COND_SLT] = SPARC_L,	[COND_SGE] = SPARC_GE,
		[COND_SLE] = SPARC_LE,	[COND_SGT] = SPARC_G,
		[COND_SET] = SPARC_NE,	[COND_CLEAR] = SPARC_E,
	};
	bool tests_bits = op->cond == COND_SET || op->cond == COND_CLEAR;

	if (op->kind == OP_CHECK_STACK) {
		load_from_run(code, RUN_OFFSET(stack_limit), REG_VALUE);
		sparc_op_imm(code, SPARC_ADD, SPARC_SP, SPARC_STACK_BIAS,
			     REG_ADDRESS);
		sparc_op(code, SPARC_SUBCC, REG_ADDRESS, REG_VALUE, SPARC_G0);
		return SPARC_LU;
	}
	apply(code, tests_bits ? SPARC_ANDCC : SPARC_SUBCC, op, SPARC_G0);
	return conds[op->cond];
}

/* It predicts that only a branch backwards is taken. */
static bool branch_if(struct code *code, const struct op *op,
		      enum sparc_cond cond, int64_t distance)
{
	sparc_branch(code, cond, op->wide || op->kind == OP_CHECK_STACK,
		     distance <= 0, (int32_t)distance);
	sparc_nop(code);
	return sparc_fits_near(distance);
}

bool bctr_sparc_lower_branch(struct code *code, const struct op *op,
			     unsigned int form, int64_t distance)
{
	int64_t target = (int64_t)code->length + distance;
	int skipped = form == FORM_FAR ? 1 : ANYWHERE_INSNS;
	enum sparc_cond cond;

	if (op->kind == OP_CALL) {
		sparc_call(code, (int32_t)distance);
		sparc_nop(code);
		return true;
	}
	if (op->kind == OP_JUMP)
		return jump(code, form, target);
	cond = compare(code, op);
	if (form == FORM_NEAR)
		return branch_if(code, op, cond, distance_to(code, target));
	branch_if(code, op, sparc_invert(cond), (2 + skipped) * INSN_BYTES);
	return jump(code, form, target);
}

void bctr_sparc_lower_table(struct code *code, const struct op *op)
{
	op_constant(code, SPARC_MULX, home[op->b], KEY_FACTOR, REG_ADDRESS);
	set_constant(code, op->imm, REG_VALUE);
	sparc_op(code, SPARC_SUB, REG_ADDRESS, REG_VALUE, REG_ADDRESS);
	load_from_run(code, RUN_OFFSET(table), REG_VALUE);
	op_constant(code, SPARC_ADD, REG_VALUE, op->target * sizeof(uintptr_t),
		    REG_VALUE);
	op_constant(code, SPARC_SUBCC, REG_ADDRESS, op->offset, SPARC_G0);
	sparc_branch(code, SPARC_GEU, true, false, 5 * INSN_BYTES);
	sparc_sllx(code, REG_ADDRESS, 3, REG_ADDRESS);
	sparc_op(code, SPARC_LDX, REG_VALUE, REG_ADDRESS, REG_ADDRESS);
	sparc_op(code, SPARC_JMPL, REG_ADDRESS, SPARC_G0, SPARC_G0);
	sparc_nop(code);
}

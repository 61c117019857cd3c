// SPDX-License-Identifier: MIT
/* Jumps and branches. In a longer form, the opposite branch skips a jump. */
#include "arch/aarch64/jit/lower.h"

enum form {
	FORM_NEAR, /* b.cond: 1 MiB */
	FORM_FAR, /* b: 128 MiB */
	FORM_ANYWHERE /* through a register */
};

#define ANYWHERE_INSNS 5

/* `target` is a place in the code, as code->length is. */
static bool jump(struct code *code, bool link, enum form form, int64_t target)
{
	int64_t distance = target - (int64_t)code->length;

	if (form != FORM_ANYWHERE) {
		(link ? a64_bl : a64_b)(code, (int32_t)distance);
		return a64_fits_far(distance);
	}
	a64_adr(code, REG_ADDRESS, 0);
	a64_set(code, REG_VALUE, (int32_t)distance, 2);
	a64_add(code, REG_ADDRESS, REG_ADDRESS, REG_VALUE);
	(link ? a64_blr : a64_br)(code, REG_ADDRESS);
	return true;
}

/* cbz and cbnz need no comparison. */
static bool tests_for_zero(const struct op *op)
{
	return op->kind == OP_BRANCH && op->b == OP_IMM && op->imm == 0 &&
	       (op->cond == COND_EQ || op->cond == COND_NE);
}

/* Returns the condition on which to branch. */
static enum a64_cond compare(struct code *code, const struct op *op)
{
	static const enum a64_cond conds[] = {
		[COND_EQ] = A64_EQ,  [COND_NE] = A64_NE,  [COND_ULT] = A64_LO,
		[COND_UGE] = A64_HS, [COND_ULE] = A64_LS, [COND_UGT] = A64_HI,
		[COND_SLT] = A64_LT, [COND_SGE] = A64_GE, [COND_SLE] = A64_LE,
		[COND_SGT] = A64_GT, [COND_SET] = A64_NE, [COND_CLEAR] = A64_EQ,
	};

	if (op->kind == OP_CHECK_STACK) {
		load_from_run(code, REG_VALUE, RUN_OFFSET(stack_limit));
		a64_add_imm(code, A64_ADD, REG_ADDRESS, A64_SP, 0);
		a64_op(code, A64_OP_SUBS, true, A64_ZERO, REG_ADDRESS,
		       REG_VALUE);
		return A64_LO;
	}
	if (op->cond == COND_SET || op->cond == COND_CLEAR)
		bctr_a64_apply(code, A64_OP_ANDS, A64_ZERO, op);
	else if (!tests_for_zero(op))
		bctr_a64_apply(code, A64_OP_SUBS, A64_ZERO, op);
	return conds[op->cond];
}

static bool branch_if(struct code *code, const struct op *op,
		      enum a64_cond cond, int64_t distance)
{
	if (tests_for_zero(op))
		a64_b_zero(code, cond, op->wide, home[op->a],
			   (int32_t)distance);
	else
		a64_b_cond(code, cond, (int32_t)distance);
	return a64_fits_near(distance);
}

bool bctr_a64_lower_branch(struct code *code, const struct op *op,
			   unsigned int form, int64_t distance)
{
	int64_t target = (int64_t)code->length + distance;
	int skipped = form == FORM_FAR ? 1 : ANYWHERE_INSNS;
	enum a64_cond cond;

	if (op->kind == OP_JUMP || op->kind == OP_CALL)
		return jump(code, op->kind == OP_CALL, form, target);
	cond = compare(code, op);
	if (form == FORM_NEAR)
		return branch_if(code, op, cond,
				 target - (int64_t)code->length);
	branch_if(code, op, cond ^ 1, (1 + skipped) * INSN_BYTES);
	return jump(code, false, form, target);
}

void bctr_a64_lower_table(struct code *code, const struct op *op)
{
	set_constant(code, REG_VALUE, -(uint64_t)KEY_FACTOR);
	set_constant(code, REG_ADDRESS, -(uint64_t)op->imm);
	a64_msub(code, true, REG_ADDRESS, home[op->b], REG_VALUE, REG_ADDRESS);
	set_constant(code, REG_OLD, op->target * sizeof(uintptr_t));
	set_constant(code, REG_VALUE, op->offset);
	a64_op(code, A64_OP_SUBS, true, A64_ZERO, REG_ADDRESS, REG_VALUE);
	a64_b_cond(code, A64_HS, 5 * INSN_BYTES);
	load_from_run(code, REG_VALUE, RUN_OFFSET(table));
	a64_op_shifted(code, A64_OP_ADD, REG_VALUE, REG_VALUE, REG_ADDRESS, 3);
	a64_access_indexed(code, A64_LDR, 8, REG_ADDRESS, REG_VALUE, REG_OLD);
	a64_br(code, REG_ADDRESS);
}

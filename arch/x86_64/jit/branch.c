// SPDX-License-Identifier: MIT
/* Comparisons on x86-64, and the branches and moves that follow them. */
#include "arch/x86_64/jit/lower.h"

static const uint8_t conds[] = {
	[COND_EQ] = X86_E,   [COND_NE] = X86_NE,  [COND_ULT] = X86_B,
	[COND_UGE] = X86_AE, [COND_ULE] = X86_BE, [COND_UGT] = X86_A,
	[COND_SLT] = X86_L,  [COND_SGE] = X86_GE, [COND_SLE] = X86_LE,
	[COND_SGT] = X86_G,  [COND_SET] = X86_NE, [COND_CLEAR] = X86_E,
};

static enum x86_cond compare(struct code *code, const struct op *op)
{
	/* A branch's `offset` is the size of its frame. */
	const struct frame frame = { .size = op->offset };
	unsigned int size = size_of(op),
		     a = source(code, &frame, op->a, X86_R11);
	bool tests = op->cond == COND_SET || op->cond == COND_CLEAR;

	if (op->b != OP_IMM && tests)
		x86_test(code, size, a, source(code, &frame, op->b, X86_RCX));
	else if (op->b != OP_IMM)
		x86_alu(code, size, X86_CMP, a,
			source(code, &frame, op->b, X86_RCX));
	else if (tests)
		x86_test_imm(code, size, a, op->imm);
	else if (op->imm)
		x86_alu_imm(code, size, X86_CMP, a, op->imm);
	else /* It sets the flags as a comparison with 0 does. */
		x86_test(code, size, a, a);
	return conds[op->cond];
}

static void count_if(struct code *code, const struct op *op)
{
	struct x86_mem slot = x86_at(REG_BASE, op->target * sizeof(uint64_t));

	if (op->cond == COND_ULT) {
		x86_alu_mem_imm(code, X86_ADC, slot, 0, false);
	} else if (op->cond == COND_UGE) {
		x86_alu_mem_imm(code, X86_SBB, slot, -1, false);
	} else {
		x86_mov_imm(code, X86_RCX, 0);
		x86_set(code, conds[op->cond], X86_RCX);
		x86_alu_to_mem(code, 8, X86_ADD, slot, X86_RCX);
	}
}

void bctr_x86_64_lower_select(struct code *code, const struct op *op)
{
	if (op->kind == OP_COMPARE)
		compare(code, op);
	else if (op->kind == OP_MOVE_IF)
		x86_cmov(code, conds[op->cond], home(op->dst), home(op->b));
	else
		count_if(code, op);
}

void bctr_x86_64_lower_table(struct code *code, const struct frame *frame,
			     const struct op *op)
{
	const struct x86_mem entry = { .base = X86_RDX,
				       .index = X86_RCX,
				       .scale = 3,
				       .disp = op->target * sizeof(uintptr_t) };
	size_t is_outside;

	x86_imul_imm(code, 8, X86_RCX, source(code, frame, op->b, X86_RCX),
		     KEY_FACTOR);
	if (fits_signed(op->imm, 32)) {
		x86_alu_imm(code, 8, X86_SUB, X86_RCX, op->imm);
	} else {
		x86_mov_imm(code, X86_RDX, op->imm);
		x86_alu(code, 8, X86_SUB, X86_RCX, X86_RDX);
	}
	x86_alu_imm(code, 8, X86_CMP, X86_RCX, op->offset);
	is_outside = x86_skip(code, X86_AE);
	x86_load(code, X86_RDX, IN_RUN(table));
	x86_jump_untracked(code, entry);
	x86_land(code, is_outside);
}

bool bctr_x86_64_lower_branch(struct code *code, const struct op *op,
			      unsigned int form, int64_t distance)
{
	int64_t to = (int64_t)code->length + distance;

	switch (op->kind) {
	case OP_CALL:
		x86_call(code, to);
		return true;
	case OP_CHECK_STACK:
		x86_alu_to_mem(code, 8, X86_CMP, IN_RUN(stack_limit), X86_RSP);
		return x86_jump(code, X86_A, !form, to);
	case OP_BRANCH:
		return x86_jump(code, compare(code, op), !form, to);
	default:
		return x86_jump(code, X86_ALWAYS, !form, to);
	}
}

// SPDX-License-Identifier: MIT
/* Arithmetic on x86-64. If `a` is r10 it is put in r11, and `b` in rcx. */
#include "arch/x86_64/jit/lower.h"

static enum x86_alu alu_of(const struct op *op)
{
	static const uint8_t alus[] = {
		[OP_ADD] = X86_ADD, [OP_SUB] = X86_SUB, [OP_AND] = X86_AND,
		[OP_OR] = X86_OR,   [OP_XOR] = X86_XOR,
	};

	return alus[op->kind];
}

static void lower_move(struct code *code, const struct frame *frame,
		       const struct op *op)
{
	unsigned int dst = home(op->dst);

	if (op->b != OP_IMM)
		copy(code, 8, dst, source(code, frame, op->b, dst));
	else if (op->imm)
		x86_mov_imm(code, dst, op->imm);
	else
		x86_alu(code, 4, X86_XOR, dst, dst);
}

static struct x86_mem sum_of(unsigned int a, unsigned int b, unsigned int scale)
{
	return (struct x86_mem){ .base = a, .index = b, .scale = scale };
}

static bool is_power_of_two(int64_t n)
{
	return n > 0 && !(n & (n - 1));
}

/*
 * imul takes three cycles, so two steps of one are better: hashes wait on it.
 */
static void multiply(struct code *code, const struct op *op, unsigned int a)
{
	unsigned int size = size_of(op), dst = home(op->dst);
	int zeros = op->imm > 0 ? __builtin_ctz(op->imm) : 0;
	int64_t odd = op->imm >> zeros;

	if (odd == 3 || odd == 5 || odd == 9) {
		x86_lea_sized(code, size, dst,
			      sum_of(a, a, __builtin_ctz(odd - 1)));
		if (zeros)
			x86_shift(code, size, X86_SHL, dst, zeros);
	} else if (odd == 1) {
		copy(code, size, dst, a);
		x86_shift(code, size, X86_SHL, dst, zeros);
	} else if (op->imm > 0 && (is_power_of_two(op->imm - 1) ||
				   is_power_of_two(op->imm + 1))) {
		bool adds = is_power_of_two(op->imm - 1);

		x86_mov(code, dst == a ? X86_RCX : dst, a);
		x86_shift(code, size, X86_SHL, dst,
			  __builtin_ctzll(adds ? op->imm - 1 : op->imm + 1));
		x86_alu(code, size, adds ? X86_ADD : X86_SUB, dst,
			dst == a ? X86_RCX : a);
	} else {
		x86_imul_imm(code, size, dst, a, op->imm);
	}
}

static void lower_with_imm(struct code *code, const struct op *op,
			   unsigned int a)
{
	unsigned int size = size_of(op), dst = home(op->dst);

	if (op->kind == OP_MUL) {
		multiply(code, op, a);
	} else if (op->kind == OP_ADD && dst != a) {
		x86_lea_sized(code, size, dst, x86_at(a, op->imm));
	} else {
		copy(code, size, dst, a);
		x86_alu_imm(code, size, alu_of(op), dst, op->imm);
	}
}

static void lower_with_reg(struct code *code, const struct op *op,
			   unsigned int a, unsigned int b)
{
	unsigned int size = size_of(op), dst = home(op->dst);

	if (op->kind == OP_ADD && (op->scale || (dst != a && dst != b))) {
		x86_lea_sized(code, size, dst, sum_of(a, b, op->scale));
		return;
	}
	if (dst == b && dst != a && op->kind == OP_SUB) {
		x86_unary(code, size, X86_NEG, dst);
		x86_alu(code, size, X86_ADD, dst, a);
		return;
	}
	if (dst == b)
		b = a;
	else
		copy(code, size, dst, a);
	if (op->kind == OP_MUL)
		x86_imul(code, size, dst, b);
	else
		x86_alu(code, size, alu_of(op), dst, b);
}

/* A 32-bit shift clears the upper half even if its count is 0. */
static void lower_shift(struct code *code, const struct op *op, unsigned int a,
			unsigned int b)
{
	static const uint8_t shifts[] = { [OP_SHL] = X86_SHL,
					  [OP_SHR] = X86_SHR,
					  [OP_SAR] = X86_SAR,
					  [OP_ROL] = X86_ROL };
	unsigned int size = size_of(op), dst = home(op->dst);

	if (op->b != OP_IMM)
		copy(code, 4, X86_RCX, b);
	copy(code, size, dst, a);
	if (op->b == OP_IMM)
		x86_shift(code, size, shifts[op->kind], dst, op->imm);
	else
		x86_shift_cl(code, size, shifts[op->kind], dst);
}

static void lower_unary(struct code *code, const struct op *op, unsigned int a)
{
	unsigned int dst = home(op->dst);

	if (op->kind == OP_ZEXT) {
		x86_extend(code, 4, dst, a, op->size, false);
	} else if (op->kind == OP_SEXT) {
		x86_extend(code, size_of(op), dst, a, op->size, true);
	} else if (op->kind == OP_NEG) {
		copy(code, 8, dst, a);
		x86_unary(code, size_of(op), X86_NEG, dst);
	} else {
		copy(code, 8, dst, a);
		x86_bswap(code, op->size == 8 ? 8 : 4, dst);
		if (op->size == 2)
			x86_shift(code, 4, X86_SHR, dst, 16);
	}
}

void bctr_x86_64_lower_alu(struct code *code, const struct frame *frame,
			   const struct op *op)
{
	unsigned int a, b = X86_RCX;

	if (op->kind == OP_MOV) {
		lower_move(code, frame, op);
		return;
	}
	if (op->kind == OP_ADD && op->a == OP_FP && op->b == OP_IMM &&
	    fits_signed(op->imm + frame->size, 32)) {
		x86_lea_sized(code, size_of(op), home(op->dst),
			      x86_at(X86_RSP, op->imm + frame->size));
		return;
	}
	a = source(code, frame, op->a, X86_R11);
	if (op->b != OP_IMM && op->b != OP_NONE)
		b = source(code, frame, op->b, X86_RCX);

	if (op->kind >= OP_NEG)
		lower_unary(code, op, a);
	else if (op->kind >= OP_UDIV)
		bctr_x86_64_lower_division(code, op, a, b);
	else if (op->kind >= OP_SHL)
		lower_shift(code, op, a, b);
	else if (op->b == OP_IMM)
		lower_with_imm(code, op, a);
	else
		lower_with_reg(code, op, a, b);
}

// SPDX-License-Identifier: MIT
/* Arithmetic on x86-64. If `a` is r10 it is put in r11, and `b` in rcx. */
#include "arch/x86_64/lower.h"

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

static void lower_with_imm(struct code *code, const struct op *op,
			   unsigned int a)
{
	unsigned int size = size_of(op), dst = home(op->dst);

	if (op->kind == OP_MUL &&
	    (op->imm == 3 || op->imm == 5 || op->imm == 9)) {
		x86_lea_sized(code, size, dst,
			      sum_of(a, a, __builtin_ctz(op->imm - 1)));
	} else if (op->kind == OP_MUL) {
		x86_imul_imm(code, size, dst, a, op->imm);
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

	if (op->kind == OP_ADD && dst != a && dst != b) {
		x86_lea_sized(code, size, dst, sum_of(a, b, 0));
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

static bool wants_quotient(const struct op *op)
{
	return op->kind == OP_UDIV || op->kind == OP_SDIV;
}

/*
 * Unsigned division by a constant d of 2 or more, after Granlund and
 * Montgomery. The dividend is in rcx, and the quotient goes to rdx.
 */
static void multiply_by_inverse(struct code *code, const struct op *op)
{
	uint64_t d = op->imm;
	int bits = 64 - __builtin_clzll(d - 1);
	unsigned __int128 scaled = (unsigned __int128)1 << (63 + bits);
	uint64_t inverse = scaled / d + 1;

	if (!op->wide) {
		x86_mov_imm(code, X86_RAX, UINT64_MAX / d + 1);
		x86_unary(code, 8, X86_MUL, X86_RCX);
		return;
	}
	if (d - scaled % d <= UINT64_C(1) << (bits - 1)) {
		x86_mov_imm(code, X86_RAX, inverse);
		x86_unary(code, 8, X86_MUL, X86_RCX);
	} else {
		/* The inverse needs 65 bits, and its top one is added by hand.
		 */
		x86_mov_imm(code, X86_RAX, (uint64_t)(2 * scaled / d + 1));
		x86_unary(code, 8, X86_MUL, X86_RCX);
		x86_mov(code, X86_RAX, X86_RCX);
		x86_alu(code, 8, X86_SUB, X86_RAX, X86_RDX);
		x86_shift(code, 8, X86_SHR, X86_RAX, 1);
		x86_alu(code, 8, X86_ADD, X86_RDX, X86_RAX);
	}
	x86_shift(code, 8, X86_SHR, X86_RDX, bits - 1);
}

/* Each of these two returns the register that has the result. */
static unsigned int divide_by_constant(struct code *code, const struct op *op)
{
	multiply_by_inverse(code, op);
	if (wants_quotient(op))
		return X86_RDX;
	x86_imul_imm(code, 8, X86_RDX, X86_RDX, op->imm);
	x86_alu(code, 8, X86_SUB, X86_RCX, X86_RDX);
	return X86_RCX;
}

/* rax by rcx. The processor would trap on 0, and on the lowest number by -1. */
static unsigned int divide(struct code *code, const struct op *op)
{
	bool is_signed = op->kind == OP_SDIV || op->kind == OP_SMOD;
	unsigned int size = size_of(op);
	size_t by_zero = 0, by_other;

	if (op->b != OP_IMM) {
		x86_test(code, size, X86_RCX, X86_RCX);
		by_zero = x86_skip(code, X86_E);
	}
	if (op->b != OP_IMM && is_signed) {
		x86_alu_imm(code, size, X86_CMP, X86_RCX, -1);
		by_other = x86_skip(code, X86_NE);
		/* x / -1 is -x / 1 */
		x86_unary(code, size, X86_NEG, X86_RAX);
		x86_unary(code, size, X86_NEG, X86_RCX);
		x86_land(code, by_other);
	}
	if (is_signed)
		x86_sign_to_rdx(code, size);
	else
		x86_alu(code, 4, X86_XOR, X86_RDX, X86_RDX);
	x86_unary(code, size, is_signed ? X86_IDIV : X86_DIV, X86_RCX);

	/* After a divisor of 0, rcx is the quotient and rax the remainder. */
	if (wants_quotient(op))
		x86_mov(code, X86_RCX, X86_RAX);
	else
		x86_mov(code, X86_RAX, X86_RDX);
	if (op->b != OP_IMM)
		x86_land(code, by_zero);
	return wants_quotient(op) ? X86_RCX : X86_RAX;
}

static void lower_division(struct code *code, const struct op *op,
			   unsigned int a, unsigned int b)
{
	bool is_unsigned = op->kind == OP_UDIV || op->kind == OP_UMOD;
	unsigned int size = size_of(op), dst = home(op->dst), result;

	if (op->b == OP_IMM && op->imm > 1 && is_unsigned) {
		x86_mov_sized(code, size, X86_RCX, a);
		x86_mov(code, X86_R11, X86_RAX);
		result = divide_by_constant(code, op);
	} else {
		if (op->b == OP_IMM)
			x86_mov_imm(code, X86_RCX, op->imm);
		else
			copy(code, 8, X86_RCX, b);
		x86_mov(code, X86_RDX, a);
		x86_mov(code, X86_R11, X86_RAX);
		x86_mov(code, X86_RAX, X86_RDX);
		result = divide(code, op);
	}
	x86_mov_sized(code, size, dst, result);
	if (dst != X86_RAX)
		x86_mov(code, X86_RAX, X86_R11);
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
	if (op->b < OP_N_REGS)
		b = source(code, frame, op->b, X86_RCX);

	if (op->kind >= OP_NEG)
		lower_unary(code, op, a);
	else if (op->kind >= OP_UDIV)
		lower_division(code, op, a, b);
	else if (op->kind >= OP_SHL)
		lower_shift(code, op, a, b);
	else if (op->b == OP_IMM)
		lower_with_imm(code, op, a);
	else
		lower_with_reg(code, op, a, b);
}

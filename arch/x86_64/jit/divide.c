// SPDX-License-Identifier: MIT
/*
 * Division on x86-64. A constant divisor becomes a multiplication by its
 * inverse, after Granlund and Montgomery. r0 waits in r11 while rax is in use.
 */
#include "arch/x86_64/jit/lower.h"

static bool wants_quotient(const struct op *op)
{
	return op->kind == OP_UDIV || op->kind == OP_SDIV;
}

static bool is_signed(const struct op *op)
{
	return op->kind == OP_SDIV || op->kind == OP_SMOD;
}

static void save_r0(struct code *code, const struct op *op)
{
	if (op->dst)
		x86_mov(code, X86_R11, X86_RAX);
}

static void restore_r0(struct code *code, const struct op *op)
{
	if (op->dst)
		x86_mov(code, X86_RAX, X86_R11);
}

static int bits_of(uint64_t d)
{
	return 64 - __builtin_clzll(d - 1);
}

/* The next integer above 2^power / d, modulo 2^64. */
static uint64_t inverse_of(uint64_t d, int power)
{
	return ((unsigned __int128)1 << power) / d + 1;
}

/* Whether its error cannot show in the quotient of any x up to 2^bits. */
static bool is_exact(uint64_t d, int power, int bits)
{
	return d - ((unsigned __int128)1 << power) % d <=
	       UINT64_C(1) << (power - bits);
}

/* Each of the next four leaves x / d in rdx, for a d of 2 or more. */
static void divide_unsigned(struct code *code, const struct op *op,
			    unsigned int x, uint64_t d)
{
	int bits = bits_of(d);
	bool is_short = is_exact(d, 63 + bits, 64);

	if (!op->wide) {
		x86_mov_sized(code, 4, X86_RDX, x);
		x86_mov_imm(code, X86_RAX, UINT64_MAX / d + 1);
		x86_unary(code, 8, X86_MUL, X86_RDX);
		return;
	}
	x86_mov_imm(code, X86_RAX, inverse_of(d, 64 + bits - is_short));
	x86_unary(code, 8, X86_MUL, x);
	if (!is_short) {
		/* The inverse's 65th bit is added by hand. */
		x86_mov(code, X86_RAX, x);
		x86_alu(code, 8, X86_SUB, X86_RAX, X86_RDX);
		x86_shift(code, 8, X86_SHR, X86_RAX, 1);
		x86_alu(code, 8, X86_ADD, X86_RDX, X86_RAX);
	}
	x86_shift(code, 8, X86_SHR, X86_RDX, bits - 1);
}

static void divide_signed_64(struct code *code, unsigned int x, uint64_t d)
{
	int bits = bits_of(d);
	bool is_short = is_exact(d, 62 + bits, 63);

	x86_mov_imm(code, X86_RAX, inverse_of(d, 63 + bits - is_short));
	x86_unary(code, 8, X86_IMUL, x);
	/* The processor took a long inverse for negative. */
	if (!is_short)
		x86_alu(code, 8, X86_ADD, X86_RDX, x);
	x86_shift(code, 8, X86_SAR, X86_RDX, bits - 1 - is_short);
	x86_mov(code, X86_RAX, x);
	x86_shift(code, 8, X86_SAR, X86_RAX, 63);
	x86_alu(code, 8, X86_SUB, X86_RDX, X86_RAX);
}

static void divide_signed_32(struct code *code, unsigned int x, uint64_t d)
{
	int power = 31 + bits_of(d);

	x86_extend(code, 8, X86_RCX, x, 4, true);
	x86_mov_imm(code, X86_RDX, inverse_of(d, power));
	x86_imul(code, 8, X86_RDX, X86_RCX);
	x86_shift(code, 8, X86_SAR, X86_RDX, power);
	x86_shift(code, 8, X86_SAR, X86_RCX, 63);
	x86_alu(code, 4, X86_SUB, X86_RDX, X86_RCX);
}

/* A shift rounds down, so a negative x is first raised by d - 1. */
static void divide_by_shifting(struct code *code, unsigned int size,
			       unsigned int x, uint64_t d)
{
	x86_lea_sized(code, size, X86_RDX, x86_at(x, d - 1));
	x86_test(code, size, x, x);
	x86_cmov(code, X86_GE, X86_RDX, x);
	x86_shift(code, size, X86_SAR, X86_RDX, bits_of(d));
}

static void divide_by_constant(struct code *code, const struct op *op,
			       unsigned int x)
{
	bool negates = is_signed(op) && op->imm < 0;
	uint64_t d = (uint32_t)(negates ? -op->imm : op->imm);
	unsigned int size = size_of(op), dst = home(op->dst);
	bool is_power = !(d & (d - 1));

	if (is_signed(op) && is_power) {
		divide_by_shifting(code, size, x, d);
	} else if (is_signed(op) && !op->wide) {
		divide_signed_32(code, x, d);
	} else {
		if (x == X86_RAX || x == X86_R11) {
			x86_mov(code, X86_RCX, x);
			x = X86_RCX;
		}
		save_r0(code, op);
		if (is_signed(op))
			divide_signed_64(code, x, d);
		else
			divide_unsigned(code, op, x, d);
		restore_r0(code, op);
	}

	if (wants_quotient(op)) {
		if (negates)
			x86_unary(code, size, X86_NEG, X86_RDX);
		x86_mov_sized(code, size, dst, X86_RDX);
		return;
	}
	if (is_power)
		x86_shift(code, size, X86_SHL, X86_RDX, bits_of(d));
	else
		x86_imul_imm(code, size, X86_RDX, X86_RDX, (int32_t)d);
	copy(code, size, dst, x);
	x86_alu(code, size, X86_SUB, dst, X86_RDX);
}

/*
 * rax by rcx, and returns the register that has the result. The processor would
 * trap on 0, and on the lowest number by -1.
 */
static unsigned int divide(struct code *code, const struct op *op)
{
	unsigned int size = size_of(op);
	size_t by_zero, by_other;

	x86_test(code, size, X86_RCX, X86_RCX);
	by_zero = x86_skip(code, X86_E);
	if (is_signed(op)) {
		x86_alu_imm(code, size, X86_CMP, X86_RCX, -1);
		by_other = x86_skip(code, X86_NE);
		/* x / -1 is -x / 1 */
		x86_unary(code, size, X86_NEG, X86_RAX);
		x86_unary(code, size, X86_NEG, X86_RCX);
		x86_land(code, by_other);
		x86_sign_to_rdx(code, size);
	} else {
		x86_alu(code, 4, X86_XOR, X86_RDX, X86_RDX);
	}
	x86_unary(code, size, is_signed(op) ? X86_IDIV : X86_DIV, X86_RCX);

	/* After a divisor of 0, rcx is the quotient and rax the remainder. */
	if (wants_quotient(op))
		x86_mov(code, X86_RCX, X86_RAX);
	else
		x86_mov(code, X86_RAX, X86_RDX);
	x86_land(code, by_zero);
	return wants_quotient(op) ? X86_RCX : X86_RAX;
}

void bctr_x86_64_lower_division(struct code *code, const struct op *op,
				unsigned int a, unsigned int b)
{
	/* All but an unsigned divisor near 2^64, whose inverse is no use. */
	if (op->b == OP_IMM && (op->imm > 0 || is_signed(op) || !op->wide)) {
		divide_by_constant(code, op, a);
		return;
	}
	if (op->b == OP_IMM)
		x86_mov_imm(code, X86_RCX, op->imm);
	else
		copy(code, 8, X86_RCX, b);
	if (a == X86_R11) {
		x86_mov(code, X86_RDX, a);
		a = X86_RDX;
	}
	save_r0(code, op);
	copy(code, 8, X86_RAX, a);
	x86_mov_sized(code, size_of(op), home(op->dst), divide(code, op));
	restore_r0(code, op);
}

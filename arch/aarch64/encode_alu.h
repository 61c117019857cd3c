/* SPDX-License-Identifier: MIT */
/*
 * AArch64 arithmetic on x registers if `wide`, and else on w registers, which
 * clears the destination's upper half.
 */
#ifndef ARCH_AARCH64_ENCODE_ALU_H
#define ARCH_AARCH64_ENCODE_ALU_H

#include "arch/aarch64/encode.h"

#define A64_ZERO 31

enum a64_op {
	A64_OP_ADD = 0x0b000000,
	A64_OP_ADDS = 0x2b000000,
	A64_OP_SUB = 0x4b000000,
	A64_OP_SUBS = 0x6b000000,
	A64_OP_AND = 0x0a000000,
	A64_OP_BIC = 0x0a200000,
	A64_OP_ORR = 0x2a000000,
	A64_OP_EOR = 0x4a000000,
	A64_OP_ANDS = 0x6a000000,
	A64_OP_MUL = 0x1b007c00,
	A64_OP_UDIV = 0x1ac00800,
	A64_OP_SDIV = 0x1ac00c00,
	A64_OP_LSL = 0x1ac02000,
	A64_OP_LSR = 0x1ac02400,
	A64_OP_ASR = 0x1ac02800,
};

/* What tells the four sums apart, and the four logical operations. */
#define A64_OPC_BITS 0x60000000u

static inline void a64_put_sized(struct code *code, bool wide, uint32_t insn)
{
	a64_put(code, (uint32_t)wide << 31 | insn);
}

/* op dst, left, right; 31 is the zero register */
static inline void a64_op(struct code *code, enum a64_op op, bool wide,
			  unsigned int dst, unsigned int left,
			  unsigned int right)
{
	a64_put_sized(code, wide, op | right << 16 | left << 5 | dst);
}

/* op dst, left, right, lsl #count, for sums and logic on x registers */
static inline void a64_op_shifted(struct code *code, enum a64_op op,
				  unsigned int dst, unsigned int left,
				  unsigned int right, unsigned int count)
{
	a64_op(code, op | count << 10, true, dst, left, right);
}

/* clz dst, src, on x registers */
static inline void a64_clz(struct code *code, unsigned int dst,
			   unsigned int src)
{
	a64_put(code, 0xdac01000 | src << 5 | dst);
}

/* msub dst, left, right, from: dst = from - left * right */
static inline void a64_msub(struct code *code, bool wide, unsigned int dst,
			    unsigned int left, unsigned int right,
			    unsigned int from)
{
	a64_put_sized(code, wide,
		      0x1b008000 | right << 16 | from << 10 | left << 5 | dst);
}

/* add|adds|sub|subs dst, src, #value, which a64_fits_add() */
static inline void a64_sum_imm(struct code *code, enum a64_op op, bool wide,
			       unsigned int dst, unsigned int src,
			       uint32_t value)
{
	uint32_t field = value < 4096 ? value : 1 << 12 | value >> 12;

	a64_put_sized(code, wide,
		      0x11000000 | (op & A64_OPC_BITS) | field << 10 |
			      src << 5 | dst);
}

/*
 * A logical immediate is a run of ones, rotated within an element of 2 to 64
 * bits that repeats. Returns its N:immr:imms field, or -1 if `value` has none.
 */
static inline int a64_mask_field(uint64_t value, bool wide)
{
	unsigned int size = 64, ones, start;
	uint64_t starts;

	if (!wide)
		value = (uint32_t)value * UINT64_C(0x100000001);
	while (size > 2 &&
	       value == (value >> size / 2 | value << (64 - size / 2)))
		size /= 2;
	/*
	 * The ones that have a zero below them: there must be one an element.
	 */
	starts = value & ~(value << 1 | value >> 63);
	if (__builtin_popcountll(starts) * size != 64)
		return -1;
	start = __builtin_ctzll(starts);
	ones = __builtin_popcountll(value) * size / 64;
	return (int)((size == 64) << 12 | (size - start) % size << 6 |
		     (-2 * size & 0x3f) | (ones - 1));
}

static inline bool a64_fits_mask(uint64_t value, bool wide)
{
	return a64_mask_field(value, wide) >= 0;
}

/* and|ands|orr|eor dst, src, #value, which a64_fits_mask() */
static inline void a64_mask_imm(struct code *code, enum a64_op op, bool wide,
				unsigned int dst, unsigned int src,
				uint64_t value)
{
	a64_put_sized(code, wide,
		      0x12000000 | (op & A64_OPC_BITS) |
			      (uint32_t)a64_mask_field(value, wide) << 10 |
			      src << 5 | dst);
}

/* sbfm|ubfm dst, src, #rotate, #top */
static inline void a64_bitfield(struct code *code, bool is_signed, bool wide,
				unsigned int dst, unsigned int src,
				unsigned int rotate, unsigned int top)
{
	a64_put_sized(code, wide,
		      (is_signed ? 0x13000000 : 0x53000000) | wide << 22 |
			      rotate << 16 | top << 10 | src << 5 | dst);
}

/* lsl|lsr|asr dst, src, #count, modulo the width */
static inline void a64_shift_imm(struct code *code, enum a64_op op, bool wide,
				 unsigned int dst, unsigned int src,
				 unsigned int count)
{
	unsigned int top = wide ? 63 : 31;

	count &= top;
	if (op == A64_OP_LSL)
		a64_bitfield(code, false, wide, dst, src, -count & top,
			     top - count);
	else
		a64_bitfield(code, op == A64_OP_ASR, wide, dst, src, count,
			     top);
}

/* sxtb|sxth|sxtw dst, src */
static inline void a64_sign_extend(struct code *code, bool wide,
				   unsigned int dst, unsigned int src,
				   unsigned int bits)
{
	a64_bitfield(code, true, wide, dst, src, 0, bits - 1);
}

/* rev dst, src */
static inline void a64_reverse_bytes(struct code *code, bool wide,
				     unsigned int dst, unsigned int src)
{
	a64_put_sized(code, wide, 0x5ac00800 | wide << 10 | src << 5 | dst);
}

#endif

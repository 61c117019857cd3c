/* SPDX-License-Identifier: MIT */
/* AArch64 encoders. Operands are 64 bits wide, and the destination is first. */
#ifndef ARCH_AARCH64_ENCODE_H
#define ARCH_AARCH64_ENCODE_H

#include "arch/code.h"

enum a64_reg {
	A64_PLATFORM = 18,
	A64_FP = 29,
	A64_LR = 30,
	A64_SP = 31, /* or the zero register, depending on the instruction */
};

/* Bit 30 of an add, and bit 22 of a transfer. */
enum a64_sign {
	A64_ADD = 0,
	A64_SUB = 1 << 30
};
enum a64_transfer {
	A64_STORE = 0,
	A64_LOAD = 1 << 22
};

/* How a transfer changes its base register. */
enum a64_index {
	A64_OFFSET,
	A64_POST_INDEX,
	A64_PRE_INDEX
};

enum a64_move {
	A64_MOVN = 0,
	A64_MOVZ = 2,
	A64_MOVK = 3
};

static inline void a64_put(struct code *code, uint32_t insn)
{
	begin_insn(code);
	put_le(code, insn, 4);
}

/* 12 bits, which may be shifted left by 12. */
static inline bool a64_fits_add(uint64_t value)
{
	return fits_unsigned(value, 12) ||
	       (value % 4096 == 0 && fits_unsigned(value, 24));
}

static inline bool a64_fits_scaled(int64_t offset)
{
	return offset % 8 == 0 && fits_unsigned(offset / 8, 12);
}

static inline bool a64_fits_transfer(int64_t offset)
{
	return a64_fits_scaled(offset) || fits_signed(offset, 9);
}

static inline bool a64_fits_pair(int64_t offset)
{
	return offset % 8 == 0 && fits_signed(offset / 8, 7);
}

/* add|sub dst, src, #value; either register may be sp */
static inline void a64_add_imm(struct code *code, enum a64_sign sign,
			       unsigned int dst, unsigned int src,
			       uint32_t value)
{
	uint32_t field = value < 4096 ? value : 1 << 12 | value >> 12;

	a64_put(code, 0x91000000 | sign | field << 10 | src << 5 | dst);
}

/* add dst, left, right; only `left` may be sp, in the extended form */
static inline void a64_add(struct code *code, unsigned int dst,
			   unsigned int left, unsigned int right)
{
	a64_put(code, (left == A64_SP ? 0x8b206000 : 0x8b000000) | right << 16 |
			      left << 5 | dst);
}

/* mov dst, src; neither is sp */
static inline void a64_mov(struct code *code, unsigned int dst,
			   unsigned int src)
{
	a64_put(code, 0xaa0003e0 | src << 16 | dst);
}

/* movn|movz|movk dst, #half, lsl #shift */
static inline void a64_move_wide(struct code *code, enum a64_move kind,
				 unsigned int dst, uint16_t half,
				 unsigned int shift)
{
	a64_put(code,
		0x92800000 | kind << 29 | shift / 16 << 21 | half << 5 | dst);
}

/* ldr|str reg, [base, #offset], or ldur|stur if the offset does not scale */
static inline void a64_transfer(struct code *code, enum a64_transfer transfer,
				unsigned int reg, unsigned int base,
				int32_t offset, enum a64_index index)
{
	static const uint32_t modes[] = {
		[A64_POST_INDEX] = 0x400, [A64_PRE_INDEX] = 0xc00
	};
	uint32_t insn = index == A64_OFFSET && a64_fits_scaled(offset) ?
				0xf9000000 | offset / 8 << 10 :
				0xf8000000 | (offset & 0x1ff) << 12 |
					modes[index];

	a64_put(code, insn | transfer | base << 5 | reg);
}

/* ldp|stp first, second, [base, #offset] */
static inline void a64_transfer_pair(struct code *code,
				     enum a64_transfer transfer,
				     unsigned int first, unsigned int second,
				     unsigned int base, int32_t offset,
				     enum a64_index index)
{
	static const uint32_t modes[] = { [A64_OFFSET] = 0xa9000000,
					  [A64_POST_INDEX] = 0xa8800000,
					  [A64_PRE_INDEX] = 0xa9800000 };

	a64_put(code, modes[index] | transfer | (offset / 8 & 0x7f) << 15 |
			      second << 10 | base << 5 | first);
}

/* mrs dst, tpidr_el0 */
static inline void a64_thread_pointer(struct code *code, unsigned int dst)
{
	a64_put(code, 0xd53bd040 | dst);
}

/*
 * Sets dst to any value. Halfwords that are all zeros, or all ones, come free
 * with the first move, unless they are among the lowest `always`.
 */
static inline void a64_set(struct code *code, unsigned int dst, uint64_t value,
			   unsigned int always)
{
	int more_ones = 0;
	uint16_t filler;
	bool first = true;

	for (unsigned int i = always; i < 4; i++) {
		uint16_t half = value >> 16 * i;

		more_ones += (half == 0xffff) - (half == 0);
	}
	filler = more_ones > 0 ? 0xffff : 0;
	for (unsigned int i = 0; i < 4; i++) {
		uint16_t half = value >> 16 * i;

		if (half == filler && i >= always && !(first && i == 3))
			continue;
		if (first)
			a64_move_wide(code, filler ? A64_MOVN : A64_MOVZ, dst,
				      half ^ filler,
				      half == filler ? 0 : 16 * i);
		else
			a64_move_wide(code, A64_MOVK, dst, half, 16 * i);
		first = false;
	}
}

#endif

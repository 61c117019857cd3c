/* SPDX-License-Identifier: MIT */
/* SPARC V9 encoders. As in its assembly language, the destination is last. */
#ifndef ARCH_SPARC_ENCODE_H
#define ARCH_SPARC_ENCODE_H

#include "arch/code.h"

enum sparc_reg {
	SPARC_G0,
	SPARC_G1,
	SPARC_G2,
	SPARC_G3,
	SPARC_G4,
	SPARC_G5,
	SPARC_G6,
	SPARC_G7,
	SPARC_O0 = 8,
	SPARC_SP = 14,
	SPARC_O7 = 15,
	SPARC_L0 = 16,
	SPARC_I0 = 24,
	SPARC_FP = 30,
	SPARC_I7 = 31,
};

/* A frame starts at %sp + SPARC_STACK_BIAS, with its window's save area. */
#define SPARC_STACK_BIAS 2047
#define SPARC_WINDOW_AREA 128

/* Format 3: the op field is in bits 7 and 6 here, and op3 below it. */
enum sparc_op {
	SPARC_ADD = 0x80,
	SPARC_AND = 0x81,
	SPARC_OR = 0x82,
	SPARC_XOR = 0x83,
	SPARC_SUB = 0x84,
	SPARC_ANDN = 0x85,
	SPARC_MULX = 0x89,
	SPARC_UDIVX = 0x8d,
	SPARC_ANDCC = 0x91,
	SPARC_SUBCC = 0x94,
	SPARC_SLL = 0xa5,
	SPARC_SRL = 0xa6,
	SPARC_SRA = 0xa7,
	SPARC_SDIVX = 0xad,
	SPARC_MOVR = 0xaf,
	SPARC_JMPL = 0xb8,
	SPARC_SAVE = 0xbc,
	SPARC_RESTORE = 0xbd,
	SPARC_LDUW = 0xc0,
	SPARC_LDUB = 0xc1,
	SPARC_LDUH = 0xc2,
	SPARC_STW = 0xc4,
	SPARC_STB = 0xc5,
	SPARC_STH = 0xc6,
	SPARC_LDSW = 0xc8,
	SPARC_LDSB = 0xc9,
	SPARC_LDSH = 0xca,
	SPARC_LDX = 0xcb,
	SPARC_STX = 0xce,
	SPARC_CAS = 0xfc,
	SPARC_CASX = 0xfe,
};

/* What a register is tested for, with no use of the condition codes. */
enum sparc_reg_cond {
	SPARC_RZ = 1,
	SPARC_RLZ = 3,
	SPARC_RNZ = 5
};

static inline void sparc_put(struct code *code, uint32_t insn)
{
	begin_insn(code);
	for (int shift = 24; shift >= 0; shift -= 8)
		put_byte(code, insn >> shift);
}

static inline bool sparc_fits_imm(int64_t value)
{
	return fits_signed(value, 13);
}

/* op rs1, rs2, rd; or ldx [rs1 + rs2], rd; or stx rd, [rs1 + rs2] */
static inline void sparc_op(struct code *code, enum sparc_op op,
			    unsigned int rs1, unsigned int rs2, unsigned int rd)
{
	sparc_put(code, (uint32_t)op >> 6 << 30 | rd << 25 | (op & 0x3f) << 19 |
				rs1 << 14 | rs2);
}

/* The same, with an immediate in place of rs2. */
static inline void sparc_op_imm(struct code *code, enum sparc_op op,
				unsigned int rs1, int32_t value,
				unsigned int rd)
{
	sparc_op(code, op, rs1, 1 << 13 | (value & 0x1fff), rd);
}

/* sll|srl|sra rs1, rs2, rd, or their x forms if `wide` */
static inline void sparc_shift(struct code *code, enum sparc_op op, bool wide,
			       unsigned int rs1, unsigned int rs2,
			       unsigned int rd)
{
	sparc_op(code, op, rs1, wide << 12 | rs2, rd);
}

/* The same by a constant, modulo the width. */
static inline void sparc_shift_imm(struct code *code, enum sparc_op op,
				   bool wide, unsigned int rs1,
				   unsigned int count, unsigned int rd)
{
	sparc_op_imm(code, op, rs1, wide << 12 | (count & (wide ? 63 : 31)),
		     rd);
}

/* movrCOND rs1, rs2, rd */
static inline void sparc_movr(struct code *code, enum sparc_reg_cond cond,
			      unsigned int rs1, unsigned int rs2,
			      unsigned int rd)
{
	sparc_op(code, SPARC_MOVR, rs1, cond << 10 | rs2, rd);
}

/* The same with a signed constant of 10 bits. */
static inline void sparc_movr_imm(struct code *code, enum sparc_reg_cond cond,
				  unsigned int rs1, int32_t value,
				  unsigned int rd)
{
	sparc_movr(code, cond, rs1, 1 << 13 | (value & 0x3ff), rd);
}

/* For 1, 2, 4 or 8 bytes. */
static inline enum sparc_op sparc_load_op(unsigned int bytes, bool is_signed)
{
	static const enum sparc_op ops[][4] = {
		{ SPARC_LDUB, SPARC_LDUH, SPARC_LDUW, SPARC_LDX },
		{ SPARC_LDSB, SPARC_LDSH, SPARC_LDSW, SPARC_LDX },
	};

	return ops[is_signed][__builtin_ctz(bytes)];
}

static inline enum sparc_op sparc_store_op(unsigned int bytes)
{
	static const enum sparc_op ops[] = { SPARC_STB, SPARC_STH, SPARC_STW,
					     SPARC_STX };

	return ops[__builtin_ctz(bytes)];
}

/* lduha|lduwa|ldxa [rs1] #ASI_P_L, rd: a little-endian load */
static inline void sparc_load_little(struct code *code, unsigned int bytes,
				     unsigned int rs1, unsigned int rd)
{
	const unsigned int alternate = 0x10, little_space = 0x88;

	sparc_op(code, sparc_load_op(bytes, false) | alternate, rs1,
		 little_space << 5, rd);
}

/* cas|casx [rs1], rs2, rd: stores rd if it finds rs2; rd gets what it found */
static inline void sparc_cas(struct code *code, bool wide, unsigned int rs1,
			     unsigned int rs2, unsigned int rd)
{
	const unsigned int primary_space = 0x80;

	sparc_op(code, wide ? SPARC_CASX : SPARC_CAS, rs1,
		 primary_space << 5 | rs2, rd);
}

/* Which earlier accesses a membar orders before which later ones. */
enum sparc_order {
	SPARC_LOAD_LOAD = 1,
	SPARC_STORE_LOAD = 2,
	SPARC_LOAD_STORE = 4,
	SPARC_STORE_STORE = 8,
};

static inline void sparc_membar(struct code *code, unsigned int orders)
{
	sparc_put(code, 0x8143e000 | orders);
}

static inline void sparc_barrier(struct code *code)
{
	sparc_membar(code, SPARC_LOAD_LOAD | SPARC_STORE_LOAD |
				   SPARC_LOAD_STORE | SPARC_STORE_STORE);
}

/* sllx rs1, count, rd */
static inline void sparc_sllx(struct code *code, unsigned int rs1,
			      unsigned int count, unsigned int rd)
{
	sparc_shift_imm(code, SPARC_SLL, true, rs1, count, rd);
}

/* sethi %hi(value), rd, which clears the upper half and the low 10 bits */
static inline void sparc_sethi(struct code *code, uint32_t value,
			       unsigned int rd)
{
	sparc_put(code, rd << 25 | 4 << 22 | value >> 10);
}

static inline bool sparc_fits_set33(int64_t value)
{
	return fits_signed(value, 33);
}

/* Sets rd to a signed value of 33 bits; with `fixed`, always in two steps. */
static inline void sparc_set33(struct code *code, int64_t value,
			       unsigned int rd, bool fixed)
{
	/* An xor with a negative immediate inverts all that sethi has set. */
	int32_t low = (value & 0x3ff) - (value < 0 ? 0x400 : 0);

	if (!fixed && sparc_fits_imm(value)) {
		sparc_op_imm(code, SPARC_OR, SPARC_G0, value, rd);
		return;
	}
	sparc_sethi(code, value < 0 ? ~value : value, rd);
	if (fixed || low)
		sparc_op_imm(code, SPARC_XOR, rd, low, rd);
}

/* Sets rd to any value; with `fixed`, always in six steps. */
static inline void sparc_set(struct code *code, int64_t value, unsigned int rd,
			     unsigned int temporary, bool fixed)
{
	if (!fixed && sparc_fits_set33(value)) {
		sparc_set33(code, value, rd, false);
		return;
	}
	sparc_set33(code, value >> 32, rd, fixed);
	sparc_sllx(code, rd, 32, rd);
	if (!fixed && (uint32_t)value < 4096) {
		if ((uint32_t)value)
			sparc_op_imm(code, SPARC_OR, rd, value, rd);
		return;
	}
	sparc_set33(code, (uint32_t)value, temporary, fixed);
	sparc_op(code, SPARC_OR, rd, temporary, rd);
}

#endif

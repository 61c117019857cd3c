/* SPDX-License-Identifier: MIT */
/* AArch64 loads and stores of 1, 2, 4 or 8 bytes, exclusive ones too. */
#ifndef ARCH_AARCH64_ENCODE_MEMORY_H
#define ARCH_AARCH64_ENCODE_MEMORY_H

#include "arch/aarch64/encode.h"

/* Both loads fill all 64 bits. */
enum a64_access {
	A64_STR = 0,
	A64_LDR = 1 << 22,
	A64_LDRS = 2 << 22
};

static inline void a64_put_access(struct code *code, unsigned int bytes,
				  uint32_t insn, unsigned int reg,
				  unsigned int base)
{
	a64_put(code,
		(uint32_t)__builtin_ctz(bytes) << 30 | insn | base << 5 | reg);
}

static inline bool a64_scales(int32_t offset, unsigned int bytes)
{
	return offset >= 0 && offset % bytes == 0 &&
	       fits_unsigned(offset / bytes, 12);
}

static inline bool a64_fits_access(int32_t offset, unsigned int bytes)
{
	return a64_scales(offset, bytes) || fits_signed(offset, 9);
}

/* ldr|ldrs|str reg, [base, #offset], or the unscaled form */
static inline void a64_access(struct code *code, enum a64_access access,
			      unsigned int bytes, unsigned int reg,
			      unsigned int base, int32_t offset)
{
	uint32_t insn = a64_scales(offset, bytes) ?
				0x39000000 | offset / bytes << 10 :
				0x38000000u | (offset & 0x1ff) << 12;

	a64_put_access(code, bytes, insn | access, reg, base);
}

/* ldr|ldrs|str reg, [base, index] */
static inline void a64_access_indexed(struct code *code, enum a64_access access,
				      unsigned int bytes, unsigned int reg,
				      unsigned int base, unsigned int index)
{
	a64_put_access(code, bytes, 0x38206800 | access | index << 16, reg,
		       base);
}

/* ldar reg, [base]: an acquire */
static inline void a64_ldar(struct code *code, unsigned int bytes,
			    unsigned int reg, unsigned int base)
{
	a64_put_access(code, bytes, 0x08dffc00, reg, base);
}

/* stlr reg, [base]: a release */
static inline void a64_stlr(struct code *code, unsigned int bytes,
			    unsigned int reg, unsigned int base)
{
	a64_put_access(code, bytes, 0x089ffc00, reg, base);
}

/* ldaxr reg, [base]: an acquire */
static inline void a64_ldaxr(struct code *code, unsigned int bytes,
			     unsigned int reg, unsigned int base)
{
	a64_put_access(code, bytes, 0x085ffc00, reg, base);
}

/* stlxr status, reg, [base]: a release; `status` differs from the other two */
static inline void a64_stlxr(struct code *code, unsigned int bytes,
			     unsigned int status, unsigned int reg,
			     unsigned int base)
{
	a64_put_access(code, bytes, 0x0800fc00 | status << 16, reg, base);
}

/* dmb ish */
static inline void a64_barrier(struct code *code)
{
	a64_put(code, 0xd5033bbf);
}

#endif

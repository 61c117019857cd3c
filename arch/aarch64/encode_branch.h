/* SPDX-License-Identifier: MIT */
/* AArch64 branches. A distance is in bytes from the instruction's start. */
#ifndef ARCH_AARCH64_ENCODE_BRANCH_H
#define ARCH_AARCH64_ENCODE_BRANCH_H

#include "arch/aarch64/encode.h"

/* Bit 0 inverts a condition. */
enum a64_cond {
	A64_EQ,
	A64_NE,
	A64_HS,
	A64_LO,
	A64_HI = 8,
	A64_LS,
	A64_GE,
	A64_LT,
	A64_GT,
	A64_LE
};

/* For b.cond, cbz, cbnz and adr: 1 MiB either way. */
static inline bool a64_fits_near(int64_t distance)
{
	return fits_signed(distance, 21);
}

/* For b and bl: 128 MiB either way. */
static inline bool a64_fits_far(int64_t distance)
{
	return fits_signed(distance, 28);
}

static inline uint32_t a64_near_field(int32_t distance)
{
	return ((uint32_t)distance >> 2 & 0x7ffff) << 5;
}

static inline void a64_b(struct code *code, int32_t distance)
{
	a64_put(code, 0x14000000 | ((uint32_t)distance >> 2 & 0x3ffffff));
}

static inline void a64_bl(struct code *code, int32_t distance)
{
	a64_put(code, 0x94000000 | ((uint32_t)distance >> 2 & 0x3ffffff));
}

static inline void a64_b_cond(struct code *code, enum a64_cond cond,
			      int32_t distance)
{
	a64_put(code, 0x54000000 | a64_near_field(distance) | cond);
}

/* cbz reg for A64_EQ, or cbnz reg for A64_NE */
static inline void a64_b_zero(struct code *code, enum a64_cond cond, bool wide,
			      unsigned int reg, int32_t distance)
{
	a64_put(code, (uint32_t)wide << 31 | 0x34000000 | cond << 24 |
			      a64_near_field(distance) | reg);
}

/* tbz reg, #63, which reaches 32 KiB either way */
static inline void a64_b_not_negative(struct code *code, unsigned int reg,
				      int32_t distance)
{
	a64_put(code,
		0xb6f80000 | ((uint32_t)distance >> 2 & 0x3fff) << 5 | reg);
}

/* adr dst, . + distance, a multiple of 4 */
static inline void a64_adr(struct code *code, unsigned int dst,
			   int32_t distance)
{
	a64_put(code, 0x10000000 | a64_near_field(distance) | dst);
}

static inline void a64_br(struct code *code, unsigned int reg)
{
	a64_put(code, 0xd61f0000 | reg << 5);
}

static inline void a64_blr(struct code *code, unsigned int reg)
{
	a64_put(code, 0xd63f0000 | reg << 5);
}

static inline void a64_ret(struct code *code)
{
	a64_put(code, 0xd65f03c0);
}

/* A processor that lacks one of these takes it for a nop. */
enum a64_hint {
	A64_PACIASP = 25,
	A64_AUTIASP = 29,
	A64_BTI_C = 34,
	A64_BTI_J = 36,
	A64_CHKFEAT = 40
};

static inline void a64_hint(struct code *code, enum a64_hint hint)
{
	a64_put(code, 0xd503201f | hint << 5);
}

/* On the guarded control stack. */
enum a64_gcs {
	A64_GCSSS1 = 0x0b7740,
	A64_GCSSS2 = 0x2b7760,
	A64_GCSPOPM = 0x2b7720,
	A64_READ_GCSPR = 0x3b2520 /* mrs reg, gcspr_el0 */
};

static inline void a64_gcs(struct code *code, enum a64_gcs op, unsigned int reg)
{
	a64_put(code, 0xd5000000 | op | reg);
}

static inline void a64_nop(struct code *code)
{
	a64_put(code, 0xd503201f);
}

/* udf #0 */
static inline void a64_trap(struct code *code)
{
	a64_put(code, 0);
}

#endif

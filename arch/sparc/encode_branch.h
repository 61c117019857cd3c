/* SPDX-License-Identifier: MIT */
/*
 * SPARC V9 branches. A distance is in bytes from the instruction's start. The
 * next instruction, in the delay slot, runs too unless a comment says not.
 */
#ifndef ARCH_SPARC_ENCODE_BRANCH_H
#define ARCH_SPARC_ENCODE_BRANCH_H

#include "arch/sparc/encode.h"

enum sparc_cond {
	SPARC_E = 1,
	SPARC_LE,
	SPARC_L,
	SPARC_LEU,
	SPARC_LU,
	SPARC_NE = 9,
	SPARC_G,
	SPARC_GE,
	SPARC_GU,
	SPARC_GEU,
};

static inline enum sparc_cond sparc_invert(enum sparc_cond cond)
{
	return cond ^ 8;
}

/* For a conditional branch: 1 MiB either way. */
static inline bool sparc_fits_near(int64_t distance)
{
	return fits_signed(distance, 21);
}

/* For sparc_jump(): 8 MiB either way. */
static inline bool sparc_fits_jump(int64_t distance)
{
	return fits_signed(distance, 24);
}

/* bCOND %xcc if `wide`, or else %icc; with ,pn unless it is `likely` */
static inline void sparc_branch(struct code *code, enum sparc_cond cond,
				bool wide, bool likely, int32_t distance)
{
	sparc_put(code, cond << 25 | 1 << 22 | wide << 21 | likely << 19 |
				((uint32_t)distance >> 2 & 0x7ffff));
}

/* bCOND,a %xcc: its delay slot runs only if it is taken */
static inline void sparc_branch_annulled(struct code *code,
					 enum sparc_cond cond, bool likely,
					 int32_t distance)
{
	const unsigned int annul = 1 << 4; /* the bit above the condition */

	sparc_branch(code, cond | annul, true, likely, distance);
}

/* brCOND reg, which reaches 128 KiB either way; with ,pn unless `likely` */
static inline void sparc_branch_on_reg(struct code *code,
				       enum sparc_reg_cond cond,
				       unsigned int reg, bool likely,
				       int32_t distance)
{
	uint32_t words = (uint32_t)distance >> 2 & 0xffff;

	sparc_put(code, cond << 25 | 3 << 22 | words >> 14 << 20 |
				likely << 19 | reg << 14 | (words & 0x3fff));
}

/* b,a: it has no delay slot */
static inline void sparc_jump(struct code *code, int32_t distance)
{
	sparc_put(code, 0x30800000 | ((uint32_t)distance >> 2 & 0x3fffff));
}

/* call, which leaves its own address in %o7 */
static inline void sparc_call(struct code *code, int32_t distance)
{
	sparc_put(code, 1u << 30 | (uint32_t)distance >> 2);
}

static inline void sparc_nop(struct code *code)
{
	sparc_sethi(code, 0, SPARC_G0);
}

/* illtrap 0 */
static inline void sparc_trap(struct code *code)
{
	sparc_put(code, 0);
}

#endif

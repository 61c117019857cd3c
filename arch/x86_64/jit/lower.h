/* SPDX-License-Identifier: MIT */
/*
 * The x86-64 lowering's registers and frame.
 *
 *	r0 rax    r1 rdi   r2 rsi   r3 r9    r4 r10   r5 r8
 *	r6 rbp    r7 r13   r8 r14   r9 r15
 *	base rbx           run r12           scratch rcx, rdx, r11
 *
 * rcx and rdx are scratch, though C passes arguments in them, because shifts
 * and divisions need them. r10 has no register: it is a fixed way above rsp.
 *
 *		return address
 *		those of r6 to r9 that the function writes
 *		padding, to 64 bytes in all
 *	r10 ->	the program's frame
 *	rsp ->
 */
#ifndef ARCH_X86_64_JIT_LOWER_H
#define ARCH_X86_64_JIT_LOWER_H

#include "arch/lower.h"
#include "arch/x86_64/sized.h"

#define REG_BASE X86_RBX
#define REG_RUN X86_R12

#define IN_RUN(field) x86_at(REG_RUN, RUN_OFFSET(field))

extern const uint8_t bctr_x86_64_homes[OP_SPARE + OP_N_SPARES];

static inline unsigned int home(unsigned int reg)
{
	return bctr_x86_64_homes[reg];
}

static inline unsigned int size_of(const struct op *op)
{
	return op->wide ? 8 : 4;
}

/* A register that holds `reg`: its home or, for r10, `scratch`. */
static inline unsigned int source(struct code *code, const struct frame *frame,
				  unsigned int reg, unsigned int scratch)
{
	if (reg != OP_FP)
		return home(reg);
	x86_lea(code, scratch, x86_at(X86_RSP, frame->size));
	return scratch;
}

/* A move, unless there is nothing to move. The upper half may stay as it is. */
static inline void copy(struct code *code, unsigned int size, unsigned int dst,
			unsigned int src)
{
	if (dst != src)
		x86_mov_sized(code, size, dst, src);
}

/* The ops up to OP_SWAP, and those that access memory. */
void bctr_x86_64_lower_alu(struct code *code, const struct frame *frame,
			   const struct op *op);
void bctr_x86_64_lower_access(struct code *code, const struct frame *frame,
			      const struct op *op);

/* `a` and `b` are the processor's registers. */
void bctr_x86_64_lower_division(struct code *code, const struct op *op,
				unsigned int a, unsigned int b);

/* Parts of enter_run() and leave(), which change rcx and rdx. */
void bctr_x86_64_enter_shadow(struct code *code);
void bctr_x86_64_leave_shadow(struct code *code);
bool bctr_x86_64_has_shadow_stack(void);

/* The ops that compare, or that use a comparison. */
void bctr_x86_64_lower_select(struct code *code, const struct op *op);
void bctr_x86_64_lower_table(struct code *code, const struct frame *frame,
			     const struct op *op);
bool bctr_x86_64_lower_branch(struct code *code, const struct op *op,
			      unsigned int form, int64_t distance);

#endif

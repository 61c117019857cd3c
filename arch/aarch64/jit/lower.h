/* SPDX-License-Identifier: MIT */
/*
 * eBPF on AArch64: what the parts of the lowering share.
 *
 *	r0       x7        as x0 is r1, a helper's result takes one move
 *	r1-r5    x0-x4     where a C function wants them
 *	r6-r9    x19-x22   which a C function keeps, as it does the next three
 *	r10      x25
 *	the run  x27
 *	the base x28
 *	scratch  x14-x17
 *
 * A function leaves out each part of its frame that it does not need:
 *
 *	| caller's frame     |
 *	| x25, r6-r9         |  those that it changes, padded to 64 bytes in all
 *	| x29, x30           |  <- x29, if it makes calls; r10
 *	| frame->size bytes  |  <- sp
 */
#ifndef ARCH_AARCH64_JIT_LOWER_H
#define ARCH_AARCH64_JIT_LOWER_H

#include "arch/aarch64/encode_alu.h"
#include "arch/aarch64/encode_branch.h"
#include "arch/aarch64/encode_memory.h"
#include "arch/lower.h"

enum {
	REG_RESULT = 7,
	REG_STATUS = 14, /* of an exclusive store */
	REG_OLD = 15, /* what an atomic found, or a quotient */
	REG_ADDRESS = 16,
	REG_VALUE = 17,
	REG_FRAME = 25,
	REG_RUN = 27,
	REG_BASE = 28,
};

#define INSN_BYTES 4

static const uint8_t home[OP_N_REGS] = {
	REG_RESULT, 0, 1, 2, 3, 4, 19, 20, 21, 22, REG_FRAME,
};

static inline void set_constant(struct code *code, unsigned int dst,
				uint64_t value)
{
	if (!fits_signed(value, 17) && a64_fits_mask(value, true))
		a64_mask_imm(code, A64_OP_ORR, true, dst, A64_ZERO, value);
	else
		a64_set(code, dst, value, 0);
}

static inline void load_from_run(struct code *code, unsigned int dst,
				 int32_t offset)
{
	a64_access(code, A64_LDR, 8, dst, REG_RUN, offset);
}

/* The register that holds b, which for a constant is REG_VALUE. */
static inline unsigned int operand_b(struct code *code, const struct op *op)
{
	if (op->b != OP_IMM)
		return home[op->b];
	if (op->imm == 0)
		return A64_ZERO;
	set_constant(code, REG_VALUE, op->imm);
	return REG_VALUE;
}

/* dst = a `how` b, with b as an immediate if it fits. */
void bctr_a64_apply(struct code *code, enum a64_op how, unsigned int dst,
		    const struct op *op);

/* Parts of enter_run() and leave(), which change x16 and x17. */
void bctr_a64_enter_shadow(struct code *code);
void bctr_a64_leave_shadow(struct code *code);
bool bctr_a64_has_shadow_stack(void);

/* Each takes one range of enum op_kind. */
void bctr_a64_lower_alu(struct code *code, const struct op *op);
void bctr_a64_lower_access(struct code *code, const struct frame *frame,
			   const struct op *op);
void bctr_a64_lower_atomic(struct code *code, const struct op *op);
void bctr_a64_lower_table(struct code *code, const struct op *op);
bool bctr_a64_lower_branch(struct code *code, const struct op *op,
			   unsigned int form, int64_t distance);

#endif

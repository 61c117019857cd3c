/* SPDX-License-Identifier: MIT */
/*
 * eBPF on SPARC V9: what the parts of the lowering share.
 *
 * A whole run stays in the one register window that enter_run() opens. So deep
 * recursion takes no window traps, and one `restore` leaves from any depth.
 *
 *	r0       %i0       where enter_run()'s caller wants it
 *	r1-r5    %o0-%o4   where a C function wants them
 *	r6-r9    %l0-%l3   which a C function keeps, as it does the next three
 *	r10      %l4       a true address, with no bias
 *	the run  %l6
 *	the base %l7
 *	scratch  %g1, %g4, %g5, %o5
 *
 * The ABI's 176 bytes are needed only at %sp, so as with alloca() a frame takes
 * over those of its caller. It leaves out each part that it does not need:
 *
 *	| caller's frame         |  <- r10, the caller's %sp + 2047 + 176
 *	| frame->size bytes      |
 *	| %o7, r6-r9, %l4        |  those that it changes, padded to 64 bytes
 *	| argument slots, 48     |  a helper's, and dead between ops
 *	| window save area, 128  |  <- %sp + 2047
 */
#ifndef ARCH_SPARC_JIT_LOWER_H
#define ARCH_SPARC_JIT_LOWER_H

#include "arch/lower.h"
#include "arch/sparc/encode_branch.h"

enum {
	REG_ADDRESS = SPARC_G1, /* or a copy of the left operand */
	REG_VALUE = SPARC_G4,
	REG_SPARE = SPARC_G5,
	REG_SIXTH_ARGUMENT = SPARC_O0 + 5,
	REG_FRAME = SPARC_L0 + 4,
	REG_RUN = SPARC_L0 + 6,
	REG_BASE = SPARC_L0 + 7,
	REG_RESULT = SPARC_I0,
};

#define INSN_BYTES 4
#define ABI_AREA (SPARC_WINDOW_AREA + 48)

/* From %sp. */
#define ARGUMENT_SLOTS (SPARC_STACK_BIAS + SPARC_WINDOW_AREA)
#define SAVED_REGS (SPARC_STACK_BIAS + ABI_AREA)

static const uint8_t home[OP_N_REGS] = {
	REG_RESULT,   SPARC_O0,	    SPARC_O0 + 1, SPARC_O0 + 2,
	SPARC_O0 + 3, SPARC_O0 + 4, SPARC_L0,	  SPARC_L0 + 1,
	SPARC_L0 + 2, SPARC_L0 + 3, REG_FRAME,
};

static inline void copy(struct code *code, unsigned int src, unsigned int dst)
{
	sparc_op(code, SPARC_OR, SPARC_G0, src, dst);
}

static inline void set_constant(struct code *code, int64_t value,
				unsigned int dst)
{
	sparc_set(code, value, dst, REG_SPARE, false);
}

static inline void load_from_run(struct code *code, int32_t offset,
				 unsigned int dst)
{
	sparc_op_imm(code, SPARC_LDX, REG_RUN, offset, dst);
}

/* As sparc_op_imm(), but a value that does not fit goes through REG_SPARE. */
static inline void op_constant(struct code *code, enum sparc_op how,
			       unsigned int rs1, int32_t value, unsigned int rd)
{
	if (sparc_fits_imm(value)) {
		sparc_op_imm(code, how, rs1, value, rd);
		return;
	}
	sparc_set33(code, value, REG_SPARE, false);
	sparc_op(code, how, rs1, REG_SPARE, rd);
}

/* rd = a `how` b */
static inline void apply(struct code *code, enum sparc_op how,
			 const struct op *op, unsigned int rd)
{
	if (op->b == OP_IMM)
		op_constant(code, how, home[op->a], (int32_t)op->imm, rd);
	else
		sparc_op(code, how, home[op->a], home[op->b], rd);
}

/* The register that holds b, which for a constant is REG_VALUE. */
static inline unsigned int operand_b(struct code *code, const struct op *op)
{
	if (op->b != OP_IMM)
		return home[op->b];
	if (op->imm == 0)
		return SPARC_G0;
	set_constant(code, op->imm, REG_VALUE);
	return REG_VALUE;
}

/* Each takes one range of enum op_kind. */
void bctr_sparc_lower_alu(struct code *code, const struct op *op);
void bctr_sparc_lower_access(struct code *code, const struct op *op);
void bctr_sparc_lower_atomic(struct code *code, const struct op *op);
void bctr_sparc_lower_table(struct code *code, const struct op *op);
bool bctr_sparc_lower_branch(struct code *code, const struct op *op,
			     unsigned int form, int64_t distance);

#endif

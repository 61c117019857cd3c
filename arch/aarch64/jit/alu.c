// SPDX-License-Identifier: MIT
/*
 * Arithmetic. AArch64 divides and shifts as eBPF does, so nothing is checked.
 */
#include "arch/aarch64/jit/lower.h"

static bool try_sum(struct code *code, enum a64_op how, unsigned int dst,
		    const struct op *op)
{
	uint64_t magnitude = op->imm < 0 ? -op->imm : op->imm;

	if (!a64_fits_add(magnitude))
		return false;
	/* For any value but 0, the opposite sum sets the same flags. */
	a64_sum_imm(code, op->imm < 0 ? how ^ A64_SUB : how, op->wide, dst,
		    home[op->a], magnitude);
	return true;
}

static bool try_immediate(struct code *code, enum a64_op how, unsigned int dst,
			  const struct op *op)
{
	switch (how) {
	case A64_OP_ADD:
	case A64_OP_SUB:
	case A64_OP_SUBS:
		return try_sum(code, how, dst, op);
	case A64_OP_AND:
	case A64_OP_ANDS:
	case A64_OP_ORR:
	case A64_OP_EOR:
		if (!a64_fits_mask(op->imm, op->wide))
			return false;
		a64_mask_imm(code, how, op->wide, dst, home[op->a], op->imm);
		return true;
	case A64_OP_LSL:
	case A64_OP_LSR:
	case A64_OP_ASR:
		a64_shift_imm(code, how, op->wide, dst, home[op->a], op->imm);
		return true;
	default:
		return false;
	}
}

void bctr_a64_apply(struct code *code, enum a64_op how, unsigned int dst,
		    const struct op *op)
{
	if (op->b != OP_IMM || !try_immediate(code, how, dst, op))
		a64_op(code, how, op->wide, dst, home[op->a],
		       operand_b(code, op));
}

static void move(struct code *code, const struct op *op)
{
	if (op->b == OP_IMM)
		set_constant(code, home[op->dst],
			     op->wide ? (uint64_t)op->imm : (uint32_t)op->imm);
	else
		a64_op(code, A64_OP_ORR, op->wide, home[op->dst], A64_ZERO,
		       home[op->b]);
}

/* A divisor of 0 gives a quotient of 0, which leaves all of a. */
static void modulo(struct code *code, enum a64_op divide, const struct op *op)
{
	unsigned int divisor = operand_b(code, op);

	a64_op(code, divide, op->wide, REG_OLD, home[op->a], divisor);
	a64_msub(code, op->wide, home[op->dst], REG_OLD, divisor, home[op->a]);
}

static void swap(struct code *code, const struct op *op)
{
	unsigned int dst = home[op->dst];

	a64_reverse_bytes(code, op->size == 8, dst, home[op->a]);
	if (op->size == 2)
		a64_shift_imm(code, A64_OP_LSR, false, dst, dst, 16);
}

void bctr_a64_lower_alu(struct code *code, const struct op *op)
{
	static const enum a64_op binary[] = {
		[OP_ADD] = A64_OP_ADD,	 [OP_SUB] = A64_OP_SUB,
		[OP_MUL] = A64_OP_MUL,	 [OP_AND] = A64_OP_AND,
		[OP_OR] = A64_OP_ORR,	 [OP_XOR] = A64_OP_EOR,
		[OP_SHL] = A64_OP_LSL,	 [OP_SHR] = A64_OP_LSR,
		[OP_SAR] = A64_OP_ASR,	 [OP_UDIV] = A64_OP_UDIV,
		[OP_SDIV] = A64_OP_SDIV,
	};
	unsigned int dst = home[op->dst];

	switch (op->kind) {
	case OP_MOV:
		move(code, op);
		break;
	case OP_UMOD:
		modulo(code, A64_OP_UDIV, op);
		break;
	case OP_SMOD:
		modulo(code, A64_OP_SDIV, op);
		break;
	case OP_NEG:
		a64_op(code, A64_OP_SUB, op->wide, dst, A64_ZERO, home[op->a]);
		break;
	case OP_ZEXT:
		a64_mask_imm(code, A64_OP_AND, true, dst, home[op->a],
			     (UINT64_C(1) << 8 * op->size) - 1);
		break;
	case OP_SEXT:
		a64_sign_extend(code, op->wide, dst, home[op->a], 8 * op->size);
		break;
	case OP_SWAP:
		swap(code, op);
		break;
	default:
		bctr_a64_apply(code, binary[op->kind], dst, op);
	}
}

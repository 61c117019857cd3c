// SPDX-License-Identifier: MIT
/*
 * Arithmetic. It is done in 64 bits, and a narrow op then clears the top half.
 */
#include "arch/sparc/jit/lower.h"

static void extend(struct code *code, bool is_signed, unsigned int bytes,
		   unsigned int src, unsigned int dst)
{
	enum sparc_op right = is_signed ? SPARC_SRA : SPARC_SRL;

	if (bytes == 4) {
		sparc_shift_imm(code, right, false, src, 0, dst);
	} else if (bytes == 1 && !is_signed) {
		sparc_op_imm(code, SPARC_AND, src, 0xff, dst);
	} else {
		sparc_sllx(code, src, 64 - 8 * bytes, dst);
		sparc_shift_imm(code, right, true, dst, 64 - 8 * bytes, dst);
	}
}

static void move(struct code *code, const struct op *op)
{
	if (op->b == OP_IMM)
		set_constant(code, op->wide ? op->imm : (uint32_t)op->imm,
			     home[op->dst]);
	else if (op->wide)
		copy(code, home[op->b], home[op->dst]);
	else
		extend(code, false, 4, home[op->b], home[op->dst]);
}

static void shift(struct code *code, enum sparc_op how, const struct op *op)
{
	if (op->b == OP_IMM)
		sparc_shift_imm(code, how, op->wide, home[op->a], op->imm,
				home[op->dst]);
	else
		sparc_shift(code, how, op->wide, home[op->a], home[op->b],
			    home[op->dst]);
}

/* The register that holds an operand of a division, extended to 64 bits. */
static unsigned int widen(struct code *code, const struct op *op,
			  bool is_signed, unsigned int reg,
			  unsigned int scratch)
{
	if (op->wide)
		return reg;
	extend(code, is_signed, 4, reg, scratch);
	return scratch;
}

/* A divisor of 0 would trap. The lowest number / -1 is itself, as in eBPF. */
static void divide(struct code *code, const struct op *op)
{
	bool is_signed = op->kind == OP_SDIV || op->kind == OP_SMOD;
	bool is_modulo = op->kind == OP_UMOD || op->kind == OP_SMOD;
	unsigned int divisor =
		widen(code, op, is_signed, operand_b(code, op), REG_VALUE);
	unsigned int dividend =
		widen(code, op, is_signed, home[op->a], REG_ADDRESS);
	unsigned int quotient = is_modulo ? REG_SPARE : home[op->dst];

	if (op->b != OP_IMM) {
		sparc_op(code, SPARC_SUBCC, divisor, SPARC_G0, SPARC_G0);
		sparc_branch_annulled(code, SPARC_E, false, 3 * INSN_BYTES);
		copy(code, SPARC_G0, quotient);
	}
	sparc_op(code, is_signed ? SPARC_SDIVX : SPARC_UDIVX, dividend, divisor,
		 quotient);
	if (is_modulo) {
		sparc_op(code, SPARC_MULX, quotient, divisor, quotient);
		sparc_op(code, SPARC_SUB, dividend, quotient, home[op->dst]);
	}
}

/* No instruction swaps a register's bytes, but a load can be little-endian. */
static void swap(struct code *code, const struct op *op)
{
	sparc_op_imm(code, SPARC_ADD, SPARC_SP, ARGUMENT_SLOTS, REG_ADDRESS);
	sparc_op_imm(code, sparc_store_op(op->size), REG_ADDRESS, 0,
		     home[op->a]);
	sparc_load_little(code, op->size, REG_ADDRESS, home[op->dst]);
}

/* Whether the op can leave bits in the upper half, even if it is narrow. */
static bool spills_over(const struct op *op)
{
	if (op->kind == OP_AND)
		return op->b != OP_IMM || op->imm < 0;
	return op->kind != OP_MOV && op->kind != OP_SHR &&
	       op->kind != OP_UDIV && op->kind != OP_UMOD &&
	       op->kind != OP_ZEXT && op->kind != OP_SWAP;
}

void bctr_sparc_lower_alu(struct code *code, const struct op *op)
{
	static const enum sparc_op binary[] = {
		[OP_ADD] = SPARC_ADD,  [OP_SUB] = SPARC_SUB,
		[OP_MUL] = SPARC_MULX, [OP_AND] = SPARC_AND,
		[OP_OR] = SPARC_OR,    [OP_XOR] = SPARC_XOR,
		[OP_SHL] = SPARC_SLL,  [OP_SHR] = SPARC_SRL,
		[OP_SAR] = SPARC_SRA,
	};
	unsigned int dst = home[op->dst];

	switch (op->kind) {
	case OP_MOV:
		move(code, op);
		break;
	case OP_SHL:
	case OP_SHR:
	case OP_SAR:
		shift(code, binary[op->kind], op);
		break;
	case OP_UDIV:
	case OP_UMOD:
	case OP_SDIV:
	case OP_SMOD:
		divide(code, op);
		break;
	case OP_NEG:
		sparc_op(code, SPARC_SUB, SPARC_G0, home[op->a], dst);
		break;
	case OP_ZEXT:
	case OP_SEXT:
		extend(code, op->kind == OP_SEXT, op->size, home[op->a], dst);
		break;
	case OP_SWAP:
		swap(code, op);
		break;
	default:
		apply(code, binary[op->kind], op, dst);
	}
	if (!op->wide && spills_over(op))
		extend(code, false, 4, dst, dst);
}

// SPDX-License-Identifier: MIT
/*
 * Loads, stores and atomics.
 *
 * A misaligned access would raise SIGBUS. So one that is not known to be
 * aligned tests its address, and goes byte by byte if it must.
 *
 * An update is a cas between two full barriers, which order it with all earlier
 * and later accesses under any of V9's memory models.
 */
#include "arch/sparc/jit/lower.h"

#define LOAD_BYTES_INSNS 8
#define STORE_BYTES_INSNS 6

static bool is_aligned(const struct op *op)
{
	return op->size == 1 || (op->a == OP_FP && op->offset % op->size == 0);
}

/* From REG_ADDRESS. Only the first byte has a sign. */
static void load_bytes(struct code *code, const struct op *op)
{
	unsigned int dst = home[op->dst];

	sparc_op_imm(code, sparc_load_op(1, op->kind == OP_LOAD_SIGNED),
		     REG_ADDRESS, 0, dst);
	sparc_op_imm(code, SPARC_ADD, REG_ADDRESS, op->size - 1, REG_SPARE);

	sparc_op_imm(code, SPARC_LDUB, REG_ADDRESS, 1, REG_VALUE);
	sparc_op_imm(code, SPARC_ADD, REG_ADDRESS, 1, REG_ADDRESS);
	sparc_sllx(code, dst, 8, dst);
	sparc_op(code, SPARC_SUBCC, REG_ADDRESS, REG_SPARE, SPARC_G0);
	sparc_branch(code, SPARC_NE, true, true, -4 * INSN_BYTES);
	sparc_op(code, SPARC_OR, dst, REG_VALUE, dst);
}

/* To REG_ADDRESS, the last byte first. */
static void store_bytes(struct code *code, const struct op *op,
			unsigned int value)
{
	copy(code, value, REG_VALUE);
	sparc_op_imm(code, SPARC_OR, SPARC_G0, op->size - 1, REG_SPARE);

	sparc_op(code, SPARC_STB, REG_ADDRESS, REG_SPARE, REG_VALUE);
	sparc_op_imm(code, SPARC_SUBCC, REG_SPARE, 1, REG_SPARE);
	sparc_branch(code, SPARC_GE, true, true, -2 * INSN_BYTES);
	sparc_shift_imm(code, SPARC_SRL, true, REG_VALUE, 8, REG_VALUE);
}

void bctr_sparc_lower_access(struct code *code, const struct op *op)
{
	bool stores = op->kind == OP_STORE;
	enum sparc_op how =
		stores ? sparc_store_op(op->size) :
			 sparc_load_op(op->size, op->kind == OP_LOAD_SIGNED);
	unsigned int reg = stores ? operand_b(code, op) : home[op->dst];
	int skipped = stores ? STORE_BYTES_INSNS : LOAD_BYTES_INSNS;

	if (is_aligned(op)) {
		op_constant(code, how, home[op->a], op->offset, reg);
		return;
	}
	op_constant(code, SPARC_ADD, home[op->a], op->offset, REG_ADDRESS);
	sparc_op_imm(code, SPARC_ANDCC, REG_ADDRESS, op->size - 1, SPARC_G0);
	sparc_branch_annulled(code, SPARC_E, true, (2 + skipped) * INSN_BYTES);
	sparc_op_imm(code, how, REG_ADDRESS, 0, reg);
	if (stores)
		store_bytes(code, op, reg);
	else
		load_bytes(code, op);
}

/* This and the next leave the old value in REG_SPARE. */
static void compare_exchange(struct code *code, const struct op *op)
{
	copy(code, home[op->b], REG_SPARE);
	sparc_cas(code, op->size == 8, REG_ADDRESS, REG_RESULT, REG_SPARE);
}

static void update(struct code *code, const struct op *op)
{
	static const enum sparc_op updates[] = {
		[OP_ATOMIC_ADD] = SPARC_ADD,
		[OP_ATOMIC_AND] = SPARC_AND,
		[OP_ATOMIC_OR] = SPARC_OR,
		[OP_ATOMIC_XOR] = SPARC_XOR,
	};

	sparc_op_imm(code, sparc_load_op(op->size, false), REG_ADDRESS, 0,
		     REG_VALUE);

	if (op->kind == OP_XCHG)
		copy(code, home[op->b], REG_SPARE);
	else
		sparc_op(code, updates[op->kind], REG_VALUE, home[op->b],
			 REG_SPARE);
	sparc_cas(code, op->size == 8, REG_ADDRESS, REG_VALUE, REG_SPARE);
	sparc_op(code, SPARC_SUBCC, REG_VALUE, REG_SPARE, SPARC_G0);
	sparc_branch(code, SPARC_NE, true, false, -3 * INSN_BYTES);
	copy(code, REG_SPARE, REG_VALUE);
}

void bctr_sparc_lower_atomic(struct code *code, const struct op *op)
{
	op_constant(code, SPARC_ADD, home[op->a], op->offset, REG_ADDRESS);
	if (op->kind == OP_LOAD_ACQUIRE) {
		sparc_op_imm(code, sparc_load_op(op->size, false), REG_ADDRESS,
			     0, home[op->dst]);
		sparc_membar(code, SPARC_LOAD_LOAD | SPARC_LOAD_STORE);
		return;
	}
	if (op->kind == OP_STORE_RELEASE) {
		sparc_membar(code, SPARC_LOAD_STORE | SPARC_STORE_STORE);
		sparc_op_imm(code, sparc_store_op(op->size), REG_ADDRESS, 0,
			     home[op->b]);
		return;
	}
	sparc_barrier(code);
	if (op->kind == OP_CMPXCHG)
		compare_exchange(code, op);
	else
		update(code, op);
	if (op->dst != OP_NONE)
		copy(code, REG_SPARE, home[op->dst]);
	sparc_barrier(code);
}

// SPDX-License-Identifier: MIT
/*
 * Loads, stores and atomics.
 *
 * An update is a loop of ldaxr and stlxr, which every AArch64 processor has.
 * The release orders all earlier accesses before it, and the acquire orders it
 * after an earlier release, also when a comparison fails and nothing is stored.
 * The dmb at the end keeps later plain accesses from passing the store. No
 * other access lies within the loop, as one could make it fail for ever.
 */
#include "arch/aarch64/jit/lower.h"

void bctr_a64_lower_access(struct code *code, const struct frame *frame,
			   const struct op *op)
{
	enum a64_access access = op->kind == OP_STORE ? A64_STR :
				 op->kind == OP_LOAD  ? A64_LDR :
							A64_LDRS;
	unsigned int reg = access == A64_STR ? operand_b(code, op) :
					       home[op->dst];
	int32_t from_sp = (int32_t)frame->size + op->offset;

	if (a64_fits_access(op->offset, op->size)) {
		a64_access(code, access, op->size, reg, home[op->a],
			   op->offset);
	} else if (op->a == OP_FP && a64_fits_access(from_sp, op->size)) {
		/* Offsets reach much further up than down. */
		a64_access(code, access, op->size, reg, A64_SP, from_sp);
	} else {
		set_constant(code, REG_ADDRESS, op->offset);
		a64_access_indexed(code, access, op->size, reg, home[op->a],
				   REG_ADDRESS);
	}
}

/* The register that holds a + offset. */
static unsigned int address_of(struct code *code, const struct op *op)
{
	struct op sum = {
		.a = op->a, .b = OP_IMM, .wide = true, .imm = op->offset
	};

	if (op->offset == 0)
		return home[op->a];
	bctr_a64_apply(code, A64_OP_ADD, REG_ADDRESS, &sum);
	return REG_ADDRESS;
}

static void update(struct code *code, const struct op *op)
{
	static const enum a64_op updates[] = {
		[OP_ATOMIC_ADD] = A64_OP_ADD,
		[OP_ATOMIC_AND] = A64_OP_AND,
		[OP_ATOMIC_OR] = A64_OP_ORR,
		[OP_ATOMIC_XOR] = A64_OP_EOR,
	};
	unsigned int address = address_of(code, op), value = home[op->b];
	bool wide = op->size == 8;
	size_t retry = code->length;

	a64_ldaxr(code, op->size, REG_OLD, address);
	if (op->kind == OP_CMPXCHG) {
		a64_op(code, A64_OP_SUBS, wide, A64_ZERO, REG_OLD, REG_RESULT);
		a64_b_cond(code, A64_NE, 3 * INSN_BYTES); /* to the barrier */
	} else if (op->kind != OP_XCHG) {
		a64_op(code, updates[op->kind], wide, REG_VALUE, REG_OLD,
		       value);
		value = REG_VALUE;
	}
	a64_stlxr(code, op->size, REG_STATUS, value, address);
	a64_b_zero(code, A64_NE, false, REG_STATUS,
		   -(int32_t)(code->length - retry));
	a64_barrier(code);
	if (op->dst != OP_NONE)
		a64_mov(code, home[op->dst], REG_OLD);
}

void bctr_a64_lower_atomic(struct code *code, const struct op *op)
{
	if (op->kind == OP_LOAD_ACQUIRE)
		a64_ldar(code, op->size, home[op->dst], address_of(code, op));
	else if (op->kind == OP_STORE_RELEASE)
		a64_stlr(code, op->size, home[op->b], address_of(code, op));
	else
		update(code, op);
}

// SPDX-License-Identifier: MIT
/*
 * Picking a cell on SPARC V9: ROLE_CELL gets a moved base. It tests registers,
 * so the condition codes are left alone.
 */
#include "arch/select.h"
#include "arch/sparc/encode_branch.h"

#include <benchctr/counter.h>

#define INSNS(n) (4 * (n))

extern const struct target bctr_sparc_target;

static unsigned int sparc_select_needs(const struct plan *plan,
				       const struct selector *selector)
{
	return BIT(ROLE_SUM) |
	       (selector->kind == BCTR_CELL_FAMILY ? 0 : BIT(ROLE_VALUE));
}

/* The rows that are left count back from the last cell. */
static bctr_id sparc_select_anchor(const struct selector *selector)
{
	return selector->first +
	       (selector->kind == BCTR_CELL_TYPE_PROFILE ? selector->n : 0);
}

/* index < n, unsigned, if index - n is negative and the index is not. */
static void sparc_select_index(struct code *code, const struct plan *plan,
			       const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], test = plan->regs[ROLE_SUM];

	sparc_set33(code, selector->n, cell, false);
	sparc_op(code, SPARC_SUB, selector->reg, cell, test);
	sparc_op(code, SPARC_ANDN, test, selector->reg, test);
	sparc_movr(code, SPARC_RLZ, test, selector->reg, cell);
}

/*
 * As bctr_bucket_id_(), with a binary search for the shift: V9 cannot count
 * leading zeros, and popc may trap.
 */
static void sparc_select_bucket(struct code *code, const struct plan *plan,
				const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], rest = plan->regs[ROLE_SUM];
	unsigned int bits = bucket_bits(selector->kind);

	for (int width = 32; width; width /= 2) {
		bool is_first = width == 32;
		unsigned int from = is_first ? selector->reg : rest;
		unsigned int step = is_first ? cell : plan->regs[ROLE_VALUE];

		sparc_shift_imm(code, SPARC_SRL, true, from, width + bits,
				step);
		/* At the last width, that left 0 or 1 already. */
		if (width > 1)
			sparc_movr_imm(code, SPARC_RNZ, step, width, step);
		sparc_shift(code, SPARC_SRL, true, from, step, rest);
		if (!is_first)
			sparc_op(code, SPARC_ADD, cell, step, cell);
	}
	if (bits)
		sparc_sllx(code, cell, bits, cell);
	sparc_op(code, SPARC_ADD, cell, rest, cell);
}

/* Each branch is followed by its delay slot. */
static void sparc_select_row(struct code *code, const struct plan *plan,
			     const struct selector *selector)
{
	unsigned int left = plan->regs[ROLE_CELL], seen = plan->regs[ROLE_SUM];
	unsigned int row = plan->regs[ROLE_VALUE], key = selector->reg;
	int32_t offset = BCTR_SLOT_OFFSET(selector->first);

	sparc_op_imm(code, SPARC_LDX, plan->regs[ROLE_BASE], KEYS_OFFSET, row);
	if (sparc_fits_imm(offset)) {
		sparc_op_imm(code, SPARC_ADD, row, offset, row);
	} else {
		sparc_set33(code, offset, seen, false);
		sparc_op(code, SPARC_ADD, row, seen, row);
	}
	sparc_branch_on_reg(code, SPARC_RZ, key, false, INSNS(12)); /* done */
	sparc_op_imm(code, SPARC_OR, SPARC_G0, 8 * selector->n, left);

	/* next: */
	sparc_op_imm(code, SPARC_SUB, left, 8, left);
	sparc_branch_on_reg(code, SPARC_RZ, left, false, INSNS(9)); /* done */
	sparc_op_imm(code, SPARC_ADD, row, 8, row);

	/* again: if the row is empty, the xor leaves the key for casx. */
	sparc_op_imm(code, SPARC_LDX, row, 0, seen);
	sparc_branch_on_reg(code, SPARC_RNZ, seen, true, INSNS(4)); /* taken */
	sparc_op(code, SPARC_XOR, seen, key, seen);
	sparc_cas(code, true, row, SPARC_G0, seen);
	sparc_jump(code, INSNS(-4)); /* again */

	/* taken: */
	sparc_branch_on_reg(code, SPARC_RNZ, seen, false, INSNS(-8)); /* next */
	sparc_nop(code);
	/* done: */
}

static void sparc_write_select(struct code *code, const struct plan *plan,
			       const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], base = plan->regs[ROLE_BASE];

	if (selector->kind == BCTR_CELL_TYPE_PROFILE) {
		sparc_select_row(code, plan, selector);
		sparc_op(code, SPARC_SUB, base, cell, cell);
		return;
	}
	if (selector->kind == BCTR_CELL_FAMILY)
		sparc_select_index(code, plan, selector);
	else
		sparc_select_bucket(code, plan, selector);
	sparc_sllx(code, cell, 3, cell);
	sparc_op(code, SPARC_ADD, base, cell, cell);
}

static void sparc_add_product(struct code *code, const struct plan *plan,
			      const struct bctr_incr *amount, unsigned int reg)
{
	unsigned int product = plan->regs[ROLE_VALUE], factor = product;

	if (!amount->from_reg)
		sparc_set(code, amount->value, factor, plan->regs[ROLE_SUM],
			  has_patchable_value(amount));
	else if (amount->reg == SPARC_SP)
		sparc_op_imm(code, SPARC_ADD, SPARC_SP, plan->sp_drop, factor);
	else
		factor = amount->reg;
	sparc_op(code, SPARC_MULX, factor, reg, product);
	add_before_select(code, &bctr_sparc_target, *plan, amount->id, product);
}

const struct select_ops bctr_sparc_select = {
	.needs = sparc_select_needs,
	.anchor = sparc_select_anchor,
	.write = sparc_write_select,
	.add_product = sparc_add_product,
};

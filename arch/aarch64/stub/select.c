// SPDX-License-Identifier: MIT
/* Picking a cell on AArch64: ROLE_CELL gets a moved base. No flag is set. */
#include "arch/select.h"
#include "arch/aarch64/encode_alu.h"
#include "arch/aarch64/encode_branch.h"
#include "arch/aarch64/encode_memory.h"

#include <benchctr/counter.h>

#define INSNS(n) (4 * (n))

extern const struct target bctr_aarch64_target;

static unsigned int a64_select_needs(const struct plan *plan,
				     const struct selector *selector)
{
	return BIT(ROLE_SUM) |
	       (selector->kind == BCTR_CELL_TYPE_PROFILE ? BIT(ROLE_VALUE) : 0);
}

/* A histogram's leading zeros, and the rows that are left, count back. */
static bool counts_back(const struct selector *selector)
{
	return selector->kind == BCTR_CELL_HISTOGRAM ||
	       selector->kind == BCTR_CELL_TYPE_PROFILE;
}

static bctr_id a64_select_anchor(const struct selector *selector)
{
	if (selector->kind == BCTR_CELL_HISTOGRAM)
		return selector->first + selector->n - 1;
	return selector->first + (counts_back(selector) ? selector->n : 0);
}

/* index < n, unsigned, if index - n is negative and the index is not. */
static void a64_select_index(struct code *code, const struct plan *plan,
			     const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], test = plan->regs[ROLE_SUM];

	a64_set(code, cell, selector->n, 0);
	a64_op(code, A64_OP_SUB, true, test, selector->reg, cell);
	a64_op(code, A64_OP_BIC, true, test, test, selector->reg);
	a64_b_not_negative(code, test, INSNS(2));
	a64_mov(code, cell, selector->reg);
}

/* As bctr_bucket_id_(), which for 0 bits comes down to the clz. */
static void a64_select_bucket(struct code *code, const struct plan *plan,
			      const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], shift = plan->regs[ROLE_SUM];
	unsigned int bits = bucket_bits(selector->kind);

	if (!bits) {
		a64_clz(code, cell, selector->reg);
		return;
	}
	a64_mask_imm(code, A64_OP_ORR, true, shift, selector->reg, 1 << bits);
	a64_clz(code, shift, shift);
	a64_set(code, cell, 63 - bits, 0);
	a64_op(code, A64_OP_SUB, true, shift, cell, shift);
	a64_op(code, A64_OP_LSR, true, cell, selector->reg, shift);
	a64_op_shifted(code, A64_OP_ADD, cell, cell, shift, bits);
}

static void move_by_slots(struct code *code, enum a64_sign sign,
			  unsigned int reg, bctr_id slots)
{
	uint32_t offset = BCTR_SLOT_OFFSET(slots);

	if (offset & ~0xfff)
		a64_add_imm(code, sign, reg, reg, offset & ~0xfff);
	if (offset & 0xfff)
		a64_add_imm(code, sign, reg, reg, offset & 0xfff);
}

static void a64_select_row(struct code *code, const struct plan *plan,
			   const struct selector *selector)
{
	unsigned int left = plan->regs[ROLE_CELL], seen = plan->regs[ROLE_SUM];
	unsigned int row = plan->regs[ROLE_VALUE], key = selector->reg;

	a64_transfer(code, A64_LOAD, row, plan->regs[ROLE_BASE], KEYS_OFFSET,
		     A64_OFFSET);
	move_by_slots(code, A64_ADD, row, selector->first);
	a64_set(code, left, selector->n, 0);
	a64_b_zero(code, A64_EQ, true, key, INSNS(11)); /* done */

	/* next: */
	a64_add_imm(code, A64_SUB, left, left, 1);
	a64_b_zero(code, A64_EQ, true, left, INSNS(9)); /* done */
	a64_transfer(code, A64_LOAD, seen, row, 8, A64_PRE_INDEX);
	a64_b_zero(code, A64_NE, true, seen, INSNS(5)); /* taken */

	/*
	 * claim: the release publishes what the key points at. The loop reads
	 * its own store with an acquire, which keeps the count after the key.
	 * Both pair with claimed_key().
	 */
	a64_ldaxr(code, 8, seen, row);
	a64_b_zero(code, A64_NE, true, seen, INSNS(3)); /* taken */
	a64_stlxr(code, 8, seen, key, row);
	a64_b(code, INSNS(-3)); /* claim */

	/* taken: */
	a64_op(code, A64_OP_EOR, true, seen, seen, key);
	a64_b_zero(code, A64_NE, true, seen, INSNS(-9)); /* next */
	/* done: */
}

static void a64_write_select(struct code *code, const struct plan *plan,
			     const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL];

	if (selector->kind == BCTR_CELL_FAMILY)
		a64_select_index(code, plan, selector);
	else if (is_bucket(selector->kind))
		a64_select_bucket(code, plan, selector);
	else
		a64_select_row(code, plan, selector);
	a64_op_shifted(code, counts_back(selector) ? A64_OP_SUB : A64_OP_ADD,
		       cell, plan->regs[ROLE_BASE], cell, 3);
}

static void multiply(struct code *code, const struct plan *plan,
		     const struct bctr_incr *amount, unsigned int reg)
{
	unsigned int product = plan->regs[ROLE_CELL], factor = product;

	if (!amount->from_reg)
		a64_set(code, factor, amount->value,
			has_patchable_value(amount) ? 4 : 0);
	else if (amount->reg == A64_SP)
		a64_add_imm(code, A64_ADD, factor, A64_SP, plan->sp_drop);
	else
		factor = amount->reg;
	a64_op(code, A64_OP_MUL, true, product, factor, reg);
}

/* The store's status overwrites the product, so a retry multiplies again. */
static void add_product_atomically(struct code *code, const struct plan *plan,
				   const struct bctr_incr *amount,
				   unsigned int reg)
{
	unsigned int product = plan->regs[ROLE_CELL], failed = product;
	unsigned int base = plan->regs[ROLE_BASE], sum = plan->regs[ROLE_SUM];
	int32_t again;

	move_by_slots(code, A64_ADD, base, amount->id);
	again = code->length;
	multiply(code, plan, amount, reg);
	a64_ldaxr(code, 8, sum, base);
	a64_add(code, sum, sum, product);
	a64_stlxr(code, 8, failed, sum, base);
	a64_b_zero(code, A64_NE, false, failed, again - code->length);
	move_by_slots(code, A64_SUB, base, amount->id);
}

static void a64_add_product(struct code *code, const struct plan *plan,
			    const struct bctr_incr *amount, unsigned int reg)
{
	unsigned int product = plan->regs[ROLE_CELL],
		     sum = plan->regs[ROLE_SUM];
	unsigned int base = plan->regs[ROLE_BASE];
	uint32_t offset = BCTR_SLOT_OFFSET(amount->id);

	if (plan->is_atomic) {
		add_product_atomically(code, plan, amount, reg);
		return;
	}
	multiply(code, plan, amount, reg);
	if (a64_fits_scaled(offset)) {
		add_before_select(code, &bctr_aarch64_target, *plan, amount->id,
				  product);
		return;
	}
	/* No register is left to keep the offset in, so it is set twice. */
	a64_set(code, sum, offset, 0);
	a64_access_indexed(code, A64_LDR, 8, sum, base, sum);
	a64_add(code, product, product, sum);
	a64_set(code, sum, offset, 0);
	a64_access_indexed(code, A64_STR, 8, product, base, sum);
}

const struct select_ops bctr_aarch64_select = {
	.needs = a64_select_needs,
	.anchor = a64_select_anchor,
	.write = a64_write_select,
	.add_product = a64_add_product,
};

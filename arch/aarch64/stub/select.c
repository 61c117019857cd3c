// SPDX-License-Identifier: MIT
/* Picking a cell on AArch64: ROLE_CELL gets a moved base. No flag is set. */
#include "arch/select.h"
#include "arch/aarch64/encode_alu.h"
#include "arch/aarch64/encode_branch.h"
#include "arch/aarch64/encode_memory.h"

#include <benchctr/counter.h>

#define INSNS(n) (4 * (n))

static unsigned int needs(const struct plan *plan,
			  const struct selector *selector)
{
	return BIT(ROLE_SUM) |
	       (selector->kind == BCTR_CELL_TYPE_PROFILE ? BIT(ROLE_VALUE) : 0);
}

/* Leading zeros, and the rows that are left, count back from the last cell. */
static bool counts_back(const struct selector *selector)
{
	return selector->kind != BCTR_CELL_FAMILY;
}

static bctr_id anchor(const struct selector *selector)
{
	return selector->first + (counts_back(selector) ? selector->n : 0);
}

/* index < n, unsigned, if index - n is negative and the index is not. */
static void select_index(struct code *code, const struct plan *plan,
			 const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], test = plan->regs[ROLE_SUM];

	a64_set(code, cell, selector->n, 0);
	a64_op(code, A64_OP_SUB, true, test, selector->reg, cell);
	a64_op(code, A64_OP_BIC, true, test, test, selector->reg);
	a64_b_not_negative(code, test, INSNS(2));
	a64_mov(code, cell, selector->reg);
}

static void select_row(struct code *code, const struct plan *plan,
		       const struct selector *selector)
{
	unsigned int left = plan->regs[ROLE_CELL], seen = plan->regs[ROLE_SUM];
	unsigned int row = plan->regs[ROLE_VALUE], key = selector->reg;
	uint32_t offset = BCTR_SLOT_OFFSET(selector->first);

	a64_transfer(code, A64_LOAD, row, plan->regs[ROLE_BASE], KEYS_OFFSET,
		     A64_OFFSET);
	if (offset & ~0xfff)
		a64_add_imm(code, A64_ADD, row, row, offset & ~0xfff);
	if (offset & 0xfff)
		a64_add_imm(code, A64_ADD, row, row, offset & 0xfff);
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

static void write_select(struct code *code, const struct plan *plan,
			 const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL];

	if (selector->kind == BCTR_CELL_FAMILY)
		select_index(code, plan, selector);
	else if (selector->kind == BCTR_CELL_HISTOGRAM)
		a64_clz(code, cell, selector->reg);
	else
		select_row(code, plan, selector);
	a64_op_shifted(code, counts_back(selector) ? A64_OP_SUB : A64_OP_ADD,
		       cell, plan->regs[ROLE_BASE], cell, 3);
}

const struct select_ops bctr_aarch64_select = {
	.needs = needs,
	.anchor = anchor,
	.write = write_select,
};

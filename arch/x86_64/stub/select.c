// SPDX-License-Identifier: MIT
/* Picking a cell on x86-64: ROLE_CELL gets its index from the anchor. */
#include "arch/select.h"
#include "arch/x86_64/sized.h"

#include <benchctr/counter.h>

extern const struct target bctr_x86_64_target;

static unsigned int x86_select_needs(const struct plan *plan,
				     const struct selector *selector)
{
	if (selector->kind == BCTR_CELL_TYPE_PROFILE ||
	    bucket_bits(selector->kind))
		return BIT(ROLE_VALUE);
	return 0;
}

/* bsr gives one less than a histogram's bucket. */
static bctr_id x86_select_anchor(const struct selector *selector)
{
	return selector->first + (selector->kind == BCTR_CELL_HISTOGRAM);
}

/* Where the value of `reg` is after x86_swap_with_rax(swapped). */
static unsigned int after_swap(unsigned int reg, unsigned int swapped)
{
	return reg == X86_RAX ? swapped : reg;
}

static void x86_select_index(struct code *code, unsigned int cell,
			     const struct selector *selector)
{
	x86_mov_u32(code, cell, selector->n);
	x86_alu(code, 8, X86_CMP, selector->reg, cell);
	x86_cmov(code, X86_B, cell, selector->reg);
}

/* The bucket of 0 bits, with no shift and so with one register. */
static void select_power(struct code *code, unsigned int cell,
			 const struct selector *selector)
{
	size_t not_zero;

	x86_bsr(code, cell, selector->reg);
	not_zero = x86_skip(code, X86_NE);
	x86_alu_imm8(code, X86_OR, cell, -1);
	x86_land(code, not_zero);
}

/* As bctr_bucket_id_(). Only cl can count a shift, so rcx is lent for that. */
static void x86_select_bucket(struct code *code, const struct plan *plan,
			      const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL],
		     other = plan->regs[ROLE_VALUE];
	unsigned int shift = cell == X86_RCX ? cell : other;
	unsigned int top = cell == X86_RCX ? other : cell;
	unsigned int bits = bucket_bits(selector->kind);

	x86_mov(code, top, selector->reg);
	x86_mov(code, shift, selector->reg);
	x86_alu_imm(code, 8, X86_OR, shift, 1 << bits);
	x86_bsr(code, shift, shift);
	x86_alu_imm(code, 4, X86_SUB, shift, bits);
	x86_swap(code, shift, X86_RCX);
	x86_shift_cl(code, 8, X86_SHR, top);
	x86_swap(code, shift, X86_RCX);
	x86_shift(code, 4, X86_SHL, shift, bits);
	x86_alu(code, 4, X86_ADD, cell, other);
}

/* The index is given up, to stand in for rax, where cmpxchg wants its 0. */
static void claim_row(struct code *code, const struct plan *plan,
		      struct x86_mem row, unsigned int key)
{
	unsigned int cell = plan->regs[ROLE_CELL];

	x86_lea(code, row.base, row);
	x86_alu(code, 4, X86_XOR, cell, cell);
	x86_swap_with_rax(code, cell);
	x86_locked_cmpxchg(code, x86_at(after_swap(row.base, cell), 0),
			   after_swap(key, cell));
	x86_swap_with_rax(code, cell);
}

/*
 * A row is tested for 0 before it is compared: only then is its key final.
 * Whoever wins a claim, the search starts again, at most once for each row.
 */
static void x86_select_row(struct code *code, const struct plan *plan,
			   const struct selector *selector)
{
	unsigned int cell = plan->regs[ROLE_CELL], key = selector->reg;
	const struct x86_mem row = { .base = plan->regs[ROLE_VALUE],
				     .index = cell,
				     .scale = 3,
				     .disp = BCTR_SLOT_OFFSET(
					     selector->first) };
	size_t start = code->length, next, is_zero, is_full, is_empty, found;

	x86_load(code, row.base, x86_at(plan->regs[ROLE_BASE], KEYS_OFFSET));
	x86_alu(code, 4, X86_XOR, cell, cell);
	x86_test(code, 8, key, key);
	is_zero = x86_skip(code, X86_E);

	next = code->length;
	x86_alu_imm(code, 4, X86_ADD, cell, 1);
	x86_alu_imm(code, 4, X86_CMP, cell, selector->n);
	is_full = x86_skip(code, X86_E);
	x86_alu_mem_imm(code, X86_CMP, row, 0, false);
	is_empty = x86_skip(code, X86_E);
	x86_alu_mem(code, X86_CMP, row, key);
	x86_jump(code, X86_NE, true, next);
	found = x86_skip(code, X86_ALWAYS);

	x86_land(code, is_empty);
	claim_row(code, plan, row, key);
	x86_jump(code, X86_ALWAYS, true, start);

	x86_land(code, is_zero);
	x86_land(code, is_full);
	x86_land(code, found);
}

static void x86_write_select(struct code *code, const struct plan *plan,
			     const struct selector *selector)
{
	if (selector->kind == BCTR_CELL_FAMILY)
		x86_select_index(code, plan->regs[ROLE_CELL], selector);
	else if (selector->kind == BCTR_CELL_HISTOGRAM)
		select_power(code, plan->regs[ROLE_CELL], selector);
	else if (selector->kind == BCTR_CELL_DISTRIBUTION)
		x86_select_bucket(code, plan, selector);
	else
		x86_select_row(code, plan, selector);
}

static void x86_add_product(struct code *code, const struct plan *plan,
			    const struct bctr_incr *amount, unsigned int reg)
{
	unsigned int product = plan->regs[ROLE_CELL];

	if (amount->from_reg && amount->reg == X86_RSP)
		x86_lea(code, product, x86_at(X86_RSP, plan->sp_drop));
	else if (amount->from_reg)
		x86_mov(code, product, amount->reg);
	else if (has_patchable_value(amount))
		x86_movabs(code, product, amount->value);
	else
		x86_mov_imm(code, product, amount->value);
	x86_imul(code, 8, product, reg);
	add_before_select(code, &bctr_x86_64_target, *plan, amount->id,
			  product);
}

const struct select_ops bctr_x86_64_select = {
	.needs = x86_select_needs,
	.anchor = x86_select_anchor,
	.write = x86_write_select,
	.add_product = x86_add_product,
};

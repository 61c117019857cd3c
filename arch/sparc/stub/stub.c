// SPDX-License-Identifier: MIT
/*
 * SPARC V9 stubs: ldx, add, stx. None of them sets the condition codes.
 *
 * A stub that has to save registers keeps its register window, as `save` could
 * trap to spill one. It moves %sp, and the kernel may spill there at any time:
 *
 *	| caller's window save area |  <- the caller's %sp + 2047
 *	| saved[n - 1]              |  with a word of padding, if n is odd
 *	| saved[0]                  |
 *	| window save area, 128     |  <- %sp + 2047
 */
#include "arch/sparc/encode_branch.h"
#include "arch/sparc/stub/host.h"
#include "arch/target.h"

#include <benchctr/counter.h>

#define FRAME_START (SPARC_STACK_BIAS + SPARC_WINDOW_AREA)
#define MAX_IMM 4095

static bool sparc_needs_value_reg(const struct plan *plan,
				  const struct bctr_incr *incr)
{
	if (incr->from_reg)
		return saved_index(plan, incr->reg) >= 0;
	/* Two adds are no longer than a sethi and an add. */
	return has_patchable_value(incr) || incr->value < -2 * (MAX_IMM + 1) ||
	       incr->value > 2 * MAX_IMM;
}

static bool sparc_is_far(const struct bctr_incr *incr)
{
	return incr->flags & BCTR_INCR_PATCH_ID ||
	       !sparc_fits_imm(BCTR_SLOT_OFFSET(incr->id));
}

static unsigned int sparc_stub_needs(const struct plan *plan,
				     const struct bctr_incr *incr)
{
	return BIT(ROLE_SUM) |
	       (sparc_needs_value_reg(plan, incr) ? BIT(ROLE_VALUE) : 0) |
	       (plan->is_atomic ? BIT(retry_role(plan)) : 0) |
	       (sparc_is_far(incr) ? BIT(address_role(plan)) : 0);
}

static bool base_needs_sum(const struct bctr_site *site, unsigned int reg)
{
	return site->base == BCTR_BASE_FIELD && site->base_reg == reg &&
	       !sparc_fits_imm(site->base_offset);
}

static bool sparc_place_saves(struct plan *plan)
{
	if (plan->on_stack) {
		plan->save_reg = SPARC_SP;
		plan->save_offset = FRAME_START;
		plan->sp_drop =
			SPARC_WINDOW_AREA + (plan->n_saved + 1) / 2 * 16;
	}
	return sparc_fits_imm(plan->save_offset) &&
	       sparc_fits_imm(plan->save_offset + 8 * (plan->n_saved - 1));
}

static void transfer_saved(struct code *code, const struct plan *plan,
			   enum sparc_op op, int index, unsigned int reg)
{
	sparc_op_imm(code, op, plan->save_reg, plan->save_offset + 8 * index,
		     reg);
}

static void sparc_stub_save(struct code *code, const struct plan *plan)
{
	if (plan->sp_drop)
		sparc_op_imm(code, SPARC_SUB, SPARC_SP, plan->sp_drop,
			     SPARC_SP);
	for (int i = 0; i < plan->n_saved; i++)
		transfer_saved(code, plan, SPARC_STX, i, plan->saved[i]);
}

static void sparc_stub_restore(struct code *code, const struct plan *plan)
{
	for (int i = 0; i < plan->n_saved; i++)
		transfer_saved(code, plan, SPARC_LDX, i, plan->saved[i]);
	if (plan->sp_drop)
		sparc_op_imm(code, SPARC_ADD, SPARC_SP, plan->sp_drop,
			     SPARC_SP);
}

static void sparc_load_base(struct code *code, const struct plan *plan,
			    const struct bctr_site *site)
{
	unsigned int base = plan->regs[ROLE_BASE];
	unsigned int from = site->base == BCTR_BASE_TLS ? SPARC_G7 :
							  site->base_reg;
	unsigned int index = from == base ? plan->regs[ROLE_SUM] : base;
	int32_t offset =
		site->base_offset + (from == SPARC_SP ? (int)plan->sp_drop : 0);

	if (site->base == BCTR_BASE_REG) {
		if (base != from)
			sparc_op(code, SPARC_OR, SPARC_G0, from, base);
	} else if (sparc_fits_imm(offset)) {
		sparc_op_imm(code, SPARC_LDX, from, offset, base);
	} else {
		sparc_set33(code, offset, index, false);
		sparc_op(code, SPARC_LDX, from, index, base);
	}
}

/* This and the next use the register of the sum, before that is loaded. */
static void sparc_stub_load_value(struct code *code, const struct plan *plan,
				  const struct bctr_incr *incr)
{
	unsigned int value = plan->regs[ROLE_VALUE];
	bool any_value = incr->flags & BCTR_INCR_PATCH_VALUE64;

	if (incr->from_reg)
		transfer_saved(code, plan, SPARC_LDX,
			       saved_index(plan, incr->reg), value);
	else if (has_patchable_value(incr) && !any_value)
		sparc_set33(code, incr->value, value, true);
	else
		sparc_set(code, incr->value, value, plan->regs[ROLE_SUM],
			  any_value);
}

/* Brings the address register near the slot, and returns what is left. */
static int32_t approach_slot(struct code *code, const struct plan *plan,
			     const struct bctr_incr *incr)
{
	unsigned int base = slot_origin(plan), sum = plan->regs[ROLE_SUM];
	unsigned int address = plan->regs[address_role(plan)];
	int32_t offset = BCTR_SLOT_OFFSET(incr->id);

	if (offset <= 2 * MAX_IMM && !(incr->flags & BCTR_INCR_PATCH_ID)) {
		sparc_op_imm(code, SPARC_ADD, base, MAX_IMM, address);
		return offset - MAX_IMM;
	}
	sparc_sethi(code, offset, sum);
	sparc_op(code, SPARC_ADD, base, sum, address);
	return offset & 0x3ff;
}

static void add_constant(struct code *code, unsigned int sum, int32_t value)
{
	if (value == MAX_IMM + 1) {
		sparc_op_imm(code, SPARC_SUB, sum, -value, sum);
		return;
	}
	if (!sparc_fits_imm(value)) {
		sparc_op_imm(code, SPARC_ADD, sum, value / 2, sum);
		value -= value / 2;
	}
	if (value)
		sparc_op_imm(code, SPARC_ADD, sum, value, sum);
}

static void sparc_add_to_sum(struct code *code, const struct plan *plan,
			     const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM];

	if (sparc_needs_value_reg(plan, incr)) {
		sparc_op(code, SPARC_ADD, sum, plan->regs[ROLE_VALUE], sum);
	} else if (incr->from_reg) {
		sparc_op(code, SPARC_ADD, sum, incr->reg, sum);
		add_constant(code, sum,
			     incr->reg == SPARC_SP ? plan->sp_drop : 0);
	} else {
		add_constant(code, sum, incr->value);
	}
}

static void sparc_move_origin(struct code *code, const struct plan *plan,
			      const struct bctr_incr *incr, enum sparc_op op)
{
	unsigned int at = slot_origin(plan), sum = plan->regs[ROLE_SUM];
	int32_t offset = BCTR_SLOT_OFFSET(incr->id);

	if (sparc_is_far(incr)) {
		sparc_sethi(code, offset, sum);
		sparc_op(code, op, at, sum, at);
		offset &= 0x3ff;
	}
	sparc_op_imm(code, op, at, offset, at);
}

/* casx takes no offset, so the origin goes there and back. */
static void sparc_add_atomically(struct code *code, const struct plan *plan,
				 const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM],
		     old = plan->regs[retry_role(plan)];
	int32_t again;

	sparc_move_origin(code, plan, incr, SPARC_ADD);
	again = code->length;
	sparc_op_imm(code, SPARC_LDX, slot_origin(plan), 0, old);
	sparc_op(code, SPARC_OR, SPARC_G0, old, sum);
	sparc_add_to_sum(code, plan, incr);
	sparc_cas(code, true, slot_origin(plan), old, sum);
	sparc_op(code, SPARC_SUB, sum, old, sum);
	sparc_branch_on_reg(code, SPARC_RNZ, sum, false, again - code->length);
	sparc_nop(code);
	if (!plan->base_is_spare)
		sparc_move_origin(code, plan, incr, SPARC_SUB);
}

static void sparc_skip_if_attached(struct code *code, const struct plan *plan,
				   int64_t to, bool near)
{
	unsigned int bit = plan->regs[ROLE_SUM];

	sparc_op_imm(code, SPARC_AND, plan->regs[ROLE_BASE], BCTR_FALLBACK_BIT_,
		     bit);
	if (near)
		sparc_branch_on_reg(code, SPARC_RZ, bit, true,
				    to - code->length);
	else
		sparc_branch_on_reg(code, SPARC_RNZ, bit, false, 12);
	sparc_nop(code);
	if (!near)
		sparc_jump(code, to - code->length);
}

static void sparc_stub_add(struct code *code, const struct plan *plan,
			   const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM], at = slot_origin(plan);
	int32_t offset = BCTR_SLOT_OFFSET(incr->id);

	if (sparc_needs_value_reg(plan, incr))
		sparc_stub_load_value(code, plan, incr);
	if (plan->is_atomic) {
		sparc_add_atomically(code, plan, incr);
		return;
	}
	if (sparc_is_far(incr)) {
		offset = approach_slot(code, plan, incr);
		at = plan->regs[address_role(plan)];
	}
	sparc_op_imm(code, SPARC_LDX, at, offset, sum);
	sparc_add_to_sum(code, plan, incr);
	sparc_op_imm(code, SPARC_STX, at, offset, sum);
}

static const char *const sparc_reg_names[] = {
	"%g0", "%g1", "%g2", "%g3", "%g4", "%g5", "%g6", "%g7",
	"%o0", "%o1", "%o2", "%o3", "%o4", "%o5", "%sp", "%o7",
	"%l0", "%l1", "%l2", "%l3", "%l4", "%l5", "%l6", "%l7",
	"%i0", "%i1", "%i2", "%i3", "%i4", "%i5", "%fp", "%i7",
};

static const uint8_t sparc_scratch_order[] = {
	1,  2,	3,  4,	5,  8,	9,  10, 11, 12, 13, 15, 16, 17,
	18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 31,
};

extern const struct poll_ops bctr_sparc_poll;
extern const struct select_ops bctr_sparc_select;

const struct target bctr_sparc_target = {
	.arch = BCTR_ARCH_SPARC64,
	.name = "SPARC V9",
	.reg_names = sparc_reg_names,
	.n_regs = 32,
	.sp = SPARC_SP,
	.zero_regs = BIT(SPARC_G0),
	.reserved_regs = BIT(SPARC_G0) | BIT(SPARC_G6) | BIT(SPARC_G7) |
			 BIT(SPARC_SP) | BIT(SPARC_FP),
	/* The ABI leaves %g2 and %g3 to the application. */
	.unborrowed_regs = BIT(SPARC_G2) | BIT(SPARC_G3) | BIT(SPARC_O7) |
			   BIT(SPARC_I7),
	.scratch_order = sparc_scratch_order,
	.n_scratch = sizeof(sparc_scratch_order),
	.max_offset = INT32_MAX - 4096,
	.lowest_sp_offset = FRAME_START,
	.biased_regs = BIT(SPARC_SP) | BIT(SPARC_FP),
	.stack_bias = SPARC_STACK_BIAS,
#ifdef __sparc__
	.thread_pointer = thread_pointer,
	.flush_icache = flush_icache,
#endif
	.needs = sparc_stub_needs,
	.base_needs_sum = base_needs_sum,
	.place_saves = sparc_place_saves,
	.save = sparc_stub_save,
	.load_base = sparc_load_base,
	.skip_if_attached = sparc_skip_if_attached,
	.add = sparc_stub_add,
	.restore = sparc_stub_restore,
	.poll = &bctr_sparc_poll,
	.select = &bctr_sparc_select,
};

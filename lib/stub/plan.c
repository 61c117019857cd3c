// SPDX-License-Identifier: MIT
/*
 * Choosing scratch registers: free ones first, then ones that must be saved,
 * and last those that hold an increment, which is then read back from where
 * it was saved. That can itself take a register, so the choice is repeated
 * until the needs stop growing.
 */
#include "lib/base/error.h"
#include "lib/stub/check.h"

static unsigned int roles_for_base(const struct stub *stub,
				   const struct plan *plan)
{
	const struct target *target = stub->target;

	if (stub->site.base == BCTR_BASE_REG && !stub->only_base)
		return 0;
	if (target->base_needs_sum && plan->roles & BIT(ROLE_BASE) &&
	    target->base_needs_sum(&stub->site, plan->regs[ROLE_BASE]))
		return BIT(ROLE_BASE) | BIT(ROLE_SUM);
	return BIT(ROLE_BASE);
}

static unsigned int roles_needed(const struct stub *stub,
				 const struct plan *plan)
{
	const struct poll_ops *poll = stub->target->poll;
	unsigned int roles = 0, base = roles_for_base(stub, plan);

	if (stub->only_base)
		return base;
	if (stub->poll && stub->poll->part == BCTR_POLL_SLOW)
		return 0;
	if (stub->poll)
		return base | (!poll->loads_word || poll->loads_word(plan) ?
				       BIT(word_role(plan)) :
				       0);
	for (size_t i = 0; i < stub->n; i++)
		if (takes_code(&stub->incr[i]))
			roles |= base |
				 stub->target->needs(plan, &stub->incr[i]);
	if (has_cell(plan))
		roles |= stub->target->select->needs(plan, stub->selector);
	return roles;
}

/*
 * A saved register makes a round trip through memory, and the next stub to save
 * it waits for that. So stubs of neighbouring counters start at different ones.
 */
static unsigned int nth_to_borrow(const struct stub *stub, unsigned int n)
{
	unsigned int cheap = stub->target->n_rotated;

	if (n < cheap && stub->first_id)
		n = (n + 2 * (stub->first_id - 1)) % cheap;
	return stub->target->scratch_order[n];
}

/* Some register always remains: there are far more of them than roles. */
static unsigned int pick(const struct stub *stub, uint32_t taken,
			 uint32_t free_regs)
{
	const struct target *target = stub->target;

	for (unsigned int i = 0; i < target->n_scratch; i++)
		if (free_regs & ~taken & BIT(target->scratch_order[i]))
			return target->scratch_order[i];
	taken |= target->unborrowed_regs;
	for (uint32_t avoid = taken | stub->source_regs;; avoid = taken)
		for (unsigned int i = 0; i < target->n_scratch; i++)
			if (!(avoid & BIT(nth_to_borrow(stub, i))))
				return nth_to_borrow(stub, i);
}

static void assign(const struct stub *stub, struct plan *plan)
{
	const struct bctr_site *site = &stub->site;
	uint32_t free_regs = site->free_regs & ~stub->source_regs;
	unsigned int roles = plan->roles;
	uint32_t taken = 0;

	if (stub->only_base || site->base == BCTR_BASE_REG) {
		plan->regs[ROLE_BASE] = stub->only_base ? stub->base_dst :
							  site->base_reg;
		taken |= BIT(plan->regs[ROLE_BASE]);
		roles &= ~BIT(ROLE_BASE);
	}
	if (!plan->on_stack)
		taken |= BIT(site->save_reg);
	plan->n_saved = 0;
	for (enum role role = 0; role < N_ROLES; role++) {
		if (!(roles & BIT(role)))
			continue;
		plan->regs[role] = pick(stub, taken, free_regs);
		taken |= BIT(plan->regs[role]);
		if (!(free_regs & BIT(plan->regs[role])))
			plan->saved[plan->n_saved++] = plan->regs[role];
	}
}

/* Returns false if the site does not allow it. */
static bool try_plan(const struct stub *stub, struct plan *plan, bool on_stack,
		     bool is_atomic)
{
	const struct bctr_site *site = &stub->site;
	unsigned int roles;

	*plan = (struct plan){ .site_flags = site->flags,
			       .base_is_spare = site->base != BCTR_BASE_REG &&
						stub->n_coded <= 1,
			       .is_atomic = is_atomic,
			       .on_stack = on_stack,
			       .save_reg = site->save_reg,
			       .save_offset = site->save_offset };
	/* First, as it can serve as ROLE_ADDRESS too. */
	if (stub->selector && stub->n_coded)
		plan->roles = BIT(ROLE_CELL);
	roles = roles_needed(stub, plan);
	do {
		plan->roles |= roles;
		assign(stub, plan);
		if (plan->n_saved && !stub->target->place_saves(plan))
			return false;
		roles = roles_needed(stub, plan);
	} while (roles & ~plan->roles);

	/* Loading the base would lose the way back to the save slots. */
	if (!on_stack && plan->n_saved && stub->only_base &&
	    stub->base_dst == site->save_reg)
		return false;
	if (on_stack)
		return !plan->n_saved || !(site->flags & BCTR_SITE_KEEP_SP);
	return plan->n_saved <= site->save_slots;
}

static bool has_patchable(const struct stub *stub)
{
	for (size_t i = 0; i < stub->n; i++)
		if (stub->incr[i].flags)
			return true;
	return false;
}

/* Returns more for a longer stub, and 0 if the site does not allow it. */
static size_t try_plans(struct stub *stub, struct plan *plan, bool on_stack)
{
	struct plan *slow = &stub->slow_plan;
	struct code code = { 0 };

	if (!try_plan(stub, plan, on_stack, has_slow_arm(stub)))
		return 0;
	*slow = *plan;
	/* The fast arm may save less, but a patch has room for one plan. */
	if (!slow->is_atomic || has_patchable(stub) ||
	    !try_plan(stub, plan, on_stack, false) ||
	    plan->n_saved >= slow->n_saved)
		*plan = *slow;
	plan->is_atomic = false;
	bctr_write_stub(&code, stub, plan, NULL);
	return code.length + 1;
}

int bctr_plan(struct stub *stub, struct plan *plan)
{
	size_t in_slots = stub->site.save_slots ? try_plans(stub, plan, false) :
						  0;
	size_t on_stack = try_plans(stub, plan, true);

	if (in_slots && (!on_stack || in_slots <= on_stack))
		try_plans(stub, plan, false);
	if (in_slots || on_stack)
		return 0;
	return bctr_fail(
		EINVAL,
		"with BCTR_SITE_KEEP_SP the stub needs %u more free registers, or that many save slots within one instruction's reach; save_slots is %u%s",
		plan->n_saved, stub->site.save_slots,
		has_slow_arm(stub) ? "; BCTR_SITE_ATTACHED may need fewer" :
				     "");
}

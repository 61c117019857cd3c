// SPDX-License-Identifier: MIT
/*
 * Choosing scratch registers: free ones first, then ones that must be saved,
 * and last those that hold an increment, which is then read back from where
 * it was saved. That can itself take a register, so the choice is repeated
 * until the needs stop growing.
 */
#include "lib/base/error.h"
#include "lib/stub/check.h"

static unsigned int roles_for_base(const struct request *request,
				   const struct plan *plan)
{
	const struct target *target = request->target;

	if (request->site.base == BCTR_BASE_REG && !request->only_base)
		return 0;
	if (target->base_needs_sum && plan->roles & BIT(ROLE_BASE) &&
	    target->base_needs_sum(&request->site, plan->regs[ROLE_BASE]))
		return BIT(ROLE_BASE) | BIT(ROLE_SUM);
	return BIT(ROLE_BASE);
}

static unsigned int roles_needed(const struct request *request,
				 const struct plan *plan)
{
	const struct poll_ops *poll = request->target->poll;
	unsigned int roles = 0, base = roles_for_base(request, plan);

	if (request->only_base)
		return base;
	if (request->poll && request->poll->part == BCTR_POLL_SLOW)
		return 0;
	if (request->poll)
		return base | (!poll->loads_word || poll->loads_word(plan) ?
				       BIT(word_role(plan)) :
				       0);
	for (size_t i = 0; i < request->n; i++)
		if (takes_code(&request->incr[i]))
			roles |= base | request->target->needs(
						plan, &request->incr[i]);
	if (has_cell(plan))
		roles |=
			request->target->select->needs(plan, request->selector);
	return roles;
}

/*
 * A saved register makes a round trip through memory, and the next stub to save
 * it waits for that. So stubs of neighbouring counters start at different ones.
 */
static unsigned int nth_to_borrow(const struct request *request, unsigned int n)
{
	unsigned int cheap = request->target->n_rotated;

	if (n < cheap && request->first_id)
		n = (n + 2 * (request->first_id - 1)) % cheap;
	return request->target->scratch_order[n];
}

/* Some register always remains: there are far more of them than roles. */
static unsigned int pick(const struct request *request, uint32_t taken,
			 uint32_t free_regs)
{
	const struct target *target = request->target;

	for (unsigned int i = 0; i < target->n_scratch; i++)
		if (free_regs & ~taken & BIT(target->scratch_order[i]))
			return target->scratch_order[i];
	taken |= target->unborrowed_regs;
	for (uint32_t avoid = taken | request->source_regs;; avoid = taken)
		for (unsigned int i = 0; i < target->n_scratch; i++)
			if (!(avoid & BIT(nth_to_borrow(request, i))))
				return nth_to_borrow(request, i);
}

static void assign(const struct request *request, struct plan *plan)
{
	const struct bctr_site *site = &request->site;
	uint32_t free_regs = site->free_regs & ~request->source_regs;
	unsigned int roles = plan->roles;
	uint32_t taken = 0;

	if (request->only_base || site->base == BCTR_BASE_REG) {
		plan->regs[ROLE_BASE] = request->only_base ? request->base_dst :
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
		plan->regs[role] = pick(request, taken, free_regs);
		taken |= BIT(plan->regs[role]);
		if (!(free_regs & BIT(plan->regs[role])))
			plan->saved[plan->n_saved++] = plan->regs[role];
	}
}

/* Returns false if the site does not allow it. */
static bool try_plan(const struct request *request, struct plan *plan,
		     bool on_stack)
{
	const struct bctr_site *site = &request->site;
	unsigned int roles;

	*plan = (struct plan){ .site_flags = site->flags,
			       .base_is_spare = site->base != BCTR_BASE_REG &&
						request->n_coded <= 1,
			       .on_stack = on_stack,
			       .save_reg = site->save_reg,
			       .save_offset = site->save_offset };
	/* First, as it can serve as ROLE_ADDRESS too. */
	if (request->selector && request->n_coded)
		plan->roles = BIT(ROLE_CELL);
	roles = roles_needed(request, plan);
	do {
		plan->roles |= roles;
		assign(request, plan);
		if (plan->n_saved && !request->target->place_saves(plan))
			return false;
		roles = roles_needed(request, plan);
	} while (roles & ~plan->roles);

	/* Loading the base would lose the way back to the save slots. */
	if (!on_stack && plan->n_saved && request->only_base &&
	    request->base_dst == site->save_reg)
		return false;
	if (on_stack)
		return !plan->n_saved || !(site->flags & BCTR_SITE_KEEP_SP);
	return plan->n_saved <= site->save_slots;
}

static size_t length_of(const struct request *request, const struct plan *plan)
{
	struct code code = { 0 };

	bctr_write_stub(&code, request, plan, NULL);
	return code.length;
}

int bctr_plan(const struct request *request, struct plan *plan)
{
	bool stack_works = try_plan(request, plan, true);
	struct plan in_slots;

	if (request->site.save_slots && try_plan(request, &in_slots, false) &&
	    (!stack_works ||
	     length_of(request, &in_slots) <= length_of(request, plan))) {
		*plan = in_slots;
		return 0;
	}
	if (stack_works)
		return 0;
	return bctr_fail(
		EINVAL,
		"with BCTR_SITE_KEEP_SP the stub needs %u more free registers, or that many save slots within one instruction's reach; save_slots is %u",
		plan->n_saved, request->site.save_slots);
}

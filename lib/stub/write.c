// SPDX-License-Identifier: MIT
/*
 * The order of a stub's parts. One that finds the base in TLS has a slow arm
 * for a thread without a block, unless its site says that there is none:
 *
 *		enter: save registers, load the base, hold the flags
 *		if the base is the thread's own, go to fast
 *		call the trampoline, which attaches if it can
 *		load the base again, and from its header the atomic base
 *		add atomically; go to leave
 *	fast:	add
 *	leave:	release the flags, restore registers
 *
 * Where atomic adds need one more register saved, the slow arm has a plan of
 * its own. It then leaves the other plan, and enters and leaves that one. No
 * length depends on a distance but through `near`, so earlier passes find the
 * labels.
 */
#include "lib/stub/check.h"

#define NEAR_BYTES 127

struct labels {
	int64_t slow, fast, joined;
};

static bool holds_flags(const struct stub *stub)
{
	return stub->target->hold_flags && stub->n_coded &&
	       !(stub->site.flags & BCTR_SITE_FLAGS_DEAD);
}

/* Where the value of `reg` is between enter() and leave(). */
static uint8_t held_in(const struct stub *stub, const struct plan *plan,
		       uint8_t reg)
{
	uint8_t ours = plan->regs[ROLE_SUM], theirs = stub->target->flags_reg;

	if (!holds_flags(stub) || (reg != ours && reg != theirs))
		return reg;
	return reg == ours ? theirs : ours;
}

/* Returns the plan for the code up to leave(). */
static struct plan enter(struct code *code, const struct stub *stub,
			 const struct plan *plan)
{
	struct plan held = *plan;

	if (plan->n_saved)
		stub->target->save(code, plan);
	if (plan->roles & BIT(ROLE_BASE))
		stub->target->load_base(code, plan, &stub->site);
	if (holds_flags(stub))
		stub->target->hold_flags(code, plan);
	for (enum role role = 0; role < N_ROLES; role++) {
		if (role != ROLE_SUM)
			held.regs[role] = held_in(stub, plan, plan->regs[role]);
		held.saved[role] = held_in(stub, plan, plan->saved[role]);
	}
	held.save_reg = held_in(stub, plan, plan->save_reg);
	return held;
}

static void leave(struct code *code, const struct stub *stub,
		  const struct plan *plan)
{
	if (holds_flags(stub))
		stub->target->release_flags(code, plan);
	if (plan->n_saved)
		stub->target->restore(code, plan);
}

/* A patch spans its increment in the slow arm and that in the fast one. */
static void write_adds(struct code *code, const struct stub *stub,
		       const struct plan *plan, struct bctr_patch *patches)
{
	struct selector held, *selector = NULL;

	if (has_cell(plan)) {
		held = *stub->selector;
		held.reg = held_in(stub, plan, held.reg);
		selector = &held;
	}
	for (size_t i = 0; i < stub->n; i++) {
		struct bctr_incr incr = stub->incr[i];

		incr.id = is_counter(incr.id) ? incr.id : 0;
		incr.reg = held_in(stub, plan, incr.reg);
		if (patches && (plan->is_atomic || !has_slow_arm(stub)))
			patches[i].offset = code->length;
		if (takes_code(&incr))
			bctr_write_incr(code, stub->target, plan, selector,
					&incr);
		if (!patches || plan->is_atomic)
			continue;
		patches[i].length = takes_code(&incr) ?
					    code->length - patches[i].offset :
					    0;
		bctr_record_patch(&patches[i], stub, plan, selector, &incr);
	}
}

static void attach_as_polls_do(struct code *code, const struct stub *stub)
{
	stub->target->poll->call(code, stub->target, &stub->site);
	stub->target->poll->leave(code);
}

static void write_slow_arm(struct code *code, const struct stub *stub,
			   const struct plan *plan, struct bctr_patch *patches)
{
	const struct target *target = stub->target;
	const struct bctr_site atomic_base = {
		.base = BCTR_BASE_FIELD,
		.base_reg = plan->regs[ROLE_BASE],
		.base_offset = ATOMIC_BASE_OFFSET
	};

	if (!(stub->site.flags & BCTR_SITE_KEEP_SP)) {
		if (target->attach)
			target->attach(code, plan);
		else
			attach_as_polls_do(code, stub);
		target->load_base(code, plan, &stub->site);
	}
	target->load_base(code, plan, &atomic_base);
	write_adds(code, stub, plan, patches);
}

static void write_both_arms(struct code *code, const struct stub *stub,
			    const struct plan *plan, struct bctr_patch *patches,
			    struct labels *labels, bool near)
{
	const struct plan *slow = &stub->slow_plan;
	bool is_apart = slow->n_saved != plan->n_saved;
	const struct plan held = enter(code, stub, plan);
	struct plan held_slow = held;

	stub->target->skip_if_attached(code, &held, labels->fast, near);
	labels->slow = code->length;
	held_slow.is_atomic = true;
	if (is_apart) {
		leave(code, stub, plan);
		held_slow = enter(code, stub, slow);
	}
	write_slow_arm(code, stub, &held_slow, patches);
	if (is_apart)
		leave(code, stub, slow);
	stub->target->poll->jump(code, labels->joined, near);
	labels->fast = code->length;
	write_adds(code, stub, &held, patches);
	labels->joined = code->length;
	leave(code, stub, plan);
	if (is_apart)
		labels->joined = code->length;
}

/* The header's own base is the answer, unless it is 0. No flag changes. */
static void write_attaching_load(struct code *code, const struct stub *stub,
				 const struct plan *given,
				 struct labels *labels)
{
	const struct poll_ops *ops = stub->target->poll;
	struct plan plan = *given;

	plan.site_flags &= ~BCTR_SITE_FLAGS_DEAD;
	stub->target->load_base(code, &plan, &stub->site);
	if (ops->undo) {
		ops->test(code, &plan, OWN_BASE_OFFSET, false, labels->slow,
			  true);
		ops->undo(code, &plan);
		ops->jump(code, labels->joined, true);
		labels->slow = code->length;
		ops->undo(code, &plan);
	} else {
		ops->test(code, &plan, OWN_BASE_OFFSET, true, labels->joined,
			  true);
	}
	attach_as_polls_do(code, stub);
	stub->target->load_base(code, &plan, &stub->site);
	labels->joined = code->length;
}

void bctr_write_stub(struct code *code, const struct stub *stub,
		     const struct plan *plan, struct bctr_patch *patches)
{
	struct labels labels = { 0 };

	if (stub->poll) {
		bctr_write_poll(code, stub, plan);
	} else if (has_slow_arm(stub)) {
		bool near;

		write_both_arms(&(struct code){ 0 }, stub, plan, NULL, &labels,
				true);
		near = labels.fast - labels.slow <= NEAR_BYTES &&
		       labels.joined - labels.fast <= NEAR_BYTES;
		if (!near)
			write_both_arms(&(struct code){ 0 }, stub, plan, NULL,
					&labels, false);
		write_both_arms(code, stub, plan, patches, &labels, near);
	} else if (stub->only_base && may_lack_block(stub)) {
		write_attaching_load(&(struct code){ 0 }, stub, plan, &labels);
		write_attaching_load(code, stub, plan, &labels);
	} else {
		const struct plan held = enter(code, stub, plan);

		write_adds(code, stub, &held, patches);
		leave(code, stub, plan);
	}
}

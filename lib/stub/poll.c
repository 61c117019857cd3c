// SPDX-License-Identifier: MIT
/*
 * Poll stubs. The test may have saved registers, so both of its outcomes have
 * an arm that restores them:
 *
 *		save; load the base; if the word is 0, go to clear
 *		restore; [slow path, or jump]; go to done
 *	clear:	restore; [jump, if inverted]
 *	done:
 *
 * With nothing to restore, a test is just its branch. No length depends on a
 * distance, so one pass finds the labels and a second one uses them.
 */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/stub/check.h"

/* More than any poll's length. */
#define REACH_MARGIN 256

struct poll_labels {
	int64_t clear, done, not_cancelled;
};

static bool has_empty_arms(const struct stub *stub, const struct plan *plan)
{
	const struct poll_ops *ops = stub->target->poll;

	return !plan->n_saved && !(ops->needs_undo && ops->needs_undo(plan));
}

static bool is_bare_branch(const struct stub *stub, const struct plan *plan)
{
	return stub->poll->part == BCTR_POLL_TEST &&
	       !(stub->poll->flags & BCTR_POLL_FAR) &&
	       has_empty_arms(stub, plan);
}

static void begin_arm(struct code *code, const struct stub *stub,
		      const struct plan *plan)
{
	const struct poll_ops *ops = stub->target->poll;

	if (ops->needs_undo && ops->needs_undo(plan))
		ops->undo(code, plan);
	if (plan->n_saved)
		stub->target->restore(code, plan);
}

static void write_slow_path(struct code *code, const struct stub *stub,
			    struct poll_labels *labels)
{
	const struct poll_ops *ops = stub->target->poll;

	ops->call(code, stub->target, &stub->site);
	if (stub->poll->flags & BCTR_POLL_CANCELLABLE) {
		ops->skip_unless_cancelled(code, labels->not_cancelled);
		ops->leave(code);
		ops->jump(code, stub->poll->cancel_to, false);
		labels->not_cancelled = code->length;
	}
	ops->leave(code);
}

static void write_with_test(struct code *code, const struct stub *stub,
			    const struct plan *plan, struct poll_labels *labels)
{
	const struct bctr_poll_options *poll = stub->poll;
	const struct poll_ops *ops = stub->target->poll;
	bool inverted = poll->flags & BCTR_POLL_INVERTED;

	if (plan->n_saved)
		stub->target->save(code, plan);
	if (plan->roles & BIT(ROLE_BASE))
		stub->target->load_base(code, plan, &stub->site);
	if (is_bare_branch(stub, plan)) {
		ops->test(code, plan, BCTR_POLL_OFFSET, !inverted,
			  poll->branch_to, false);
		return;
	}
	ops->test(code, plan, BCTR_POLL_OFFSET, false, labels->clear, true);
	begin_arm(code, stub, plan);
	if (poll->part == BCTR_POLL_WHOLE)
		write_slow_path(code, stub, labels);
	if (poll->part == BCTR_POLL_TEST && !inverted)
		ops->jump(code, poll->branch_to, false);
	else if (inverted || !has_empty_arms(stub, plan))
		ops->jump(code, labels->done, true);
	labels->clear = code->length;
	begin_arm(code, stub, plan);
	if (inverted)
		ops->jump(code, poll->branch_to, false);
	labels->done = code->length;
}

void bctr_write_poll(struct code *code, const struct stub *stub,
		     const struct plan *plan)
{
	struct code first_pass = { 0 };
	struct code *passes[] = { &first_pass, code };
	struct poll_labels labels = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		if (stub->poll->part == BCTR_POLL_SLOW)
			write_slow_path(passes[pass], stub, &labels);
		else
			write_with_test(passes[pass], stub, plan, &labels);
	}
}

static int check_reach(const struct target *target, int32_t distance,
		       int64_t reach, const char *what)
{
	if (distance % (int)target->poll->insn_align)
		return bctr_fail(EINVAL, "%s: %d is not a multiple of %u", what,
				 distance, target->poll->insn_align);
	if (distance < reach - REACH_MARGIN && distance > REACH_MARGIN - reach)
		return 0;
	return bctr_fail(
		ERANGE, "%s: %d bytes is too far for this branch on %s%s", what,
		distance, target->name,
		reach < target->poll->jump_reach ? "; set BCTR_POLL_FAR" : "");
}

static int check_options(const struct bctr_poll_options *poll)
{
	uint32_t known = poll->part == BCTR_POLL_TEST ?
				 BCTR_POLL_INVERTED | BCTR_POLL_FAR :
				 BCTR_POLL_CANCELLABLE;

	if ((unsigned int)poll->part > BCTR_POLL_SLOW)
		return bctr_fail(EINVAL, "%d is not a part of a poll",
				 (int)poll->part);
	if (poll->flags & ~known)
		return bctr_fail(
			EINVAL, "the flags %#x are not for this part of a poll",
			poll->flags & ~known);
	if (poll->branch_to && poll->part != BCTR_POLL_TEST)
		return bctr_fail(EINVAL,
				 "branch_to is only for BCTR_POLL_TEST");
	if (poll->cancel_to && !(poll->flags & BCTR_POLL_CANCELLABLE))
		return bctr_fail(EINVAL,
				 "cancel_to needs BCTR_POLL_CANCELLABLE");
	return 0;
}

int bctr_emit_poll(void *buf, size_t cap, const struct bctr_site *site,
		   const struct bctr_poll_options *given,
		   struct bctr_stub_info *info)
{
	struct bctr_poll_options poll;
	struct stub stub = { .poll = &poll };
	const struct poll_ops *ops;
	struct plan plan;
	int err = bctr_read_sized(&poll, given, cancel_to, "poll options");

	err = err ?: check_options(&poll);
	err = err ?: bctr_check_site(&stub, site);
	/* The slow path loads the base again. */
	if (!err && stub.site.base == BCTR_BASE_FIELD)
		stub.site.free_regs &= ~BIT(stub.site.base_reg);
	err = err ?: bctr_plan(&stub, &plan);
	if (err)
		return err;
	ops = stub.target->poll;
	err = check_reach(stub.target, poll.branch_to,
			  is_bare_branch(&stub, &plan) ? ops->test_reach :
							 ops->jump_reach,
			  "branch_to");
	err = err   ?:
		      check_reach(stub.target, poll.cancel_to, ops->jump_reach,
				  "cancel_to");
	return err ?: bctr_emit_planned(buf, cap, &stub, &plan, info);
}

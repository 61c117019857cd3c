// SPDX-License-Identifier: MIT
/* AArch64 polls. The trampoline answers in x0. */
#include "arch/poll.h"
#include "arch/aarch64/encode.h"

static void a64_branch_on_reg(struct code *code, unsigned int reg, bool if_set,
			      int64_t to)
{
	int64_t words = (to - (int64_t)code->length) / 4;

	/* cbz or cbnz */
	a64_put(code, 0xb4000000 | if_set << 24 | (words & 0x7ffff) << 5 | reg);
}

static void a64_poll_jump(struct code *code, int64_t to, bool near)
{
	a64_put(code,
		0x14000000 | ((to - (int64_t)code->length) / 4 & 0x3ffffff));
}

static void a64_poll_test(struct code *code, const struct plan *plan,
			  int32_t offset, bool if_set, int64_t to, bool near)
{
	unsigned int word = plan->regs[word_role(plan)];

	a64_transfer(code, A64_LOAD, word, plan->regs[ROLE_BASE], offset,
		     A64_OFFSET);
	a64_branch_on_reg(code, word, if_set, to);
}

static void a64_poll_call(struct code *code, const struct target *target,
			  const struct bctr_site *site)
{
	const struct plan plan = { .regs[ROLE_BASE] = 0, .sp_drop = 16 };

	a64_transfer_pair(code, A64_STORE, 0, A64_LR, A64_SP, -16,
			  A64_PRE_INDEX);
	target->load_base(code, &plan, site);
	a64_transfer(code, A64_LOAD, A64_LR, 0, TRAMPOLINE_OFFSET, A64_OFFSET);
	a64_put(code, 0xd63f0000 | A64_LR << 5); /* blr x30 */
}

static void a64_skip_unless_cancelled(struct code *code, int64_t to)
{
	a64_branch_on_reg(code, 0, false, to);
}

static void a64_poll_leave(struct code *code)
{
	a64_transfer_pair(code, A64_LOAD, 0, A64_LR, A64_SP, 16,
			  A64_POST_INDEX);
}

const struct poll_ops bctr_aarch64_poll = {
	.test_reach = 1 << 20,
	.jump_reach = 1 << 27,
	.insn_align = 4,
	.test = a64_poll_test,
	.jump = a64_poll_jump,
	.call = a64_poll_call,
	.skip_unless_cancelled = a64_skip_unless_cancelled,
	.leave = a64_poll_leave,
};

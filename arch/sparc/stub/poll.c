// SPDX-License-Identifier: MIT
/*
 * SPARC V9 polls. The slow path keeps its window, so that the trampoline finds
 * the registers where the site has them. It answers in %g1.
 *
 *	| %o7                   |
 *	| %g1                   |
 *	| argument area, 48     |
 *	| window save area, 128 |  <- %sp + 2047
 */
#include "arch/poll.h"
#include "arch/sparc/encode_branch.h"

#define FRAME 192
#define SAVED_G1 (SPARC_STACK_BIAS + FRAME - 16)
#define SAVED_O7 (SPARC_STACK_BIAS + FRAME - 8)
#define OP_JMPL 0xb8

static void fill_delay_slot(struct code *code)
{
	sparc_sethi(code, 0, SPARC_G0); /* nop */
}

/* brz,pt or brnz,pn, since requests are rare. */
static void sparc_poll_branch_on_reg(struct code *code, unsigned int reg,
				     bool if_set, int64_t to)
{
	sparc_branch_on_reg(code, if_set ? SPARC_RNZ : SPARC_RZ, reg, !if_set,
			    to - (int64_t)code->length);
	fill_delay_slot(code);
}

/* ba,a, which has no delay slot. */
static void sparc_poll_jump(struct code *code, int64_t to, bool near)
{
	sparc_put(code,
		  0x30800000 | ((to - (int64_t)code->length) / 4 & 0x3fffff));
}

static void sparc_poll_test(struct code *code, const struct plan *plan,
			    int32_t offset, bool if_set, int64_t to, bool near)
{
	unsigned int word = plan->regs[word_role(plan)];

	sparc_op_imm(code, SPARC_LDX, plan->regs[ROLE_BASE], offset, word);
	sparc_poll_branch_on_reg(code, word, if_set, to);
}

static void sparc_poll_call(struct code *code, const struct target *target,
			    const struct bctr_site *site)
{
	const struct plan plan = { .regs[ROLE_BASE] = SPARC_G1,
				   .regs[ROLE_SUM] = SPARC_O7,
				   .sp_drop = FRAME };

	sparc_op_imm(code, SPARC_SUB, SPARC_SP, FRAME, SPARC_SP);
	sparc_op_imm(code, SPARC_STX, SPARC_SP, SAVED_G1, SPARC_G1);
	sparc_op_imm(code, SPARC_STX, SPARC_SP, SAVED_O7, SPARC_O7);
	target->load_base(code, &plan, site);
	sparc_op_imm(code, SPARC_LDX, SPARC_G1, TRAMPOLINE_OFFSET, SPARC_G1);
	sparc_op(code, (enum sparc_op)OP_JMPL, SPARC_G1, SPARC_G0, SPARC_O7);
	fill_delay_slot(code);
}

static void sparc_skip_unless_cancelled(struct code *code, int64_t to)
{
	sparc_poll_branch_on_reg(code, SPARC_G1, false, to);
}

static void sparc_poll_leave(struct code *code)
{
	sparc_op_imm(code, SPARC_LDX, SPARC_SP, SAVED_G1, SPARC_G1);
	sparc_op_imm(code, SPARC_LDX, SPARC_SP, SAVED_O7, SPARC_O7);
	sparc_op_imm(code, SPARC_ADD, SPARC_SP, FRAME, SPARC_SP);
}

const struct poll_ops bctr_sparc_poll = {
	.test_reach = 1 << 17,
	.jump_reach = 1 << 23,
	.insn_align = 4,
	.test = sparc_poll_test,
	.jump = sparc_poll_jump,
	.call = sparc_poll_call,
	.skip_unless_cancelled = sparc_skip_unless_cancelled,
	.leave = sparc_poll_leave,
};

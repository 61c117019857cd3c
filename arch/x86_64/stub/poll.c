// SPDX-License-Identifier: MIT
/*
 * x86-64 polls. jrcxz is the one branch that needs no flags, so a test that
 * must keep them swaps the word into rcx, and the trampoline answers in rcx.
 */
#include "arch/poll.h"
#include "arch/x86_64/encode.h"

#define RED_ZONE 128

enum {
	OP_TEST = 0x85,
	OP_XCHG = 0x87,
	OP_GROUP_5 = 0xff,
	CALL_IN_GROUP_5 = 2
};
enum {
	JE_SHORT = 0x74,
	JE_LONG = 0x84,
	JRCXZ = 0xe3,
	JMP_LONG = 0xe9,
	JMP_SHORT = 0xeb
};

static void branch(struct code *code, uint8_t prefix, uint8_t opcode,
		   int64_t to, int distance_bytes)
{
	begin_insn(code);
	if (prefix)
		put_byte(code, prefix);
	put_byte(code, opcode);
	put_le(code, to - code->length - distance_bytes, distance_bytes);
}

static void x86_poll_jump(struct code *code, int64_t to, bool near)
{
	branch(code, 0, near ? JMP_SHORT : JMP_LONG, to, near ? 1 : 4);
}

static bool keeps_flags(const struct plan *plan)
{
	return !(plan->site_flags & BCTR_SITE_FLAGS_DEAD);
}

static void swap_with_rcx(struct code *code, const struct plan *plan)
{
	unsigned int word = plan->regs[word_role(plan)];

	if (word != X86_RCX)
		x86_op_reg(code, OP_XCHG, word, X86_RCX);
}

static void x86_poll_test(struct code *code, const struct plan *plan,
			  int32_t offset, bool if_set, int64_t to, bool near)
{
	struct x86_mem word = x86_at(plan->regs[ROLE_BASE], offset);

	if (keeps_flags(plan)) {
		x86_load(code, plan->regs[word_role(plan)], word);
		swap_with_rcx(code, plan);
		branch(code, 0, JRCXZ, to, 1);
		return;
	}
	/*
	 * test [word], base: unlike a compare with 0, it fuses with the branch.
	 */
	x86_op_mem(code, OP_TEST, plan->regs[ROLE_BASE], word);
	/* The next opcode after je is jne. */
	if (near)
		branch(code, 0, JE_SHORT + if_set, to, 1);
	else
		branch(code, 0x0f, JE_LONG + if_set, to, 4);
}

static void x86_poll_call(struct code *code, const struct target *target,
			  const struct bctr_site *site)
{
	const struct plan plan = { .regs[ROLE_BASE] = X86_RCX,
				   .sp_drop = RED_ZONE + 8 };

	x86_lea(code, X86_RSP, x86_at(X86_RSP, -RED_ZONE));
	x86_push(code, X86_RCX);
	target->load_base(code, &plan, site);
	/* call [rcx + TRAMPOLINE_OFFSET] */
	begin_insn(code);
	put_byte(code, OP_GROUP_5);
	put_byte(code, x86_modrm(1, CALL_IN_GROUP_5, X86_RCX));
	put_le(code, TRAMPOLINE_OFFSET, 1);
}

static void x86_skip_unless_cancelled(struct code *code, int64_t to)
{
	branch(code, 0, JRCXZ, to, 1);
}

static void x86_poll_leave(struct code *code)
{
	x86_pop(code, X86_RCX);
	x86_lea(code, X86_RSP, x86_at(X86_RSP, RED_ZONE));
}

const struct poll_ops bctr_x86_64_poll = {
	.test_reach = INT32_MAX,
	.jump_reach = INT32_MAX,
	.insn_align = 1,
	.loads_word = keeps_flags,
	.test = x86_poll_test,
	.needs_undo = keeps_flags,
	.undo = swap_with_rcx,
	.jump = x86_poll_jump,
	.call = x86_poll_call,
	.skip_unless_cancelled = x86_skip_unless_cancelled,
	.leave = x86_poll_leave,
};

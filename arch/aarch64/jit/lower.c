// SPDX-License-Identifier: MIT
/* Frames, calls, enter_run() and the descriptor. lower.h draws the frame. */
#include "arch/aarch64/jit/lower.h"

#include <sys/auxv.h>
#include <sys/mman.h>

/* In pairs, from the lowest address. A64_ZERO pads the last. */
struct saves {
	uint8_t regs[10];
	int n;
	int bytes; /* that they take of the stack */
};

/* An abandoned run restores nothing, so these are all that a run may change. */
static const struct saves host_saves = { { A64_FP, A64_LR, 19, 20, 21, 22,
					   REG_FRAME, REG_RUN, REG_BASE,
					   A64_ZERO },
					 10,
					 80 };

static struct saves saves_of(const struct frame *frame)
{
	struct saves saves = { 0 };

	if (frame->calls) {
		saves.regs[saves.n++] = A64_FP;
		saves.regs[saves.n++] = A64_LR;
	}
	for (int reg = 6; reg < OP_FP; reg++)
		if (frame->written & 1u << reg)
			saves.regs[saves.n++] = home[reg];
	if (frame->size)
		saves.regs[saves.n++] = REG_FRAME;
	if (saves.n % 2)
		saves.regs[saves.n++] = A64_ZERO;
	saves.bytes = frame->calls || frame->size ? FRAME_ALIGN : 8 * saves.n;
	return saves;
}

static void copy_sp(struct code *code, unsigned int dst, unsigned int src)
{
	a64_add_imm(code, A64_ADD, dst, src, 0);
}

/* The first pair moves sp too. */
static void push(struct code *code, const struct saves *saves)
{
	for (int i = 0; i < saves->n; i += 2)
		a64_transfer_pair(code, A64_STORE, saves->regs[i],
				  saves->regs[i + 1], A64_SP,
				  i ? 8 * i : -saves->bytes,
				  i ? A64_OFFSET : A64_PRE_INDEX);
	if (saves->regs[0] == A64_FP)
		copy_sp(code, A64_FP, A64_SP);
}

static void pop(struct code *code, const struct saves *saves)
{
	for (int i = saves->n - 2; i >= 0; i -= 2)
		a64_transfer_pair(code, A64_LOAD, saves->regs[i],
				  saves->regs[i + 1], A64_SP,
				  i ? 8 * i : saves->bytes,
				  i ? A64_OFFSET : A64_POST_INDEX);
}

static void enter(struct code *code, const struct frame *frame)
{
	struct saves saves = saves_of(frame);

	if (frame->is_called_indirectly)
		a64_hint(code, A64_BTI_C);
	push(code, &saves);
	if (frame->size)
		copy_sp(code, REG_FRAME, A64_SP);
	if (frame->size & ~0xfffu)
		a64_add_imm(code, A64_SUB, A64_SP, A64_SP,
			    frame->size & ~0xfffu);
	if (frame->size & 0xfff)
		a64_add_imm(code, A64_SUB, A64_SP, A64_SP, frame->size & 0xfff);
}

static void return_from(struct code *code, const struct frame *frame)
{
	struct saves saves = saves_of(frame);

	if (frame->size)
		copy_sp(code, A64_SP, REG_FRAME);
	pop(code, &saves);
	a64_ret(code);
}

static void unwind(const struct frame *frame, struct position *position)
{
	const uint8_t *saved = position->sp + frame->size;

	position->pc = frame->calls ? word_at(saved + 8) : position->link;
	position->sp = saved + saves_of(frame).bytes;
}

static void store_to_run(struct code *code, unsigned int reg, int32_t offset)
{
	a64_access(code, A64_STR, 8, reg, REG_RUN, offset);
}

static void enter_run(struct code *code)
{
	a64_hint(code, A64_BTI_C);
	a64_hint(code, A64_PACIASP);
	push(code, &host_saves);
	a64_mov(code, REG_RUN, 0);
	store_to_run(code, A64_FP, RUN_OFFSET(host));
	load_from_run(code, REG_ADDRESS, RUN_OFFSET(stack_top));
	copy_sp(code, A64_SP, REG_ADDRESS);
	bctr_a64_enter_shadow(code);
	load_from_run(code, REG_BASE, RUN_OFFSET(base));
	for (int i = 0; i < 5; i++)
		load_from_run(code, home[1 + i], RUN_OFFSET(args) + 8 * i);
	load_from_run(code, REG_ADDRESS, RUN_OFFSET(entry));
	a64_blr(code, REG_ADDRESS);
}

static void leave(struct code *code)
{
	a64_hint(code, A64_BTI_C);
	store_to_run(code, A64_LR, RUN_OFFSET(left_at.pc));
	store_to_run(code, REG_VALUE, RUN_OFFSET(left_at.link));
	copy_sp(code, REG_ADDRESS, A64_SP);
	store_to_run(code, REG_ADDRESS, RUN_OFFSET(left_at.sp));
	bctr_a64_leave_shadow(code);
	load_from_run(code, REG_ADDRESS, RUN_OFFSET(host));
	copy_sp(code, A64_SP, REG_ADDRESS);
	a64_mov(code, 0, REG_RESULT);
	pop(code, &host_saves);
	a64_hint(code, A64_AUTIASP);
	a64_ret(code);
}

/* Three instructions. It is called, so that it learns from where. */
static void go_to_leave(struct code *code)
{
	a64_mov(code, REG_VALUE, A64_LR);
	load_from_run(code, REG_ADDRESS, RUN_OFFSET(leave));
	a64_blr(code, REG_ADDRESS);
}

/* The C function at REG_ADDRESS. */
static void call_c(struct code *code)
{
	a64_blr(code, REG_ADDRESS);
	a64_mov(code, REG_RESULT, 0);
}

static void call_checked(struct code *code, const struct op *op)
{
	store_to_run(code, operand_b(code, op), RUN_OFFSET(callee));
	a64_mov(code, 5, REG_RUN); /* the sixth argument */
	load_from_run(code, REG_ADDRESS, RUN_OFFSET(dispatch));
	call_c(code);
	load_from_run(code, REG_VALUE, RUN_OFFSET(status));
	a64_b_zero(code, A64_EQ, true, REG_VALUE, 4 * INSN_BYTES);
	go_to_leave(code);
}

static void call_indirect(struct code *code, const struct op *op)
{
	unsigned int callee = home[op->b];
	struct code checked = { 0 };

	call_checked(&checked, op);
	set_constant(code, REG_ADDRESS, op->imm);
	a64_op(code, A64_OP_SUB, true, REG_ADDRESS, callee, REG_ADDRESS);
	set_constant(code, REG_VALUE, op->offset);
	a64_op(code, A64_OP_SUBS, true, A64_ZERO, REG_ADDRESS, REG_VALUE);
	a64_b_cond(code, A64_HS, 8 * INSN_BYTES); /* to the checked call */
	a64_mask_imm(code, A64_OP_ANDS, true, A64_ZERO, callee, 7);
	a64_b_cond(code, A64_NE, 6 * INSN_BYTES); /* likewise */
	load_from_run(code, REG_VALUE, RUN_OFFSET(table));
	a64_op(code, A64_OP_ADD, true, REG_ADDRESS, REG_ADDRESS, REG_VALUE);
	a64_access(code, A64_LDR, 8, REG_ADDRESS, REG_ADDRESS, 0);
	a64_blr(code, REG_ADDRESS);
	a64_b(code, INSN_BYTES + (int32_t)checked.length);
	call_checked(code, op);
}

static void lower_control(struct code *code, const struct frame *frame,
			  const struct op *op)
{
	switch (op->kind) {
	case OP_CALL_HELPER:
		set_constant(code, REG_ADDRESS, op->imm);
		call_c(code);
		break;
	case OP_CALL_CHECKED:
		call_checked(code, op);
		break;
	case OP_CALL_INDIRECT:
		call_indirect(code, op);
		break;
	case OP_JUMP_TABLE:
		bctr_a64_lower_table(code, op);
		break;
	case OP_JUMP_PAD:
		a64_hint(code, A64_BTI_J);
		break;
	case OP_ENTER:
		enter(code, frame);
		break;
	case OP_RETURN:
		return_from(code, frame);
		break;
	default: /* OP_LEAVE */
		set_constant(code, REG_VALUE, op->imm);
		store_to_run(code, REG_VALUE, RUN_OFFSET(status));
		go_to_leave(code);
	}
}

static void lower_op(struct code *code, const struct frame *frame,
		     const struct op *op)
{
	if (op->kind < OP_LOAD)
		bctr_a64_lower_alu(code, op);
	else if (op->kind < OP_ATOMIC_ADD)
		bctr_a64_lower_access(code, frame, op);
	else if (op->kind < OP_CALL_HELPER)
		bctr_a64_lower_atomic(code, op);
	else
		lower_control(code, frame, op);
}

static void pad(struct code *code, size_t length)
{
	for (size_t i = 0; i < length; i += INSN_BYTES)
		a64_nop(code);
}

static void trap(struct code *code, size_t length)
{
	for (size_t i = 0; i < length; i += INSN_BYTES)
		a64_trap(code);
}

static void describe_site(const struct frame *frame, struct bctr_site *site)
{
	site->arch = BCTR_ARCH_AARCH64;
	site->base = BCTR_BASE_REG;
	site->base_reg = REG_BASE;
	site->free_regs = 1u << REG_STATUS | 1u << REG_OLD | 1u << REG_ADDRESS |
			  1u << REG_VALUE;
	site->flags = BCTR_SITE_FLAGS_DEAD;
}

#ifdef __aarch64__
static int guard_flag(void)
{
	return getauxval(AT_HWCAP2) & HWCAP2_BTI ? PROT_BTI : 0;
}
#endif

const struct lowering bctr_aarch64_lowering = {
#ifdef __aarch64__
	.is_host = true,
	.has_shadow_stack = bctr_a64_has_shadow_stack,
	.guard_flag = guard_flag,
#endif
	.function_align = 16,
	.loop_align = 8,
	.landing_pad_size = INSN_BYTES,
	.enter_run = enter_run,
	.leave = leave,
	.unwind = unwind,
	.op = lower_op,
	.branch = bctr_a64_lower_branch,
	.pad = pad,
	.trap = trap,
	.site = describe_site,
	.regs = home,
};

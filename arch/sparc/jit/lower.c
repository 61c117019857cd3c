// SPDX-License-Identifier: MIT
/* Frames, calls, enter_run() and the descriptor. lower.h draws the frame. */
#include "arch/sparc/jit/lower.h"

/* From a call, past its delay slot. */
#define RETURN_OFFSET (2 * INSN_BYTES)

struct saves {
	uint8_t regs[6];
	int n;
	int32_t sp_drop; /* for these and the bytes below r10 */
};

static struct saves saves_of(const struct frame *frame)
{
	struct saves saves = { 0 };

	if (frame->calls)
		saves.regs[saves.n++] = SPARC_O7;
	for (int reg = 6; reg < OP_FP; reg++)
		if (frame->written & 1u << reg)
			saves.regs[saves.n++] = home[reg];
	if (frame->size)
		saves.regs[saves.n++] = REG_FRAME;
	saves.sp_drop = (saves.n ? FRAME_ALIGN : 0) + (int32_t)frame->size;
	return saves;
}

static void transfer(struct code *code, enum sparc_op how,
		     const struct saves *saves)
{
	for (int i = 0; i < saves->n; i++)
		sparc_op_imm(code, how, SPARC_SP, SAVED_REGS + 8 * i,
			     saves->regs[i]);
}

/*
 * %sp moves first: until then, the kernel may spill the window into the frame.
 */
static void enter(struct code *code, const struct frame *frame)
{
	struct saves saves = saves_of(frame);

	if (saves.sp_drop)
		op_constant(code, SPARC_SUB, SPARC_SP, saves.sp_drop, SPARC_SP);
	transfer(code, SPARC_STX, &saves);
	if (frame->size)
		op_constant(code, SPARC_ADD, SPARC_SP,
			    SAVED_REGS + saves.sp_drop, REG_FRAME);
}

static void return_from(struct code *code, const struct frame *frame)
{
	struct saves saves = saves_of(frame);
	int32_t in_delay_slot = saves.sp_drop;

	transfer(code, SPARC_LDX, &saves);
	if (!sparc_fits_imm(saves.sp_drop)) {
		op_constant(code, SPARC_ADD, SPARC_SP, saves.sp_drop, SPARC_SP);
		in_delay_slot = 0;
	}
	sparc_op_imm(code, SPARC_JMPL, SPARC_O7, RETURN_OFFSET, SPARC_G0);
	sparc_op_imm(code, SPARC_ADD, SPARC_SP, in_delay_slot, SPARC_SP);
}

static void unwind(const struct frame *frame, struct position *position)
{
	position->pc = frame->calls ? word_at(position->sp + SAVED_REGS) :
				      position->link;
	position->pc += (uintptr_t)RETURN_OFFSET;
	position->sp += saves_of(frame).sp_drop;
}

/* The function at REG_ADDRESS, in two instructions. */
static void call(struct code *code)
{
	sparc_op(code, SPARC_JMPL, REG_ADDRESS, SPARC_G0, SPARC_O7);
	sparc_nop(code);
}

/* The new window's %fp keeps the host's stack pointer, and %i7 the way back. */
static void enter_run(struct code *code)
{
	sparc_op_imm(code, SPARC_SAVE, SPARC_SP, -ABI_AREA, SPARC_SP);
	copy(code, SPARC_I0, REG_RUN);
	load_from_run(code, RUN_OFFSET(stack_top), REG_ADDRESS);
	sparc_op_imm(code, SPARC_SUB, REG_ADDRESS, SAVED_REGS, SPARC_SP);
	load_from_run(code, RUN_OFFSET(base), REG_BASE);
	for (int i = 0; i < 5; i++)
		load_from_run(code, RUN_OFFSET(args) + 8 * i, home[1 + i]);
	load_from_run(code, RUN_OFFSET(entry), REG_ADDRESS);
	call(code);
}

static void store_to_run(struct code *code, unsigned int reg, int32_t offset)
{
	sparc_op_imm(code, SPARC_STX, REG_RUN, offset, reg);
}

static void leave(struct code *code)
{
	store_to_run(code, REG_VALUE, RUN_OFFSET(left_at.pc));
	store_to_run(code, SPARC_SP, RUN_OFFSET(left_at.sp));
	store_to_run(code, SPARC_O7, RUN_OFFSET(left_at.link));
	sparc_op_imm(code, SPARC_JMPL, SPARC_I7, RETURN_OFFSET, SPARC_G0);
	sparc_op(code, SPARC_RESTORE, SPARC_G0, SPARC_G0, SPARC_G0);
}

/* Three instructions. The jump leaves its own address in REG_VALUE. */
static void go_to_leave(struct code *code)
{
	load_from_run(code, RUN_OFFSET(leave), REG_ADDRESS);
	sparc_op(code, SPARC_JMPL, REG_ADDRESS, SPARC_G0, REG_VALUE);
	sparc_nop(code);
}

static void call_checked(struct code *code, const struct op *op)
{
	store_to_run(code, operand_b(code, op), RUN_OFFSET(callee));
	copy(code, REG_RUN, REG_SIXTH_ARGUMENT);
	load_from_run(code, RUN_OFFSET(dispatch), REG_ADDRESS);
	call(code);
	load_from_run(code, RUN_OFFSET(status), REG_VALUE);
	sparc_op(code, SPARC_SUBCC, REG_VALUE, SPARC_G0, SPARC_G0);
	sparc_branch(code, SPARC_E, true, true, 5 * INSN_BYTES);
	copy(code, SPARC_O0, REG_RESULT);
	go_to_leave(code);
}

static void call_indirect(struct code *code, const struct op *op)
{
	unsigned int callee = home[op->b];
	struct code checked = { 0 };

	call_checked(&checked, op);
	set_constant(code, op->imm, REG_ADDRESS);
	sparc_op(code, SPARC_SUB, callee, REG_ADDRESS, REG_ADDRESS);
	op_constant(code, SPARC_SUBCC, REG_ADDRESS, op->offset, SPARC_G0);
	/* Both branches go to the checked call. */
	sparc_branch(code, SPARC_GEU, true, false, 8 * INSN_BYTES);
	sparc_op_imm(code, SPARC_ANDCC, callee, 7, SPARC_G0);
	sparc_branch(code, SPARC_NE, true, false, 6 * INSN_BYTES);
	load_from_run(code, RUN_OFFSET(table), REG_VALUE);
	sparc_op(code, SPARC_LDX, REG_VALUE, REG_ADDRESS, REG_ADDRESS);
	call(code);
	sparc_jump(code, INSN_BYTES + (int32_t)checked.length);
	call_checked(code, op);
}

static void lower_control(struct code *code, const struct frame *frame,
			  const struct op *op)
{
	switch (op->kind) {
	case OP_CALL_HELPER:
		set_constant(code, op->imm, REG_ADDRESS);
		call(code);
		copy(code, SPARC_O0, REG_RESULT);
		break;
	case OP_CALL_CHECKED:
		call_checked(code, op);
		break;
	case OP_CALL_INDIRECT:
		call_indirect(code, op);
		break;
	case OP_JUMP_TABLE:
		bctr_sparc_lower_table(code, op);
		break;
	case OP_JUMP_PAD:
		break;
	case OP_ENTER:
		enter(code, frame);
		break;
	case OP_RETURN:
		return_from(code, frame);
		break;
	default: /* OP_LEAVE */
		set_constant(code, op->imm, REG_VALUE);
		store_to_run(code, REG_VALUE, RUN_OFFSET(status));
		go_to_leave(code);
	}
}

static void lower_op(struct code *code, const struct frame *frame,
		     const struct op *op)
{
	if (op->kind < OP_LOAD)
		bctr_sparc_lower_alu(code, op);
	else if (op->kind < OP_ATOMIC_ADD)
		bctr_sparc_lower_access(code, op);
	else if (op->kind < OP_CALL_HELPER)
		bctr_sparc_lower_atomic(code, op);
	else
		lower_control(code, frame, op);
}

static void pad(struct code *code, size_t length)
{
	for (size_t i = 0; i < length; i += INSN_BYTES)
		sparc_nop(code);
}

static void trap(struct code *code, size_t length)
{
	for (size_t i = 0; i < length; i += INSN_BYTES)
		sparc_trap(code);
}

static void describe_site(const struct frame *frame, struct bctr_site *site)
{
	site->arch = BCTR_ARCH_SPARC64;
	site->base = BCTR_BASE_REG;
	site->base_reg = REG_BASE;
	site->free_regs = 1u << REG_ADDRESS | 1u << REG_VALUE |
			  1u << REG_SPARE | 1u << REG_SIXTH_ARGUMENT;
	site->flags = BCTR_SITE_FLAGS_DEAD;
}

const struct lowering bctr_sparc_lowering = {
#ifdef __sparc__
	.is_host = true,
#endif
	.function_align = 32,
	.loop_align = INSN_BYTES,
	.enter_run = enter_run,
	.leave = leave,
	.unwind = unwind,
	.op = lower_op,
	.branch = bctr_sparc_lower_branch,
	.pad = pad,
	.trap = trap,
	.site = describe_site,
	.regs = home,
};

// SPDX-License-Identifier: MIT
/* The x86-64 lowering: enter_run(), frames and calls. */
#include "arch/x86_64/jit/lower.h"

#define FIRST_SAVED 6
#define LAST_SAVED 9

/* clang-format off */
const uint8_t bctr_x86_64_homes[OP_SPARE + OP_N_SPARES] = {
	X86_RAX, X86_RDI, X86_RSI, X86_R9,  X86_R10,
	X86_R8,  X86_RBP, X86_R13, X86_R14, X86_R15,
	[OP_SPARE] = X86_RDX, X86_R11,
};
/* clang-format on */

static const uint8_t host_saved[] = { X86_RBP, X86_RBX, X86_R12,
				      X86_R13, X86_R14, X86_R15 };

static void enter_run(struct code *code)
{
	x86_endbr64(code);
	for (size_t i = 0; i < sizeof(host_saved); i++)
		x86_push(code, host_saved[i]);
	x86_mov(code, REG_RUN, X86_RDI);
	x86_store(code, IN_RUN(host), X86_RSP);
	x86_load(code, X86_RSP, IN_RUN(stack_top));
	bctr_x86_64_enter_shadow(code);
	x86_load(code, REG_BASE, IN_RUN(base));
	for (int i = 0; i < 5; i++)
		x86_load(code, home(1 + i),
			 x86_at(REG_RUN, RUN_OFFSET(args) + 8 * i));
	x86_alu(code, 4, X86_XOR, X86_RAX, X86_RAX);
	x86_transfer_mem(code, X86_CALL, IN_RUN(entry));
	x86_push(code, X86_RAX); /* for leave() to pop */
}

/* It is called, so that it learns from where. */
static void go_to_leave(struct code *code)
{
	x86_transfer_mem(code, X86_CALL, IN_RUN(leave));
}

static void leave(struct code *code)
{
	x86_endbr64(code);
	x86_pop(code, X86_RCX);
	x86_store(code, IN_RUN(left_at.pc), X86_RCX);
	x86_store(code, IN_RUN(left_at.sp), X86_RSP);
	bctr_x86_64_leave_shadow(code);
	x86_load(code, X86_RSP, IN_RUN(host));
	for (size_t i = sizeof(host_saved); i--;)
		x86_pop(code, host_saved[i]);
	x86_ret(code);
}

static bool saves(const struct frame *frame, unsigned int reg)
{
	return frame->written >> reg & 1;
}

/* How far rsp moves after the pushes. */
static int32_t drop_of(const struct frame *frame)
{
	unsigned int words = 1; /* the return address */

	if (!frame->calls && !frame->size)
		return 0;
	for (unsigned int reg = FIRST_SAVED; reg <= LAST_SAVED; reg++)
		words += saves(frame, reg);
	return frame->size + FRAME_ALIGN - 8 * words;
}

static void lower_enter(struct code *code, const struct frame *frame)
{
	if (frame->is_called_indirectly)
		x86_endbr64(code);
	for (unsigned int reg = FIRST_SAVED; reg <= LAST_SAVED; reg++)
		if (saves(frame, reg))
			x86_push(code, home(reg));
	if (drop_of(frame))
		x86_alu_imm(code, 8, X86_SUB, X86_RSP, drop_of(frame));
}

static void lower_return(struct code *code, const struct frame *frame)
{
	if (drop_of(frame))
		x86_alu_imm(code, 8, X86_ADD, X86_RSP, drop_of(frame));
	for (unsigned int reg = LAST_SAVED; reg >= FIRST_SAVED; reg--)
		if (saves(frame, reg))
			x86_pop(code, home(reg));
	x86_ret(code);
}

static void unwind(const struct frame *frame, struct position *position)
{
	position->sp += drop_of(frame);
	for (unsigned int reg = FIRST_SAVED; reg <= LAST_SAVED; reg++)
		position->sp += saves(frame, reg) ? 8 : 0;
	position->pc = word_at(position->sp);
	position->sp += 8;
}

/* r1, r2 and r5 are where C wants them already. */
static void pass_arguments(struct code *code)
{
	x86_mov(code, X86_RDX, home(3));
	x86_mov(code, X86_RCX, home(4));
}

static void call_checked(struct code *code, unsigned int callee)
{
	size_t fine;

	x86_store(code, IN_RUN(callee), callee);
	pass_arguments(code);
	x86_mov(code, X86_R9, REG_RUN);
	x86_transfer_mem(code, X86_CALL, IN_RUN(dispatch));
	x86_alu_mem_imm(code, X86_CMP, IN_RUN(status), 0, false);
	fine = x86_skip(code, X86_E);
	go_to_leave(code);
	x86_land(code, fine);
}

static void call_indirect(struct code *code, const struct op *op,
			  unsigned int callee)
{
	const struct x86_mem slot = { .base = X86_RDX,
				      .index = X86_RCX,
				      .scale = 3 };
	size_t is_function, done;

	/* Rotating takes a misaligned offset far out of range. */
	x86_mov_imm(code, X86_RCX, -(uint64_t)op->imm);
	x86_alu(code, 8, X86_ADD, X86_RCX, callee);
	x86_shift(code, 8, X86_ROL, X86_RCX, 64 - 3);
	x86_alu_imm(code, 8, X86_CMP, X86_RCX, op->offset / 8);
	is_function = x86_skip(code, X86_B);
	call_checked(code, callee);
	done = x86_skip(code, X86_ALWAYS);
	x86_land(code, is_function);
	x86_load(code, X86_RDX, IN_RUN(table));
	x86_transfer_mem(code, X86_CALL, slot);
	x86_land(code, done);
}

static void count_at(struct code *code, const struct op *op)
{
	const struct x86_mem slot = { .base = REG_BASE,
				      .index = home(op->a),
				      .scale = 3,
				      .disp = op->target * sizeof(uint64_t) };

	x86_alu_mem_imm(code, X86_ADD, slot, 1, false);
}

static void lower_op(struct code *code, const struct frame *frame,
		     const struct op *op)
{
	switch (op->kind) {
	case OP_CALL_HELPER:
		pass_arguments(code);
		x86_mov_imm(code, X86_RAX, op->imm);
		x86_transfer(code, X86_CALL, X86_RAX);
		break;
	case OP_CALL_CHECKED:
		if (op->b == OP_IMM)
			x86_mov_imm(code, X86_R11, op->imm);
		call_checked(code, op->b == OP_IMM ?
					   X86_R11 :
					   source(code, frame, op->b, X86_R11));
		break;
	case OP_CALL_INDIRECT:
		call_indirect(code, op, source(code, frame, op->b, X86_R11));
		break;
	case OP_COMPARE:
	case OP_MOVE_IF:
	case OP_COUNT_IF:
		bctr_x86_64_lower_select(code, op);
		break;
	case OP_COUNT_AT:
		count_at(code, op);
		break;
	case OP_JUMP_TABLE:
		bctr_x86_64_lower_table(code, frame, op);
		break;
	case OP_JUMP_PAD: /* the jump is not tracked */
		break;
	case OP_ENTER:
		lower_enter(code, frame);
		break;
	case OP_RETURN:
		lower_return(code, frame);
		break;
	case OP_LEAVE:
		x86_store_imm(code, 8, IN_RUN(status), op->imm);
		go_to_leave(code);
		break;
	default:
		if (op->kind <= OP_SWAP)
			bctr_x86_64_lower_alu(code, frame, op);
		else
			bctr_x86_64_lower_access(code, frame, op);
	}
}

static void pad(struct code *code, size_t length)
{
	for (; length > X86_MAX_NOP; length -= X86_MAX_NOP)
		x86_nop(code, X86_MAX_NOP);
	if (length)
		x86_nop(code, length);
}

static void trap(struct code *code, size_t length)
{
	while (length--)
		put_byte(code, X86_INT3);
}

static void describe_site(const struct frame *frame, struct bctr_site *site)
{
	site->arch = BCTR_ARCH_X86_64;
	site->base = BCTR_BASE_REG;
	site->base_reg = REG_BASE;
	site->free_regs = 1u << X86_RCX | 1u << X86_RDX | 1u << X86_R11;
	site->flags = BCTR_SITE_FLAGS_DEAD | BCTR_SITE_RED_ZONE_DEAD;
}

const struct lowering bctr_x86_64_lowering = {
#ifdef __x86_64__
	.is_host = true,
	.has_shadow_stack = bctr_x86_64_has_shadow_stack,
#endif
	.features = LOWERS_ROTATE | LOWERS_INDEX | LOWERS_NARROW |
		    LOWERS_SELECT | LOWERS_COUNT_AT,
	.function_align = 32,
	.loop_align = 64,
	.landing_pad_size = 4,
	.enter_run = enter_run,
	.leave = leave,
	.unwind = unwind,
	.op = lower_op,
	.branch = bctr_x86_64_lower_branch,
	.pad = pad,
	.trap = trap,
	.site = describe_site,
	.regs = bctr_x86_64_homes,
};

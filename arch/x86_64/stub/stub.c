// SPDX-License-Identifier: MIT
/*
 * x86-64 stubs. Each increment is one add to memory, which no signal handler
 * can split. Live flags wait in rax, by way of lahf: popf is far slower.
 *
 * A stub that has to save registers steps over the red zone:
 *
 *	| caller's frame |
 *	| red zone, 128  |  <- the caller's rsp is at its top
 *	| saved[n - 1]   |
 *	| saved[0]       |  <- rsp
 */
#include "arch/header.h"
#include "arch/target.h"
#include "arch/x86_64/sized.h"
#include "arch/x86_64/stub/host.h"

#include <benchctr/counter.h>

#define RED_ZONE 128

static bool flags_dead(const struct plan *plan)
{
	return plan->site_flags & BCTR_SITE_FLAGS_DEAD;
}

/* 128 and 2^31 miss an immediate field that their negatives fit. */
static bool is_better_subtracted(const struct bctr_incr *incr)
{
	return !has_patchable_value(incr) &&
	       (incr->value == 128 || incr->value == INT64_C(1) << 31);
}

static bool x86_needs_value_reg(const struct plan *plan,
				const struct bctr_incr *incr)
{
	if (incr->from_reg)
		return saved_index(plan, incr->reg) >= 0 ||
		       (incr->reg == X86_RSP && plan->sp_drop);
	return incr->flags & BCTR_INCR_PATCH_VALUE64 ||
	       !(fits_signed(incr->value, 32) || is_better_subtracted(incr));
}

static unsigned int x86_stub_needs(const struct plan *plan,
				   const struct bctr_incr *incr)
{
	return (flags_dead(plan) ? 0 : BIT(ROLE_SUM)) |
	       (x86_needs_value_reg(plan, incr) ? BIT(ROLE_VALUE) : 0);
}

static bool x86_place_saves(struct plan *plan)
{
	if (plan->on_stack) {
		plan->save_reg = X86_RSP;
		plan->save_offset = 0;
		plan->sp_drop = 8 * plan->n_saved;
		if (!(plan->site_flags & BCTR_SITE_RED_ZONE_DEAD))
			plan->sp_drop += RED_ZONE;
	}
	return true;
}

static struct x86_mem save_place(const struct plan *plan, int index)
{
	return x86_at(plan->save_reg, plan->save_offset + 8 * index);
}

static void step_over_red_zone(struct code *code, const struct plan *plan,
			       enum x86_alu direction)
{
	if (plan->sp_drop < RED_ZONE)
		return;
	if (flags_dead(plan))
		x86_alu_imm8(code, direction, X86_RSP, -RED_ZONE);
	else
		x86_lea(code, X86_RSP,
			x86_at(X86_RSP,
			       direction == X86_ADD ? -RED_ZONE : RED_ZONE));
}

static void x86_stub_save(struct code *code, const struct plan *plan)
{
	step_over_red_zone(code, plan, X86_ADD);
	for (int i = plan->n_saved - 1; i >= 0; i--) {
		if (plan->on_stack)
			x86_push(code, plan->saved[i]);
		else
			x86_store(code, save_place(plan, i), plan->saved[i]);
	}
}

static void x86_stub_restore(struct code *code, const struct plan *plan)
{
	for (int i = 0; i < plan->n_saved; i++) {
		if (plan->on_stack)
			x86_pop(code, plan->saved[i]);
		else
			x86_load(code, plan->saved[i], save_place(plan, i));
	}
	step_over_red_zone(code, plan, X86_SUB);
}

/* The address that the caller knows as reg + offset. */
static struct x86_mem callers(const struct plan *plan, unsigned int reg,
			      int32_t offset)
{
	return x86_at(reg, offset + (reg == X86_RSP ? (int)plan->sp_drop : 0));
}

static void x86_load_base(struct code *code, const struct plan *plan,
			  const struct bctr_site *site)
{
	unsigned int base = plan->regs[ROLE_BASE];

	if (site->base == BCTR_BASE_TLS)
		x86_load_tls(code, base, site->base_offset);
	else if (site->base == BCTR_BASE_FIELD)
		x86_load(code, base,
			 callers(plan, site->base_reg, site->base_offset));
	else if (base != site->base_reg)
		x86_mov(code, base, site->base_reg);
}

static void x86_stub_load_value(struct code *code, const struct plan *plan,
				const struct bctr_incr *incr)
{
	unsigned int value = plan->regs[ROLE_VALUE];

	if (incr->from_reg && incr->reg == X86_RSP)
		x86_lea(code, value, callers(plan, X86_RSP, 0));
	else if (incr->from_reg)
		x86_load(code, value,
			 save_place(plan, saved_index(plan, incr->reg)));
	else if (fits_unsigned(incr->value, 32) && !has_patchable_value(incr))
		x86_mov_u32(code, value, incr->value);
	else
		x86_movabs(code, value, incr->value);
}

static void hold_flags(struct code *code, const struct plan *plan)
{
	x86_swap_with_rax(code, plan->regs[ROLE_SUM]);
	/* Or the two partial writes would wait for what was there. */
	x86_mov_u32(code, X86_RAX, 0);
	x86_flags_to_ax(code);
}

static void release_flags(struct code *code, const struct plan *plan)
{
	x86_flags_from_ax(code);
	x86_swap_with_rax(code, plan->regs[ROLE_SUM]);
}

static void x86_skip_if_attached(struct code *code, const struct plan *plan,
				 int64_t to, bool near)
{
	unsigned int base = plan->regs[ROLE_BASE];

	/* test base8, BCTR_FALLBACK_BIT_ */
	x86_put_opcode(code, 4, base >> 3 | x86_rex_for_byte(1, base),
		       base == X86_RAX ? 0xa8 : 0xf6);
	if (base != X86_RAX)
		put_byte(code, x86_modrm(3, 0, base));
	put_byte(code, BCTR_FALLBACK_BIT_);
	x86_jump(code, X86_E, near, to);
}

/* Shorter than a poll's call, as the flags are out of the way. */
static void x86_stub_attach(struct code *code, const struct plan *plan)
{
	bool steps = plan->sp_drop < RED_ZONE;

	if (steps)
		x86_alu_imm8(code, X86_ADD, X86_RSP, -RED_ZONE);
	x86_push(code, X86_RCX);
	/* call [base + TRAMPOLINE_OFFSET] */
	x86_sized_mem(code, 4, 0xff, 2,
		      x86_at(plan->regs[ROLE_BASE], TRAMPOLINE_OFFSET));
	x86_pop(code, X86_RCX);
	if (steps)
		x86_alu_imm8(code, X86_SUB, X86_RSP, -RED_ZONE);
}

static void x86_stub_add(struct code *code, const struct plan *plan,
			 const struct bctr_incr *given)
{
	struct x86_mem slot =
		x86_at(plan->regs[ROLE_BASE], BCTR_SLOT_OFFSET(given->id));
	struct bctr_incr incr = *given;
	size_t start;

	slot.wide = incr.flags & BCTR_INCR_PATCH_ID;
	if (has_cell(plan)) {
		slot.index = plan->regs[ROLE_CELL];
		slot.scale = 3;
	}
	if (x86_needs_value_reg(plan, &incr)) {
		x86_stub_load_value(code, plan, &incr);
		incr = (struct bctr_incr){ .from_reg = 1,
					   .reg = plan->regs[ROLE_VALUE] };
	}
	start = code->length;
	if (plan->is_atomic)
		put_byte(code, X86_PREFIX_LOCK);
	if (incr.from_reg)
		x86_alu_mem(code, X86_ADD, slot, incr.reg);
	else if (is_better_subtracted(&incr))
		x86_alu_mem_imm(code, X86_SUB, slot, -incr.value, false);
	else
		x86_alu_mem_imm(code, X86_ADD, slot, incr.value,
				has_patchable_value(&incr));
	/* The prefix is part of the instruction. */
	if (code->insn_offsets)
		code->insn_offsets[code->n_insns - 1] = start;
}

static const char *const x86_reg_names[] = {
	"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
	"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15",
};

/* r8 and up cost a byte to push, and r12 one in each address. */
static const uint8_t x86_scratch_order[] = {
	X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSI, X86_RDI, X86_R8,  X86_R9,
	X86_RBP, X86_R10, X86_R11, X86_R14, X86_R15, X86_R13, X86_R12,
};

extern const struct poll_ops bctr_x86_64_poll;
extern const struct select_ops bctr_x86_64_select;

const struct target bctr_x86_64_target = {
	.arch = BCTR_ARCH_X86_64,
	.name = "x86-64",
	.reg_names = x86_reg_names,
	.n_regs = 16,
	.sp = X86_RSP,
	.reserved_regs = BIT(X86_RSP),
	.unborrowed_regs = BIT(X86_RBP),
	.scratch_order = x86_scratch_order,
	.n_rotated = 8,
	.n_scratch = sizeof(x86_scratch_order),
	.max_offset = INT32_MAX - 4096,
	.lowest_sp_offset = -RED_ZONE,
#ifdef __x86_64__
	.thread_pointer = thread_pointer,
#endif
	.needs = x86_stub_needs,
	.place_saves = x86_place_saves,
	.save = x86_stub_save,
	.load_base = x86_load_base,
	.flags_reg = X86_RAX,
	.hold_flags = hold_flags,
	.release_flags = release_flags,
	.skip_if_attached = x86_skip_if_attached,
	.attach = x86_stub_attach,
	.add = x86_stub_add,
	.restore = x86_stub_restore,
	.poll = &bctr_x86_64_poll,
	.select = &bctr_x86_64_select,
};

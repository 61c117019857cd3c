// SPDX-License-Identifier: MIT
/*
 * AArch64 stubs: ldr, add, str. None of them sets the flags.
 *
 * There is no red zone, and sp stays a multiple of 16:
 *
 *	| caller's frame |
 *	| saved[n - 1]   |  with a word of padding above it, if n is odd
 *	| saved[0]       |  <- sp
 */
#include "arch/aarch64/encode_branch.h"
#include "arch/aarch64/encode_memory.h"
#include "arch/aarch64/stub/host.h"
#include "arch/target.h"

#include <benchctr/counter.h>

static uint64_t magnitude(int64_t value)
{
	return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static bool a64_needs_value_reg(const struct plan *plan,
				const struct bctr_incr *incr)
{
	if (incr->from_reg)
		return saved_index(plan, incr->reg) >= 0;
	return has_patchable_value(incr) ||
	       !fits_unsigned(magnitude(incr->value), 24);
}

static bool a64_is_far(const struct bctr_incr *incr)
{
	return incr->flags & BCTR_INCR_PATCH_ID ||
	       !a64_fits_scaled(BCTR_SLOT_OFFSET(incr->id));
}

static unsigned int a64_stub_needs(const struct plan *plan,
				   const struct bctr_incr *incr)
{
	return BIT(ROLE_SUM) |
	       (a64_needs_value_reg(plan, incr) ? BIT(ROLE_VALUE) : 0) |
	       (plan->is_atomic ? BIT(retry_role(plan)) : 0) |
	       (a64_is_far(incr) ? BIT(address_role(plan)) : 0);
}

static bool a64_place_saves(struct plan *plan)
{
	if (plan->on_stack) {
		plan->save_reg = A64_SP;
		plan->save_offset = 0;
		plan->sp_drop = (plan->n_saved + 1) / 2 * 16;
	}
	return a64_fits_transfer(plan->save_offset) &&
	       a64_fits_transfer(plan->save_offset + 8 * (plan->n_saved - 1));
}

/* Moves saved[i] and, if there is one, the next. The first two move sp too. */
static void transfer_two(struct code *code, const struct plan *plan,
			 enum a64_transfer transfer, int i)
{
	int32_t offset = plan->save_offset + 8 * i;
	enum a64_index index = A64_OFFSET;
	bool two = i + 1 < plan->n_saved;

	if (plan->on_stack && i == 0) {
		index = transfer == A64_LOAD ? A64_POST_INDEX : A64_PRE_INDEX;
		offset = transfer == A64_LOAD ? plan->sp_drop : -plan->sp_drop;
	}
	if (two && a64_fits_pair(offset)) {
		a64_transfer_pair(code, transfer, plan->saved[i],
				  plan->saved[i + 1], plan->save_reg, offset,
				  index);
		return;
	}
	a64_transfer(code, transfer, plan->saved[i], plan->save_reg, offset,
		     index);
	if (two)
		a64_transfer(code, transfer, plan->saved[i + 1], plan->save_reg,
			     offset + 8, index);
}

static void a64_stub_save(struct code *code, const struct plan *plan)
{
	for (int i = 0; i < plan->n_saved; i += 2)
		transfer_two(code, plan, A64_STORE, i);
}

static void a64_stub_restore(struct code *code, const struct plan *plan)
{
	for (int i = (plan->n_saved - 1) & ~1; i >= 0; i -= 2)
		transfer_two(code, plan, A64_LOAD, i);
}

/* For a value whose magnitude one instruction can hold. */
static void add_signed(struct code *code, unsigned int dst, unsigned int src,
		       int64_t value)
{
	a64_add_imm(code, value < 0 ? A64_SUB : A64_ADD, dst, src,
		    magnitude(value));
}

/* ldr dst, [from + offset], with no other register. */
static void load_far(struct code *code, unsigned int dst, unsigned int from,
		     int32_t offset)
{
	if (!a64_fits_transfer(offset) && offset & ~0xfff) {
		add_signed(code, dst, from, offset & ~0xfff);
		from = dst;
		offset &= 0xfff;
	}
	if (!a64_fits_transfer(offset)) {
		add_signed(code, dst, from, offset);
		from = dst;
		offset = 0;
	}
	a64_transfer(code, A64_LOAD, dst, from, offset, A64_OFFSET);
}

static void a64_load_base(struct code *code, const struct plan *plan,
			  const struct bctr_site *site)
{
	unsigned int base = plan->regs[ROLE_BASE];
	int32_t moved = site->base_reg == A64_SP ? plan->sp_drop : 0;

	if (site->base == BCTR_BASE_TLS) {
		a64_thread_pointer(code, base);
		load_far(code, base, base, site->base_offset);
	} else if (site->base == BCTR_BASE_FIELD) {
		load_far(code, base, site->base_reg, site->base_offset + moved);
	} else if (base != site->base_reg) {
		a64_mov(code, base, site->base_reg);
	}
}

static void a64_stub_load_value(struct code *code, const struct plan *plan,
				const struct bctr_incr *incr)
{
	unsigned int value = plan->regs[ROLE_VALUE];

	if (incr->from_reg)
		a64_transfer(code, A64_LOAD, value, plan->save_reg,
			     plan->save_offset +
				     8 * saved_index(plan, incr->reg),
			     A64_OFFSET);
	else if (incr->flags & BCTR_INCR_PATCH_VALUE64)
		a64_set(code, value, incr->value, 4);
	else
		a64_set(code, value, incr->value,
			has_patchable_value(incr) ? 2 : 0);
}

static void a64_add_to_sum(struct code *code, const struct plan *plan,
			   const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM];
	int64_t constant = incr->value;

	if (a64_needs_value_reg(plan, incr)) {
		a64_add(code, sum, sum, plan->regs[ROLE_VALUE]);
		return;
	}
	if (incr->from_reg && incr->reg == A64_SP) {
		a64_add(code, sum, A64_SP, sum);
		constant = plan->sp_drop;
	} else if (incr->from_reg) {
		a64_add(code, sum, sum, incr->reg);
	}
	if (constant / 4096)
		add_signed(code, sum, sum, constant / 4096 * 4096);
	if (constant % 4096)
		add_signed(code, sum, sum, constant % 4096);
}

/* The same length for any id that a patch allows. */
static void a64_move_origin(struct code *code, const struct plan *plan,
			    const struct bctr_incr *incr, enum a64_sign sign)
{
	unsigned int at = slot_origin(plan);
	uint32_t offset = BCTR_SLOT_OFFSET(incr->id);

	if (a64_is_far(incr) || offset & ~0xfff)
		a64_add_imm(code, sign, at, at, offset & ~0xfff);
	a64_add_imm(code, sign, at, at, offset & 0xfff);
}

/* Exclusive accesses take no offset, so the origin goes there and back. */
static void a64_add_atomically(struct code *code, const struct plan *plan,
			       const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM],
		     failed = plan->regs[retry_role(plan)];
	int32_t again;

	if (a64_needs_value_reg(plan, incr))
		a64_stub_load_value(code, plan, incr);
	a64_move_origin(code, plan, incr, A64_ADD);
	again = code->length;
	a64_ldaxr(code, 8, sum, slot_origin(plan));
	a64_add_to_sum(code, plan, incr);
	a64_stlxr(code, 8, failed, sum, slot_origin(plan));
	a64_b_zero(code, A64_NE, false, failed, again - code->length);
	if (!plan->base_is_spare)
		a64_move_origin(code, plan, incr, A64_SUB);
}

static void a64_skip_if_attached(struct code *code, const struct plan *plan,
				 int64_t to, bool near)
{
	const uint32_t test = __builtin_ctz(BCTR_FALLBACK_BIT_) << 19 |
			      plan->regs[ROLE_BASE];

	if (near) {
		a64_put(code, 0x36000000 | test |
				      ((to - code->length) / 4 & 0x3fff)
					      << 5); /* tbz */
		return;
	}
	a64_put(code, 0x37000000 | test | 2 << 5); /* tbnz, over the next */
	a64_b(code, to - code->length);
}

static void a64_stub_add(struct code *code, const struct plan *plan,
			 const struct bctr_incr *incr)
{
	unsigned int sum = plan->regs[ROLE_SUM], at = slot_origin(plan);
	uint32_t offset = BCTR_SLOT_OFFSET(incr->id);

	if (plan->is_atomic) {
		a64_add_atomically(code, plan, incr);
		return;
	}
	if (a64_is_far(incr)) {
		at = plan->regs[address_role(plan)];
		add_signed(code, at, slot_origin(plan), offset & ~0xfff);
		offset &= 0xfff;
	}
	a64_transfer(code, A64_LOAD, sum, at, offset, A64_OFFSET);
	if (a64_needs_value_reg(plan, incr))
		a64_stub_load_value(code, plan, incr);
	a64_add_to_sum(code, plan, incr);
	a64_transfer(code, A64_STORE, sum, at, offset, A64_OFFSET);
}

static const char *const a64_reg_names[] = {
	"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",	 "x7",
	"x8",  "x9",  "x10", "x11", "x12", "x13", "x14", "x15",
	"x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23",
	"x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
};

static const uint8_t a64_scratch_order[] = {
	0,  1,	2,  3,	4,  5,	6,  7,	8,  9,	10, 11, 12, 13, 14,
	15, 16, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
};

extern const struct poll_ops bctr_aarch64_poll;
extern const struct select_ops bctr_aarch64_select;

const struct target bctr_aarch64_target = {
	.arch = BCTR_ARCH_AARCH64,
	.name = "AArch64",
	.reg_names = a64_reg_names,
	.n_regs = 32,
	.sp = A64_SP,
	.reserved_regs = BIT(A64_PLATFORM) | BIT(A64_SP),
	.unborrowed_regs = BIT(A64_FP) | BIT(A64_LR),
	.scratch_order = a64_scratch_order,
	.n_scratch = sizeof(a64_scratch_order),
	.max_offset = (1 << 24) - 4096,
#ifdef __aarch64__
	.thread_pointer = thread_pointer,
#endif
	.needs = a64_stub_needs,
	.place_saves = a64_place_saves,
	.save = a64_stub_save,
	.load_base = a64_load_base,
	.skip_if_attached = a64_skip_if_attached,
	.add = a64_stub_add,
	.restore = a64_stub_restore,
	.poll = &bctr_aarch64_poll,
	.select = &bctr_aarch64_select,
};

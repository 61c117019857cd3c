/* SPDX-License-Identifier: MIT */
/*
 * What a target supplies. lib/stub/ checks a request, picks the scratch
 * registers and decides where to save them; a target only writes the code.
 */
#ifndef ARCH_TARGET_H
#define ARCH_TARGET_H

#include "arch/code.h"

#include <benchctr/stub.h>

#define BIT(n) (1u << (n))

/* What a stub may need a scratch register for. */
enum role {
	ROLE_BASE, /* unless the site has the base in a register */
	ROLE_SUM, /* the slot's value until it is stored, or see hold_flags */
	ROLE_VALUE, /* an increment that is neither immediate nor at hand */
	ROLE_ADDRESS, /* a slot that is too far from the base */
	ROLE_CELL, /* which cell of a family: see arch/select.h */
	N_ROLES
};

struct plan {
	uint32_t site_flags;
	uint8_t regs[N_ROLES];
	bool base_is_spare; /* it is ours, and is used only once */
	bool is_atomic; /* other threads may add to the same slots */
	uint8_t roles; /* a bit for each role that has a scratch register */

	/* saved[i] is kept at save_reg + save_offset + 8 * i. */
	uint8_t n_saved;
	uint8_t saved[N_ROLES];
	uint8_t save_reg;
	bool on_stack; /* rather than in the host's slots */
	uint32_t sp_drop; /* how far the stub has moved the stack pointer */
	int32_t save_offset;
};

/* Where the caller's value of `reg` is saved, or -1 if it is still there. */
static inline int saved_index(const struct plan *plan, unsigned int reg)
{
	for (int i = 0; i < plan->n_saved; i++)
		if (plan->saved[i] == reg)
			return i;
	return -1;
}

static inline bool has_cell(const struct plan *plan)
{
	return plan->roles & BIT(ROLE_CELL);
}

static inline enum role address_role(const struct plan *plan)
{
	if (has_cell(plan))
		return ROLE_CELL;
	return plan->base_is_spare ? ROLE_BASE : ROLE_ADDRESS;
}

/* On targets without indexed adds, the register that slots are counted from. */
static inline unsigned int slot_origin(const struct plan *plan)
{
	return plan->regs[has_cell(plan) ? ROLE_CELL : ROLE_BASE];
}

/*
 * What an atomic add's loop may use besides: once a cell is picked, the base.
 */
static inline enum role retry_role(const struct plan *plan)
{
	return has_cell(plan) ? ROLE_BASE : ROLE_ADDRESS;
}

static inline bool has_patchable_value(const struct bctr_incr *incr)
{
	return incr->flags &
	       (BCTR_INCR_PATCH_VALUE32 | BCTR_INCR_PATCH_VALUE64);
}

struct target {
	enum bctr_arch arch;
	const char *name;

	const char *const *reg_names;
	unsigned int n_regs;
	unsigned int sp;
	uint32_t zero_regs; /* always read as 0 */
	uint32_t reserved_regs; /* never written, so never free */
	uint32_t unborrowed_regs; /* used only if free: unwinders read them */
	const uint8_t *scratch_order; /* the other registers, the best first */
	unsigned int n_scratch;
	unsigned int
		n_rotated; /* the first few, which stubs take turns to save */
	int32_t max_offset; /* of the base's field or TLS word, either way */
	int32_t lowest_sp_offset; /* below it, the kernel may write at any time
				   */
	uint32_t biased_regs; /* that point stack_bias below a window save area
			       */
	int32_t stack_bias;

	/* NULL unless this is the processor that the library runs on. */
	char *(*thread_pointer)(void);
	/* NULL if the compiler's own flush is right. */
	void (*flush_icache)(char *start, char *end);

	/* The roles that one increment needs, apart from ROLE_BASE. */
	unsigned int (*needs)(const struct plan *plan,
			      const struct bctr_incr *incr);
	/*
	 * Whether loading the base into `reg` takes ROLE_SUM too. May be NULL.
	 */
	bool (*base_needs_sum)(const struct bctr_site *site, unsigned int reg);
	/* Fills in the plan's save area, if on_stack. False if out of reach. */
	bool (*place_saves)(struct plan *plan);

	void (*save)(struct code *code, const struct plan *plan);
	void (*load_base)(struct code *code, const struct plan *plan,
			  const struct bctr_site *site);
	/*
	 * Around adds that set the flags, where those are live. May be NULL.
	 * The flags wait in flags_reg, and its value in ROLE_SUM's register.
	 */
	unsigned int flags_reg;
	void (*hold_flags)(struct code *code, const struct plan *plan);
	void (*release_flags)(struct code *code, const struct plan *plan);
	/*
	 * Goes to `to` if the base is the thread's own. It comes after
	 * hold_flags(), and may use ROLE_SUM otherwise. `near` is within 127
	 * bytes.
	 */
	void (*skip_if_attached)(struct code *code, const struct plan *plan,
				 int64_t to, bool near);
	/*
	 * Calls the base's trampoline, and keeps all state. NULL to do as polls
	 * do.
	 */
	void (*attach)(struct code *code, const struct plan *plan);
	/*
	 * It must write the same length for any id or value that a patch
	 * allows.
	 */
	void (*add)(struct code *code, const struct plan *plan,
		    const struct bctr_incr *incr);
	void (*restore)(struct code *code, const struct plan *plan);

	const struct poll_ops *poll;
	const struct select_ops *select;
};

/* NULL if there is none. */
const struct target *bctr_target(enum bctr_arch arch);

#endif

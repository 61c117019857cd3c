/* SPDX-License-Identifier: MIT */
/*
 * What a target supplies to pick a cell at run time. It leaves in ROLE_CELL
 * whatever makes its own add() of the anchor's id land on that cell: an index,
 * or a base that has been moved by the distance between the two.
 *
 * A histogram or distribution first adds to its sum. The registers that will
 * pick the bucket are idle until then, so the sum takes none of its own.
 */
#ifndef ARCH_SELECT_H
#define ARCH_SELECT_H

#include "arch/header.h"
#include "arch/target.h"
#include "lib/base/buckets.h"

struct selector {
	enum bctr_cell kind;
	bctr_id first;
	uint32_t n; /* the overflow cell, or the sum, is first + n */
	uint8_t reg; /* the index, value or key; never sp, and never scratch */
};

struct select_ops {
	/* The roles that it needs, apart from ROLE_BASE and ROLE_CELL. */
	unsigned int (*needs)(const struct plan *plan,
			      const struct selector *selector);
	bctr_id (*anchor)(const struct selector *selector);
	/* It comes after the load of the base, and after hold_flags(). */
	void (*write)(struct code *code, const struct plan *plan,
		      const struct selector *selector);
	/*
	 * Adds `reg` times the amount to the amount's id, before a bucket is
	 * picked. It must write the same length for any value that a patch
	 * allows.
	 */
	void (*add_product)(struct code *code, const struct plan *plan,
			    const struct bctr_incr *amount, unsigned int reg);
};

/* Adds `reg`, which may be scratch, to a slot, before a cell is picked. */
static inline void add_before_select(struct code *code,
				     const struct target *target,
				     struct plan plan, bctr_id id,
				     unsigned int reg)
{
	plan.regs[ROLE_ADDRESS] = plan.regs[ROLE_CELL];
	plan.roles &= ~BIT(ROLE_CELL);
	plan.base_is_spare = false;
	/* Or add() would fetch what the caller had in a scratch register. */
	plan.n_saved = 0;
	target->add(code, &plan,
		    &(struct bctr_incr){ id, .from_reg = 1, .reg = reg });
}

#endif

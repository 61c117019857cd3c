/* SPDX-License-Identifier: MIT */
/*
 * What a target supplies to pick a cell at run time. It leaves in ROLE_CELL
 * whatever makes its own add() of the anchor's id land on that cell: an index,
 * or a base that has been moved by the distance between the two.
 */
#ifndef ARCH_SELECT_H
#define ARCH_SELECT_H

#include "arch/header.h"
#include "arch/target.h"

#include <benchctr/snapshot.h>

struct selector {
	enum bctr_cell kind;
	bctr_id first;
	uint32_t n; /* the last cell is first + n */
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
};

#endif

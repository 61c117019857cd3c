/* SPDX-License-Identifier: MIT */
/* What a target supplies for polls. Each `to` is an offset in the code. */
#ifndef ARCH_POLL_H
#define ARCH_POLL_H

#include "arch/header.h"
#include "arch/target.h"

#include <benchctr/safepoint.h>

struct poll_ops {
	int64_t test_reach, jump_reach; /* in bytes, either way */
	unsigned int insn_align;

	/*
	 * Whether the test takes a register for the word. NULL if it always
	 * does.
	 */
	bool (*loads_word)(const struct plan *plan);
	/*
	 * Of the word at base + offset. `near` promises a target within the
	 * stub.
	 */
	void (*test)(struct code *code, const struct plan *plan, int32_t offset,
		     bool if_set, int64_t to, bool near);
	/*
	 * Code for both outcomes of the test, which is then near, and if clear.
	 */
	bool (*needs_undo)(const struct plan *plan);
	void (*undo)(struct code *code, const struct plan *plan);
	void (*jump)(struct code *code, int64_t to, bool near);

	/* Saves what it needs to call the trampoline, and calls it. */
	void (*call)(struct code *code, const struct target *target,
		     const struct bctr_site *site);
	void (*skip_unless_cancelled)(struct code *code, int64_t to);
	/* Restores what `call` saved. */
	void (*leave)(struct code *code);
};

/* The base's register can take the word, if it is the stub's own. */
static inline enum role word_role(const struct plan *plan)
{
	return plan->base_is_spare ? ROLE_BASE : ROLE_SUM;
}

#endif

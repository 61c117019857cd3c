/* SPDX-License-Identifier: MIT */
#ifndef LIB_STUB_CHECK_H
#define LIB_STUB_CHECK_H

#include "arch/poll.h"
#include "arch/select.h"

#include <benchctr/init.h>

/* The stub that a generator wants, once that has been checked. */
struct stub {
	const struct target *target;
	struct bctr_site site; /* for a TLS base, with base_offset filled in */
	const struct bctr_incr *incr;
	size_t n;
	size_t n_coded; /* increments that take code */
	bctr_id first_id; /* among those */
	const struct bctr_poll_options *poll; /* for bctr_emit_poll() */
	const struct selector *selector; /* for one increment of a cell */
	bool only_base; /* for bctr_emit_load_base(), into base_dst */
	uint8_t base_dst;
	struct plan slow_plan; /* if it has a slow arm */
	uint32_t source_regs; /* that increments are read from */
};

int bctr_check_site(struct stub *stub, const struct bctr_site *site);
int bctr_check_incrs(struct stub *stub, const struct bctr_incr *incr, size_t n);

/* `what` says which register of the stub this is. */
int bctr_check_writable_reg(const struct target *target, unsigned int reg,
			    const char *what);
int bctr_check_id(bctr_id id);

/* Rather than the sink, or a cell of a handle that has no slots. */
static inline bool is_counter(bctr_id id)
{
	return id && id < BCTR_MAX_CAPACITY;
}

static inline bool may_lack_block(const struct stub *stub)
{
	return stub->site.base == BCTR_BASE_TLS &&
	       !(stub->site.flags & BCTR_SITE_ATTACHED);
}

/* See write.c. */
static inline bool has_slow_arm(const struct stub *stub)
{
	return stub->n_coded && may_lack_block(stub);
}

static inline bool takes_code(const struct bctr_incr *incr)
{
	if (!is_counter(incr->id) && !(incr->flags & BCTR_INCR_PATCH_ID))
		return false;
	return incr->from_reg || incr->value || has_patchable_value(incr);
}

/* Picks the scratch registers, and where to save those that are not free. */
int bctr_plan(struct stub *stub, struct plan *plan);

/* All that a patch rewrites in one arm. `selector` may be NULL. */
void bctr_write_incr(struct code *code, const struct target *target,
		     const struct plan *plan, const struct selector *selector,
		     const struct bctr_incr *incr);

/* Writes or measures the whole stub. `patches` may be NULL. */
void bctr_write_stub(struct code *code, const struct stub *stub,
		     const struct plan *plan, struct bctr_patch *patches);

void bctr_write_poll(struct code *code, const struct stub *stub,
		     const struct plan *plan);

/* Measures, checks the room, and writes. Returns the length. */
int bctr_emit_planned(void *buf, size_t cap, const struct stub *stub,
		      const struct plan *plan, struct bctr_stub_info *info);

void bctr_record_patch(struct bctr_patch *patch, const struct stub *stub,
		       const struct plan *plan, const struct selector *selector,
		       const struct bctr_incr *incr);

/* Adds the increment's constant, times `sign`, to its static count. */
void bctr_count_static(const struct plan *plan, const struct bctr_incr *incr,
		       int sign);

#endif

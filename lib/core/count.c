// SPDX-License-Identifier: MIT
/* The slow paths of <benchctr/inline.h>, and of stubs. */
#include "lib/core/block.h"
#include "lib/core/fallback.h"
#include "lib/core/thread.h"

#include <errno.h>

/* After a failed attach, so that not every count pays for another try. */
#define COUNTS_BETWEEN_TRIES 4096
static THREAD_LOCAL unsigned int counts_until_retry;

/* Never inlined: it must see the thread pointer afresh on each call. */
__attribute__((noinline)) uint64_t *bctr_base_slow_(void)
{
	if (is_fallback(bctr_tls_base_)) {
		if (counts_until_retry)
			counts_until_retry--;
		else if (bctr_attach(false))
			counts_until_retry = COUNTS_BETWEEN_TRIES;
	}
	return bctr_tls_base_;
}

void bctr_add_slow_(bctr_id id, uint64_t n)
{
	uint64_t *base = bctr_base_slow_();

	base = __atomic_load_n(&header_of(base)->atomic_base, __ATOMIC_RELAXED);
	__atomic_fetch_add(&base[id], n, __ATOMIC_RELAXED);
}

/* Used: in benchctr.c only asm names it, which LTO cannot see. */
__attribute__((used)) long bctr_from_trampoline(uint64_t *regs, uintptr_t pc)
{
	struct thread *self = bctr_this_thread();

	if (!self)
		bctr_base_slow_();
	return self && self->on_poll ? self->on_poll(regs, pc) : 0;
}

bctr_id bctr_resolve_(const char *group, const char *name, int may_cache,
		      bctr_id *cache)
{
	int saved_errno = errno;
	bctr_id id;
	int err = bctr_register(group, name, &id);

	/*
	 * Registers the id before anyone counts with it. Pairs with the inlined
	 * load of BCTR_COUNT, which is relaxed: that thread reads nothing of
	 * the registry, and the address of its store depends on the id. So a
	 * fold that can see the count also sees a bctr_slots_in_use() that
	 * covers it.
	 */
	if (err != -ENOMEM && may_cache)
		__atomic_store_n(cache, id, __ATOMIC_RELEASE);
	errno = saved_errno;
	return id;
}

// SPDX-License-Identifier: MIT
/*
 * Read sections. liburcu aborts if it cannot map room for a thread. So when
 * address space is short, a thread does not register: it reads as a stray.
 * Strays are counted, and no grace period ends while there are any.
 */
#include "lib/core/rcu.h"
#include "lib/base/pages.h"
#include "lib/base/util.h"

#include <errno.h>
#include <urcu/urcu-bp.h>

/* What liburcu maps at once, when some 8,000 threads have read. */
#define ROOM_TO_REGISTER ((size_t)1 << 20)

static _Atomic unsigned int strays;
static THREAD_LOCAL volatile unsigned char stray_depth;

static bool has_room_to_register(void)
{
	int saved_errno = errno;
	void *room = bctr_map(ROOM_TO_REGISTER);

	bctr_unmap(room, ROOM_TO_REGISTER);
	errno = saved_errno;
	return room;
}

void bctr_rcu_read_lock(void)
{
	/* A signal handler that interrupts a stray is one too. */
	if (stray_depth || (!bctr_rcu_registered && !has_room_to_register())) {
		stray_depth++;
		/* Before the view is loaded. Pairs with bctr_rcu_wait(). */
		atomic_fetch_add(&strays, 1);
		return;
	}
	if (!bctr_rcu_registered)
		bctr_rcu_register();
	urcu_bp_read_lock();
}

void bctr_rcu_read_unlock(void)
{
	if (stray_depth) {
		/* After the reads of the view. Pairs with bctr_rcu_wait(). */
		atomic_fetch_sub(&strays, 1);
		stray_depth--;
	} else {
		urcu_bp_read_unlock();
	}
}

bool bctr_rcu_wait(void)
{
	int cancel;

	/* In the host's own read section, we would wait for ourselves. */
	if (!bctr_rcu_registered || urcu_bp_read_ongoing())
		return false;
	cancel = forbid_cancel();
	urcu_bp_synchronize_rcu();
	restore_cancel(cancel);
	/*
	 * After the new view is stored, so a stray that it misses sees that.
	 * Pairs with bctr_rcu_read_lock() and bctr_rcu_read_unlock().
	 */
	return !atomic_load(&strays);
}

void bctr_rcu_forget_strays(void)
{
	store_relaxed(&strays, stray_depth);
}

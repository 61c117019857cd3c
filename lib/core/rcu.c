// SPDX-License-Identifier: MIT
/*
 * liburcu across fork. A thread registers with it under a lock that its fork
 * hooks miss, and a child that inherits that lock held hangs at its first read,
 * or at exit. So registrations and forks wait for each other, but only briefly:
 * either side may be holding a lock of the host's that the other needs.
 *
 * It also aborts if it cannot map room for a thread. So when address space is
 * short, a thread does not register: it reads as a stray. Strays are counted,
 * and no grace period ends while there are any.
 */
#include "lib/core/rcu.h"
#include "lib/core/pages.h"
#include "lib/core/util.h"

#include <errno.h>
#include <unistd.h>
#include <urcu/urcu-bp.h>

#define PAUSE_US 100
#define MAX_PAUSES 200

/* What liburcu maps at once, when some 8,000 threads have read. */
#define ROOM_TO_REGISTER ((size_t)1 << 20)

static atomic_bool hooks_are_ours;
static _Atomic unsigned int forking, registering, strays;
static THREAD_LOCAL volatile unsigned char stray_depth;
static THREAD_LOCAL bool registered;

/* Another thread may start the library between the hooks of one fork. */
static THREAD_LOCAL bool holds_rcu_locks;

static void wait_for_none(_Atomic unsigned int *count)
{
	int saved_errno = errno, cancel = forbid_cancel();

	for (int i = 0; i < MAX_PAUSES && atomic_load(count); i++)
		usleep(PAUSE_US);
	restore_cancel(cancel);
	errno = saved_errno;
}

static void register_between_forks(void)
{
	/* Each side counts itself before it looks, so one sees the other. */
	atomic_fetch_add(&registering, 1);
	for (int tries = 0; tries < 10 && atomic_load(&forking); tries++) {
		atomic_fetch_sub(&registering, 1);
		wait_for_none(&forking);
		atomic_fetch_add(&registering, 1);
	}
	urcu_bp_register_thread();
	atomic_fetch_sub(&registering, 1);
	registered = true;
}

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
	if (stray_depth || (!registered && !has_room_to_register())) {
		stray_depth++;
		/* Before the view is loaded. Pairs with bctr_rcu_wait(). */
		atomic_fetch_add(&strays, 1);
		return;
	}
	if (!registered)
		register_between_forks();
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
	if (!registered || urcu_bp_read_ongoing())
		return false;
	cancel = forbid_cancel();
	urcu_bp_synchronize_rcu();
	restore_cancel(cancel);
	/* After the new view is stored: a stray that it misses sees that. */
	return !atomic_load(&strays);
}

void bctr_rcu_own_fork_hooks(bool ours)
{
	atomic_store(&hooks_are_ours, ours);
}

void bctr_rcu_before_fork(void)
{
	atomic_fetch_add(&forking, 1);
	wait_for_none(&registering);
	holds_rcu_locks = atomic_load(&hooks_are_ours);
	if (holds_rcu_locks)
		urcu_bp_before_fork();
}

void bctr_rcu_after_fork_in_parent(void)
{
	if (holds_rcu_locks)
		urcu_bp_after_fork_parent();
	atomic_fetch_sub(&forking, 1);
}

void bctr_rcu_after_fork_in_child(void)
{
	atomic_store(&forking, 0);
	atomic_store(&registering, 0);
	atomic_store(&strays, stray_depth);
	if (holds_rcu_locks)
		urcu_bp_after_fork_child();
}

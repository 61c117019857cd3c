// SPDX-License-Identifier: MIT
#include "lib/base/futex.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void bctr_futex_wait(_Atomic uint32_t *word, uint32_t seen,
		     uint64_t deadline_ns)
{
	struct timespec deadline = to_timespec(deadline_ns);
	int saved_errno = errno;

	syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, seen,
		deadline_ns ? &deadline : NULL, NULL, FUTEX_BITSET_MATCH_ANY);
	errno = saved_errno;
}

void bctr_futex_raise(_Atomic uint32_t *word)
{
	int saved_errno = errno;

	/*
	 * After the change. Pairs with park(), await(), wait_for_turn() or
	 * run_dumper().
	 */
	atomic_fetch_add(word, 1);
	syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
	errno = saved_errno;
}

void bctr_condition_wait(struct condition *condition, pthread_mutex_t *lock,
			 uint64_t deadline_ns)
{
	uint32_t seen = load_relaxed(&condition->changes);

	condition->n_waiters++;
	pthread_mutex_unlock(lock);
	bctr_futex_wait(&condition->changes, seen, deadline_ns);
	pthread_mutex_lock(lock);
	condition->n_waiters--;
}

void bctr_condition_broadcast(struct condition *condition)
{
	if (condition->n_waiters)
		bctr_futex_raise(&condition->changes);
}

/* SPDX-License-Identifier: MIT */
/*
 * Waits on the monotonic clock, which not every libc offers. They keep errno,
 * and are no cancellation points. A deadline of 0 means none.
 */
#ifndef LIB_BASE_FUTEX_H
#define LIB_BASE_FUTEX_H

#include "lib/base/util.h"

void bctr_futex_wait(_Atomic uint32_t *word, uint32_t seen,
		     uint64_t deadline_ns);
void bctr_futex_raise(_Atomic uint32_t *word);

/* A condition variable that starts as zeros. Both calls expect its lock. */
struct condition {
	_Atomic uint32_t changes;
	unsigned int n_waiters;
};

void bctr_condition_wait(struct condition *condition, pthread_mutex_t *lock,
			 uint64_t deadline_ns);
void bctr_condition_broadcast(struct condition *condition);

#endif

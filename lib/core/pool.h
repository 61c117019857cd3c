/* SPDX-License-Identifier: MIT */
/*
 * A view's pool: the counts of exited threads. All of this needs
 * bctr_fold_lock.
 */
#ifndef LIB_CORE_POOL_H
#define LIB_CORE_POOL_H

#include "lib/core/view.h"

/* Makes `next` the pool of `old` plus the dead threads. False if no memory. */
bool bctr_pool_fold(struct view *next, const struct view *old,
		    struct thread *dead);

/* Makes it current for readers outside. */
void bctr_pool_show(const struct view *next, struct thread *dead);

/* Once `old` has no reader: brings its pool level, and clears the blocks. */
void bctr_pool_settle(const struct view *old, struct thread *dead);

#endif

/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_VIEW_H
#define LIB_CORE_VIEW_H

#include "lib/core/thread.h"

#include <benchctr/common.h>

/* What readers sum: the pool of exited threads, and every block outside it. */
struct view {
	uint64_t generation;
	uint64_t *pool;
	size_t pool_slots; /* the rest are 0 */
	_Atomic size_t readers;
};

/*
 * A read section. It takes no lock and makes no system call. No one waits for
 * it.
 */
struct view *bctr_view_enter(void);
void bctr_view_leave(struct view *view);

/* The same, but it leaves folding to others. */
void bctr_view_leave_quickly(struct view *view);

static inline bool view_counts(const struct view *view, struct thread *thread)
{
	/*
	 * Before its fields and block are read. Pairs with bctr_record_open().
	 */
	return load_acquire(&thread->folded_in) > view->generation &&
	       !thread->excluded;
}

/* Sets totals[0, n) to the view's sums, without the fallback block. */
void bctr_view_sum(const struct view *view, uint64_t *totals, size_t n);

/* Guards folds and writes to the views. Taken with signals blocked. */
extern pthread_mutex_t bctr_fold_lock;

enum fold_mode {
	FOLD_IF_DUE, /* one batch, if enough threads have ended; never waits */
	FOLD_NOW, /* one batch, however small, for an attach that failed */
	FOLD_BACKLOG, /* all that is due, as far as readers allow; never waits
		       */
};

/* Moves ended threads into the pool, so that their blocks can be reused. */
void bctr_fold(enum fold_mode mode);

void bctr_view_after_fork(void);

#endif

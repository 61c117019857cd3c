// SPDX-License-Identifier: MIT
/*
 * Why a total never dips, and never counts twice.
 *
 * A view names a generation, and its pool holds the counts of exactly those
 * threads whose `folded_in` is at most that. A reader adds the blocks of all
 * the others, so it meets each thread once. A fold marks dead threads with the
 * next generation, which changes nothing for the current view, then publishes
 * that generation and its pool in one store.
 *
 * Only when the old view has no reader are the marked blocks cleared, and its
 * pool changed: this is read-copy-update, with a count of readers in each view
 * for the grace period. New readers join the new view, so the old count falls
 * to 0 by itself, and no one ever waits for that. Two views take turns, so
 * until then there is no further fold.
 */
#include "lib/core/view.h"
#include "lib/core/dead.h"
#include "lib/core/hooks.h"
#include "lib/core/pool.h"

#include <errno.h>
#include <string.h>

#define FOLD_WAIT_NS (100 * NS_PER_MS)

/* A child takes the other pair, as a reader that it inherits may go on. */
static struct view views[4];
static struct view *_Atomic current = &views[0];

pthread_mutex_t bctr_fold_lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *folded; /* in the pool, but the old view may be in use */

static struct view *current_view(void)
{
	/* Before the pool is read. Pairs with publish_view(). */
	struct view *view = atomic_load(&current);

	tsan_acquire(&current);
	return view;
}

struct view *bctr_view_enter(void)
{
	struct view *view = load_relaxed(&current);

	for (;;) {
		struct view *joined = view;

		/*
		 * Before the look below. Pairs with reclaim(): one sees the
		 * other.
		 */
		atomic_fetch_add(&joined->readers, 1);
		view = current_view();
		if (view == joined)
			return view;
		bctr_view_leave_quickly(joined);
	}
}

void bctr_view_leave_quickly(struct view *view)
{
	/* After all reads of the view. Pairs with reclaim(). */
	tsan_release(&view->readers);
	atomic_fetch_sub(&view->readers, 1);
}

void bctr_view_leave(struct view *view)
{
	bctr_view_leave_quickly(view);
	bctr_fold(FOLD_BACKLOG);
}

static struct view *other_view(const struct view *view)
{
	return &views[(view - views) ^ 1];
}

/* Expects bctr_fold_lock, and no reader in the view that is not current. */
static bool publish_view(struct thread *dead)
{
	const struct view *old = load_relaxed(&current);
	struct view *next = other_view(old);

	if (!bctr_pool_fold(next, old, dead)) {
		bctr_dead_put_back(dead);
		return false;
	}
	bctr_pool_show(next, dead);
	for (struct thread *thread = dead; thread; thread = thread->link)
		store_relaxed(&thread->folded_in, next->generation);
	run_hooks(fold, dead, next->generation);
	/* Publishes the pool and the marks. Pairs with current_view(). */
	tsan_release(&current);
	atomic_store(&current, next);
	folded = dead;
	return true;
}

/* Expects bctr_fold_lock. Returns whether the old view is now out of use. */
static bool reclaim(void)
{
	const struct view *view = load_relaxed(&current);
	struct view *old = other_view(view);

	if (!folded)
		return true;
	/*
	 * After publish_view(), and before the old view changes. Pairs with
	 * bctr_view_enter() and bctr_view_leave_quickly().
	 */
	if (atomic_load(&old->readers))
		return false;
	tsan_acquire(&old->readers);
	bctr_pool_settle(old, folded);
	bctr_threads_recycle(folded);
	folded = NULL;
	return true;
}

static bool fold_is_due(enum fold_mode mode)
{
	return mode == FOLD_NOW || bctr_census_is_due() ||
	       bctr_threads_exiting() >= FOLD_THRESHOLD;
}

static bool take_fold_lock(enum fold_mode mode)
{
	struct timespec limit;

	if (mode != FOLD_NOW)
		return pthread_mutex_trylock(&bctr_fold_lock) == 0;
	/* The fold under way may be about to free the block that we lack. */
	limit = to_timespec(clock_ns(CLOCK_REALTIME) + FOLD_WAIT_NS);
	return pthread_mutex_timedlock(&bctr_fold_lock, &limit) == 0;
}

static void fold(enum fold_mode mode)
{
	size_t batches = 1;

	/* Bounded, or a stream of short threads could keep a reader here. */
	if (mode == FOLD_BACKLOG)
		batches += bctr_threads_attached() / FOLD_BATCH;
	while (reclaim() && batches-- && fold_is_due(mode)) {
		struct thread *dead = bctr_dead_collect(mode == FOLD_NOW ||
							bctr_census_is_due());

		if (!dead || !publish_view(dead))
			break;
	}
}

void bctr_fold(enum fold_mode mode)
{
	int saved_errno = errno;
	sigset_t saved;

	if (!fold_is_due(mode))
		return;
	block_signals(&saved);
	if (take_fold_lock(mode)) {
		fold(mode);
		pthread_mutex_unlock(&bctr_fold_lock);
	}
	restore_signals(&saved);
	errno = saved_errno;
}

void bctr_view_after_fork(void)
{
	struct view *old = load_relaxed(&current);
	struct view *pair = &views[((old - views) & 2) ^ 2];

	bctr_fold_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	folded = NULL;
	bctr_dead_after_fork();
	memset(pair, 0, 2 * sizeof(*pair));
	store_relaxed(&current, pair);
}

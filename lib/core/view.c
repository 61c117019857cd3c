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
 * Only when no reader can hold the old view are the marked blocks cleared, and
 * the old pool changed. Two views take turns, so until then there is no
 * further fold. A count of readers shows it without a wait, which an attach
 * cannot afford; when readers keep overlapping, one of them waits for RCU.
 */
#include "lib/core/view.h"
#include "lib/core/dead.h"
#include "lib/core/hooks.h"
#include "lib/core/pool.h"
#include "lib/core/rcu.h"

#include <errno.h>
#include <string.h>

#define FOLD_WAIT_NS (100 * NS_PER_MS)

static struct view views[2];
static struct view *_Atomic current = &views[0];
static _Atomic size_t readers;

/* Guards `folded` and writes to the views. No one waits long for it. */
static pthread_mutex_t fold_lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *folded; /* in the pool, but the old view may be in use */

const struct view *bctr_view_enter(void)
{
	const struct view *view;

	bctr_rcu_read_lock();
	/*
	 * Both are sequentially consistent, as are their partners in
	 * publish() and reclaim(): a fold that sees no reader has a view that
	 * the next reader sees. The load also comes before the pool is read.
	 */
	atomic_fetch_add(&readers, 1);
	view = atomic_load(&current);
	tsan_acquire(&current);
	return view;
}

void bctr_view_leave_quickly(void)
{
	/* After all reads of the view. Pairs with reclaim(). */
	tsan_release(&readers);
	atomic_fetch_sub(&readers, 1);
	bctr_rcu_read_unlock();
}

void bctr_view_leave(void)
{
	bctr_view_leave_quickly();
	bctr_fold(FOLD_BACKLOG);
}

static struct view *other_view(const struct view *view)
{
	return &views[view == &views[0]];
}

/* Expects fold_lock, and no reader in the view that is not current. */
static bool publish(struct thread *dead)
{
	const struct view *old = load_relaxed(&current);
	struct view *next = other_view(old);

	if (!bctr_pool_fold(next, old, dead)) {
		bctr_dead_put_back(dead);
		return false;
	}
	next->generation = old->generation + 1;
	for (struct thread *thread = dead; thread; thread = thread->link)
		store_relaxed(&thread->folded_in, next->generation);
	run_hooks(fold, dead, next->generation);
	/* Publishes the pool and the marks. Pairs with bctr_view_enter(). */
	tsan_release(&current);
	atomic_store(&current, next);
	folded = dead;
	return true;
}

/* Expects fold_lock. Returns whether the old view is now out of use. */
static bool reclaim(enum fold_mode mode)
{
	const struct view *view = load_relaxed(&current);

	if (!folded)
		return true;
	/* After publish(). Pairs with bctr_view_enter(). */
	if (atomic_load(&readers) && (mode != FOLD_BACKLOG || !bctr_rcu_wait()))
		return false;
	/*
	 * Orders the old view's reads before it changes, also where liburcu's
	 * barriers are not seen. Pairs with bctr_view_leave_quickly().
	 */
	(void)load_acquire(&readers);
	bctr_pool_settle(other_view(view), view, folded);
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
		return pthread_mutex_trylock(&fold_lock) == 0;
	/* The fold under way may be about to free the block that we lack. */
	limit = to_timespec(clock_ns(CLOCK_REALTIME) + FOLD_WAIT_NS);
	return pthread_mutex_timedlock(&fold_lock, &limit) == 0;
}

void bctr_fold(enum fold_mode mode)
{
	int saved_errno = errno;
	size_t batches = 1;

	if (!fold_is_due(mode) || !take_fold_lock(mode))
		return;
	/* Bounded, or a stream of short threads could keep a reader here. */
	if (mode == FOLD_BACKLOG)
		batches += bctr_threads_attached() / FOLD_BATCH;
	while (reclaim(mode) && batches-- && fold_is_due(mode)) {
		struct thread *dead = bctr_dead_collect(mode == FOLD_NOW ||
							bctr_census_is_due());

		if (!dead || !publish(dead))
			break;
	}
	pthread_mutex_unlock(&fold_lock);
	errno = saved_errno;
}

void bctr_view_after_fork(void)
{
	fold_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	folded = NULL;
	store_relaxed(&readers, 0);
	bctr_dead_after_fork();
	bctr_pool_drop(load_relaxed(&current));
	/* The other one may be half built: its pool is abandoned. */
	memset(views, 0, sizeof(views));
}

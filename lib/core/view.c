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
 * the old pool overwritten. Two views take turns, so until then there is no
 * further fold. A count of readers shows it without a wait, which an attach
 * cannot afford; when readers keep overlapping, one of them waits for RCU.
 */
#include "lib/core/view.h"
#include "lib/core/block.h"
#include "lib/core/pages.h"
#include "lib/core/rcu.h"
#include "lib/core/registry.h"
#include "lib/init.h"

#include <errno.h>
#include <string.h>
#include <urcu/urcu-bp.h>

/* A fold copies the pool, so it waits for this many threads to share that. */
#define FOLD_THRESHOLD 64
#define POOL_STEP 8192
#define FOLD_WAIT_NS (100 * NS_PER_MS)

static struct view views[2];
static struct view *_Atomic current = &views[0];
static _Atomic size_t readers;

/* A thread that first counts after its destructors is found by a census. */
static _Atomic size_t census_at = FOLD_THRESHOLD;

/* Guards `folded` and writes to the views. No one waits long for it. */
static pthread_mutex_t fold_lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *folded; /* in the pool, but the old view may be in use */

const struct view *bctr_view_enter(void)
{
	bctr_rcu_read_lock();
	/*
	 * Both are sequentially consistent, as are their partners in
	 * publish() and reclaim(): a fold that sees no reader has a view that
	 * the next reader sees.
	 */
	atomic_fetch_add(&readers, 1);
	return atomic_load(&current);
}

void bctr_view_leave_quickly(void)
{
	atomic_fetch_sub(&readers, 1);
	urcu_bp_read_unlock();
}

void bctr_view_leave(void)
{
	bctr_view_leave_quickly();
	bctr_fold(FOLD_BACKLOG);
}

static void copy_pool(const struct view *view, uint64_t *totals, size_t n)
{
	size_t pooled = min_size(n, view->pool_slots);

	if (pooled)
		memcpy(totals, view->pool, pooled * sizeof(*totals));
	memset(totals + pooled, 0, (n - pooled) * sizeof(*totals));
}

void bctr_view_sum(const struct view *view, uint64_t *totals, size_t n)
{
	const uint64_t *bases[SUM_WIDTH];
	size_t n_bases = 0;

	copy_pool(view, totals, n);
	for_each_thread(thread) {
		if (view_counts(view, thread))
			bases[n_bases++] = thread->base;
		if (n_bases == SUM_WIDTH) {
			bctr_blocks_sum(totals, n, bases, n_bases);
			n_bases = 0;
		}
	}
	bctr_blocks_sum(totals, n, bases, n_bases);
}

/* Expects fold_lock. Links up to a batch of dead threads. */
static struct thread *collect_dead(bool census)
{
	struct thread *dead = NULL;
	size_t n_dead = 0, n_alive = 0;

	for_each_thread(thread) {
		/* Pairs with the release in attach_new(). */
		if (load_acquire(&thread->folded_in) != NOT_FOLDED)
			continue;
		if ((!census && !load_relaxed(&thread->exiting)) ||
		    !bctr_thread_is_gone(thread->tid)) {
			n_alive++;
			continue;
		}
		thread->link = dead;
		dead = thread;
		if (++n_dead == FOLD_BATCH)
			return dead;
	}
	/* Doubling keeps a census at a constant cost per attach. */
	if (census || 2 * n_alive + FOLD_THRESHOLD < load_relaxed(&census_at))
		store_relaxed(&census_at, 2 * n_alive + FOLD_THRESHOLD);
	return dead;
}

static void drop_pool(struct view *view)
{
	struct view old = *view;

	*view = (struct view){ 0 };
	bctr_unmap(old.pool, old.pool_slots * sizeof(uint64_t));
}

/* Expects fold_lock, and no reader in the view that is not current. */
static bool publish(struct thread *dead)
{
	const struct view *old = load_relaxed(&current);
	struct view *next = &views[old == &views[0]];
	size_t slots = bctr_slots_in_use();

	if (next->pool_slots < slots) {
		size_t room = round_up(slots, POOL_STEP);

		drop_pool(next);
		next->pool = bctr_map(room * sizeof(uint64_t));
		if (!next->pool)
			return false;
		next->pool_slots = room;
	}
	next->generation = old->generation + 1;
	copy_pool(old, next->pool, slots);
	for (struct thread *thread = dead; thread; thread = thread->link) {
		const uint64_t *base = thread->base;

		if (!thread->excluded)
			bctr_blocks_sum(next->pool, slots, &base, 1);
		store_relaxed(&thread->folded_in, next->generation);
	}
	bctr_on_fold(dead, next->generation);
	/* Orders the pool and the marks before bctr_view_enter()'s load. */
	atomic_store(&current, next);
	folded = dead;
	return true;
}

/* Expects fold_lock. Returns whether the old view is now out of use. */
static bool reclaim(enum fold_mode mode)
{
	if (!folded)
		return true;
	if (atomic_load(&readers)) {
		int cancel;

		/* In the host's own read section, we would wait for ourselves.
		 */
		if (mode != FOLD_BACKLOG || urcu_bp_read_ongoing())
			return false;
		cancel = forbid_cancel();
		urcu_bp_synchronize_rcu();
		restore_cancel(cancel);
	}
	bctr_threads_recycle(folded);
	folded = NULL;
	return true;
}

static bool census_is_due(void)
{
	return bctr_threads_attached() >= load_relaxed(&census_at);
}

static bool fold_is_due(enum fold_mode mode)
{
	return mode == FOLD_NOW || census_is_due() ||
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
		struct thread *dead =
			collect_dead(mode == FOLD_NOW || census_is_due());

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
	store_relaxed(&census_at, FOLD_THRESHOLD);
	drop_pool(load_relaxed(&current));
	/* The other one may be half built: its pool is abandoned. */
	memset(views, 0, sizeof(views));
}

// SPDX-License-Identifier: MIT
/* The process's totals: a cover for each group, opened anew if it is lost. */
#include "lib/core/hooks.h"
#include "lib/pmu/cover.h"
#include "lib/pmu/threads.h"

/*
 * Guards the next two. Taken with signals blocked, as a handler may attach.
 * Nothing nests inside it.
 */
static pthread_mutex_t totals_lock = PTHREAD_MUTEX_INITIALIZER;
static struct cover covers[BCTR_MAX_EVENTS]; /* at its first event's index */
static struct event_sum past[BCTR_MAX_EVENTS];

/* The most shown so far, as estimates and differences can fall. */
static _Atomic uint64_t total_peaks[BCTR_MAX_EVENTS];
static _Atomic uint64_t rest_peaks[BCTR_MAX_EVENTS];

/* Its counts go on from the totals so far. */
static int reopen_cover(size_t at, struct event_sum *sums, bool is_only_thread)
{
	struct cover *cover = &covers[at];
	int err;

	bctr_cover_close(cover);
	err = bctr_cover_open(cover, is_only_thread);
	if (err == -ENO_INHERIT)
		atomic_store(&bctr_event_set.wants_shares, true);
	bctr_cover_read(cover, sums + at);
	for (size_t i = at; i < at + cover->length; i++) {
		uint64_t total = load_relaxed(&total_peaks[i]);

		past[i].count += total - sums[i].count;
		sums[i].count = total;
	}
	return err;
}

static int read_totals(struct event_sum *sums, size_t n, bool is_only_thread)
{
	int err = 0;

	for (size_t at = 0; at < n; at += covers[at].length) {
		struct cover *cover = &covers[at];
		bool can_open = false;

		cover->events = bctr_event_set.events + at;
		cover->length = bctr_group_length(cover->events, n - at);
		cover->past = past + at;
		for (size_t i = 0; i < cover->length; i++)
			can_open |= !cover->events[i].error;
		if (bctr_cover_read(cover, sums + at) ||
		    (can_open && !cover->opened_ns))
			err = reopen_cover(at, sums, is_only_thread) ?: err;
	}
	for (size_t i = 0; i < n; i++) {
		sums[i].count = raise_to(
			&total_peaks[i],
			(int64_t)sums[i].count < 0 ? 0 : sums[i].count);
		/* These outlast the meters that they came from. */
		past[i].counted = sums[i].counted;
		past[i].scaled = sums[i].scaled;
	}
	return err;
}

int bctr_pmu_read_totals(struct event_sum *sums, size_t n)
{
	sigset_t saved;
	int err;

	if (!n)
		return 0;
	lock_masked(&totals_lock, &saved);
	/* The set may have been dropped meanwhile. */
	err = read_totals(sums, min_size(n, events_in_use()), false);
	unlock_masked(&totals_lock, &saved);
	return err;
}

int bctr_pmu_refresh(void)
{
	struct event_sum sums[BCTR_MAX_EVENTS];

	return bctr_pmu_read_totals(sums, events_in_use());
}

/*
 * The shares were read after the totals, so the rest is never too high, and
 * neither is its peak.
 */
void bctr_pmu_reconcile(struct event_sum *totals,
			const struct event_sum *shares, struct event_sum *rest,
			size_t n)
{
	for (size_t i = 0; i < n; i++) {
		uint64_t shared = shares[i].count;

		rest[i] = totals[i];
		rest[i].count =
			raise_to(&rest_peaks[i],
				 max_u64(totals[i].count, shared) - shared);
		totals[i].count = shared + rest[i].count;
		totals[i].counted |= shares[i].counted;
		totals[i].scaled |= shares[i].scaled;
		raise_to(&total_peaks[i], totals[i].count);
	}
}

/* Expects totals_lock. A cover that is not open yet will find the thread. */
static void leave_out_of_covers(uint64_t serial, pid_t maker)
{
	for (size_t at = 0; at < events_in_use(); at++)
		if (covers[at].opened_ns)
			bctr_cover_leave_out(&covers[at], gettid(), serial,
					     maker);
}

void bctr_pmu_leave_out_this_thread(pid_t maker)
{
	sigset_t saved;

	lock_masked(&totals_lock, &saved);
	if (!bctr_own_threads_join())
		for (size_t i = 0; i < BCTR_MAX_EVENTS; i++)
			past[i].error = past[i].error ?: -ENOT_LEFT_OUT;
	leave_out_of_covers(0, events_in_use() && maker &&
					       bctr_is_own_thread(maker) ?
				       maker :
				       0);
	unlock_masked(&totals_lock, &saved);
}

/* Expects totals_lock. */
static void forget(void)
{
	for (size_t i = 0; i < events_in_use(); i++) {
		bctr_cover_close(&covers[i]);
		covers[i].parts = NULL;
		past[i] = (struct event_sum){ 0 };
		store_relaxed(&total_peaks[i], 0);
		store_relaxed(&rest_peaks[i], 0);
	}
}

void bctr_pmu_drop_all(void)
{
	sigset_t saved;

	bctr_shares_drop();
	lock_masked(&totals_lock, &saved);
	forget();
	store_relaxed(&bctr_event_set.n, 0);
	store_relaxed(&bctr_event_set.crowded, false);
	store_relaxed(&bctr_event_set.wants_shares, false);
	unlock_masked(&totals_lock, &saved);
}

static void on_attach(struct thread *thread)
{
	/*
	 * Orders its attach before the look at the events. Pairs with
	 * bctr_pmu_open_shares().
	 */
	atomic_thread_fence(memory_order_seq_cst);
	if (!events_in_use() || bctr_is_own_thread(thread->tid))
		return;
	if (!thread->excluded) {
		bctr_share_open(thread);
		return;
	}
	pthread_mutex_lock(&totals_lock);
	leave_out_of_covers(thread->serial, 0);
	pthread_mutex_unlock(&totals_lock);
}

/* The descriptors that the child inherits go on counting the parent. */
static void totals_after_fork(void)
{
	struct event_sum sums[BCTR_MAX_EVENTS];

	totals_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_shares_after_fork();
	forget();
	bctr_covers_after_fork();
	bctr_own_threads_after_fork();
	bctr_groups_after_fork();
	bctr_event_set_after_fork();
	read_totals(sums, events_in_use(), true);
	if (bctr_this_thread())
		on_attach(bctr_this_thread());
}

HOOK_INTO_CORE(.attach = on_attach, .fold = bctr_pmu_fold,
	       .recycle = bctr_share_drop, .after_fork = totals_after_fork)

// SPDX-License-Identifier: MIT
/*
 * An attached thread's own meters, which only the view by thread needs. It
 * opens them when it attaches, and whoever adds events does for threads that
 * attached before. They close when its block is reused, or sooner if
 * descriptors run short and the thread is gone.
 */
#include "lib/base/pages.h"
#include "lib/pmu/meter.h"
#include "lib/pmu/threads.h"

#include <errno.h>

/* Never freed. A group's descriptors start at the index of its first event. */
struct thread_events {
	/* Guards the rest, over perf's calls alone. Nothing nests inside it. */
	pthread_mutex_t lock;
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	struct scaler scalers[BCTR_MAX_EVENTS];
};

typedef void (*meter_action)(struct thread *thread, const struct meter *meter);

/* Guards the arena and the setting of thread->events. Nothing nests inside. */
static pthread_mutex_t arena_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena share_arena;

/* A thread had no memory for its events, nor so to record that in. */
static atomic_bool missed_a_thread;

static bool make_events(struct thread *thread)
{
	struct thread_events *events;
	sigset_t saved;

	if (load_relaxed(&thread->events))
		return true;
	lock_masked(&arena_lock, &saved);
	events = load_relaxed(&thread->events);
	if (!events &&
	    (events = bctr_arena_alloc(&share_arena, sizeof(*events)))) {
		pthread_mutex_init(&events->lock, NULL);
		/* Publishes the lock. Pairs with visit_meters(). */
		store_release(&thread->events, events);
	}
	unlock_masked(&arena_lock, &saved);
	return events;
}

/* Calls `act` on each meter under the lock. True if one lacks descriptors. */
static bool visit_meters(struct thread *thread, size_t n, meter_action act,
			 struct event_sum *sums)
{
	/* Before the lock is taken. Pairs with make_events(). */
	struct thread_events *events = n ? load_acquire(&thread->events) : NULL;
	struct meter meter;
	bool lacks = false;

	if (!events)
		return false;
	pthread_mutex_lock(&events->lock);
	for (size_t at = 0; at < n; at += meter.length) {
		meter.events = bctr_event_set.events + at;
		meter.descriptors = events->descriptors + at;
		meter.scalers = events->scalers + at;
		meter.length = bctr_group_length(meter.events, n - at);
		act(thread, &meter);
		lacks |= lacks_descriptors(meter.scalers->failure);
	}
	for (size_t i = 0; sums && i < n; i++)
		bctr_event_sum_add(&sums[i], &events->scalers[i].sum);
	pthread_mutex_unlock(&events->lock);
	return lacks;
}

/* Whether it would make the totals take turns, for a view that no one wants. */
static bool crowds_the_pmu(const struct meter *meter)
{
	if (!bctr_event_set.crowded || bctr_event_set.wants_shares)
		return false;
	for (size_t i = 0; i < meter->length; i++)
		if (!meter->events[i].error &&
		    bctr_is_hardware(&meter->events[i].code))
			return true;
	return false;
}

static void open_meter(struct thread *thread, const struct meter *meter)
{
	bool own = thread == bctr_this_thread();

	if (crowds_the_pmu(meter)) {
		bctr_meter_close(meter);
		meter->scalers->failure = -ECROWDED;
	} else if (!meter->scalers->n_open &&
		   (own || !load_relaxed(&thread->exiting))) {
		meter->scalers->failure = bctr_meter_open(
			meter, own ? 0 : thread->tid, OPEN_FOR_SHARE);
	}
}

/* What it misses until it opens again is missing for good. */
static void read_meter(const struct meter *meter)
{
	int failure = bctr_meter_read(meter) ?: meter->scalers->failure;

	meter->scalers->failure = failure;
	for (size_t i = 0; failure && i < meter->length; i++)
		meter->scalers[i].sum.error = failure;
}

static void renew_meter(struct thread *thread, const struct meter *meter)
{
	read_meter(meter);
	open_meter(thread, meter);
}

static void read_or_retry(struct thread *thread, const struct meter *meter)
{
	read_meter(meter);
	if (meter->scalers->failure)
		open_meter(thread, meter);
}

static void close_if_gone(struct thread *thread, const struct meter *meter)
{
	if (meter->scalers->n_open && load_relaxed(&thread->exiting) &&
	    bctr_thread_is_gone(thread->tid)) {
		read_meter(meter);
		bctr_meter_close(meter);
	}
}

bool bctr_pmu_close_dead(void)
{
	if (!bctr_threads_exiting())
		return false;
	for_each_thread(thread)
		if (load_relaxed(&thread->exiting))
			visit_meters(thread, events_in_use(), close_if_gone,
				     NULL);
	return true;
}

void bctr_share_open(struct thread *thread)
{
	size_t n = events_in_use();

	if (!make_events(thread))
		atomic_store(&missed_a_thread, true);
	else if (visit_meters(thread, n, renew_meter, NULL) &&
		 bctr_pmu_close_dead())
		visit_meters(thread, n, open_meter, NULL);
}

void bctr_pmu_open_shares(void)
{
	struct view *view;

	/*
	 * Orders the new events before the look at the threads. Pairs with
	 * on_attach(): we see a thread attached, or it sees the events.
	 */
	atomic_thread_fence(memory_order_seq_cst);
	if (!events_in_use() || !bctr_threads_attached())
		return;
	view = bctr_view_enter();
	for_each_thread(thread)
		if (view_counts(view, thread) &&
		    !load_relaxed(&thread->exiting) &&
		    !bctr_is_own_thread(thread->tid))
			bctr_share_open(thread);
	bctr_view_leave(view);
}

void bctr_pmu_want_shares(void)
{
	if (!atomic_exchange(&bctr_event_set.wants_shares, true) &&
	    bctr_event_set.crowded)
		bctr_pmu_open_shares();
}

void bctr_pmu_read_thread(struct thread *thread, struct event_sum *sums,
			  size_t n)
{
	visit_meters(thread, n, read_or_retry, sums);
	if (atomic_load(&missed_a_thread))
		for (size_t i = 0; i < n; i++)
			sums[i].error = sums[i].error ?: -ENOMEM;
}

static void forget_meter(struct thread *thread, const struct meter *meter)
{
	bctr_meter_close(meter);
	for (size_t i = 0; i < meter->length; i++)
		meter->scalers[i] = (struct scaler){ 0 };
}

void bctr_share_drop(struct thread *thread)
{
	visit_meters(thread, events_in_use(), forget_meter, NULL);
}

void bctr_shares_drop(void)
{
	atomic_store(&missed_a_thread, false);
	for_each_thread(thread)
		bctr_share_drop(thread);
	bctr_pmu_empty_pool();
}

void bctr_shares_after_fork(void)
{
	arena_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	share_arena = (struct arena){ 0 };
	for_each_thread(thread)
		if (thread->events)
			pthread_mutex_init(&thread->events->lock, NULL);
	bctr_shares_drop();
}

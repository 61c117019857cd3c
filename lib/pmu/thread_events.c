// SPDX-License-Identifier: MIT
/*
 * One thread's descriptors. It opens its own when it attaches, and whoever adds
 * events opens them for threads that attached before. They close when its block
 * is reused, or sooner if descriptors run short and the thread is gone.
 */
#include "lib/pmu/thread_events.h"
#include "lib/base/pages.h"
#include "lib/core/hooks.h"

#include <errno.h>

/* Never freed. A group's descriptors start at the index of its first event. */
struct thread_events {
	/* Guards the rest, over perf's calls alone. Nothing nests inside it. */
	pthread_mutex_t lock;
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	struct scaler scalers[BCTR_MAX_EVENTS];
};

/* A group of the process's events, on one thread. */
struct group {
	struct thread *thread;
	const struct event *events;
	struct descriptor *descriptors;
	struct scaler *scalers;
	size_t length;
};

/* Guards the arena and the setting of thread->events. Nothing nests inside. */
static pthread_mutex_t arena_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena arena;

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
	if (!events && (events = bctr_arena_alloc(&arena, sizeof(*events)))) {
		pthread_mutex_init(&events->lock, NULL);
		/* Publishes the lock. Pairs with visit_groups(). */
		store_release(&thread->events, events);
	}
	unlock_masked(&arena_lock, &saved);
	return events;
}

/* Calls `act` on each group under the lock, and returns the first failure. */
static int visit_groups(struct thread *thread, size_t n,
			void (*act)(const struct group *),
			struct event_sum *sums)
{
	/* Before the lock is taken. Pairs with make_events(). */
	struct thread_events *events = n ? load_acquire(&thread->events) : NULL;
	struct group group = { .thread = thread };
	int failure = 0;

	if (!events)
		return 0;
	pthread_mutex_lock(&events->lock);
	for (size_t at = 0; at < n; at += group.length) {
		group.events = bctr_event_set.events + at;
		group.descriptors = events->descriptors + at;
		group.scalers = events->scalers + at;
		group.length = bctr_group_length(group.events, n - at);
		act(&group);
		failure = failure ?: group.scalers->failure;
	}
	for (size_t i = 0; sums && i < n; i++)
		bctr_event_sum_add(&sums[i], &events->scalers[i].sum);
	pthread_mutex_unlock(&events->lock);
	return failure;
}

static void close_group(const struct group *group)
{
	int n_open = group->scalers->n_open;

	group->scalers->n_open = 0;
	bctr_group_close(group->descriptors, n_open);
}

/* What it misses until it opens again is missing for good. */
static void note_failure(const struct group *group)
{
	for (size_t i = 0; group->scalers->failure && i < group->length; i++)
		group->scalers[i].sum.error = group->scalers->failure;
}

static void read_group(const struct group *group)
{
	struct scaler *leader = group->scalers;
	struct group_reading reading;
	size_t member = 0;

	if (!leader->n_open)
		return;
	leader->failure = bctr_descriptor_is_ours(group->descriptors) ?
				  bctr_group_read(group->descriptors,
						  leader->n_open, &reading) :
				  -EBADF;
	if (leader->failure) {
		close_group(group);
		return;
	}
	for (size_t i = 0; i < group->length; i++)
		if (!group->events[i].error)
			bctr_scaler_update(&group->scalers[i],
					   reading.counts[member++], &reading);
}

static void open_group(const struct group *group)
{
	struct thread *thread = group->thread;
	bool own = thread == bctr_this_thread();
	int opened;

	if (group->scalers->n_open || (!own && load_relaxed(&thread->exiting)))
		return;
	opened = bctr_group_open(group->events, group->length, thread->tid,
				 OPEN_TO_COUNT, group->descriptors);
	group->scalers->n_open = opened < 0 ? 0 : opened;
	/* It ended before the events began, and its tid may be a stranger's. */
	if (opened == -ESRCH || (!own && bctr_thread_is_gone(thread->tid))) {
		close_group(group);
		return;
	}
	group->scalers->failure = opened < 0 ? opened : 0;
	for (size_t i = 0; i < group->length; i++)
		bctr_scaler_restart(&group->scalers[i]);
}

/* Opens again what the host has closed. */
static void renew_group(const struct group *group)
{
	read_group(group);
	note_failure(group);
	open_group(group);
}

static void read_or_retry(const struct group *group)
{
	read_group(group);
	note_failure(group);
	if (lacks_descriptors(group->scalers->failure))
		open_group(group);
}

static void close_if_gone(const struct group *group)
{
	if (group->scalers->n_open && load_relaxed(&group->thread->exiting) &&
	    bctr_thread_is_gone(group->thread->tid)) {
		read_group(group);
		close_group(group);
	}
}

bool bctr_pmu_close_dead(void)
{
	if (!bctr_threads_exiting())
		return false;
	for_each_thread(thread)
		if (load_relaxed(&thread->exiting))
			visit_groups(thread, events_in_use(), close_if_gone,
				     NULL);
	return true;
}

int bctr_pmu_open(struct thread *thread)
{
	size_t n;
	int err;

	/*
	 * Orders its attach before the look at the events. Pairs with
	 * open_on_attached_threads().
	 */
	atomic_thread_fence(memory_order_seq_cst);
	n = events_in_use();
	if (!n || thread->excluded)
		return 0;
	if (!make_events(thread)) {
		atomic_store(&missed_a_thread, true);
		return -ENOMEM;
	}
	err = visit_groups(thread, n, renew_group, NULL);
	if (lacks_descriptors(err) && bctr_pmu_close_dead())
		err = visit_groups(thread, n, open_group, NULL);
	return err;
}

void bctr_pmu_read_thread(struct thread *thread, struct event_sum *sums,
			  size_t n)
{
	visit_groups(thread, n, read_or_retry, sums);
	if (atomic_load(&missed_a_thread))
		for (size_t i = 0; i < n; i++)
			sums[i].error = sums[i].error ?: -ENOMEM;
}

static void forget_group(const struct group *group)
{
	close_group(group);
	for (size_t i = 0; i < group->length; i++)
		group->scalers[i] = (struct scaler){ 0 };
}

static void close_thread(struct thread *thread)
{
	visit_groups(thread, events_in_use(), forget_group, NULL);
}

/* The descriptors that the child inherits go on counting the parent. */
static void after_fork(void)
{
	arena_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	arena = (struct arena){ 0 };
	atomic_store(&missed_a_thread, false);
	for_each_thread(thread) {
		if (thread->events)
			pthread_mutex_init(&thread->events->lock, NULL);
		close_thread(thread);
	}
	bctr_groups_after_fork();
	bctr_totals_forget_parent();
	bctr_event_set_after_fork();
	if (bctr_this_thread())
		bctr_pmu_open(bctr_this_thread());
}

static void on_attach(struct thread *thread)
{
	bctr_pmu_open(thread);
}

HOOK_INTO_CORE(.attach = on_attach, .fold = bctr_pmu_fold,
	       .recycle = close_thread, .after_fork = after_fork)

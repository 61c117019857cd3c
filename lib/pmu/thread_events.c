// SPDX-License-Identifier: MIT
/*
 * One thread's descriptors. They live and die with its block: readers use them
 * inside a read section, and they close once a fold is out of all readers'
 * view.
 *
 * A thread opens its own when it attaches, and whoever adds events opens them
 * for threads that attached before. Where both try, a swap picks one.
 */
#include "lib/core/pages.h"
#include "lib/pmu/group.h"
#include "lib/pmu/pmu.h"

#include <errno.h>

/* A state above 0 is the number of descriptors, and one below is an errno. */
#define UNOPENED 0
#define OPENING (BCTR_MAX_EVENTS + 1)

/* A group's state and descriptors are at the index of its first event. */
struct thread_events {
	_Atomic int states[BCTR_MAX_EVENTS];
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	_Atomic uint64_t peaks[BCTR_MAX_EVENTS]; /* an estimate must not dip */
};

/* Guards the arena and the setting of thread->events. Nothing nests inside. */
static pthread_mutex_t arena_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena arena;

static struct thread_events *events_of(struct thread *thread)
{
	sigset_t saved;

	if (!atomic_load(&thread->events)) {
		lock_masked(&arena_lock, &saved);
		if (!atomic_load(&thread->events))
			atomic_store(
				&thread->events,
				bctr_arena_alloc(&arena,
						 sizeof(struct thread_events)));
		unlock_masked(&arena_lock, &saved);
	}
	return atomic_load(&thread->events);
}

static int open_group(struct thread *thread, size_t at, size_t length)
{
	const struct event *group = bctr_event_set.events + at;
	struct descriptor *descriptors = thread->events->descriptors + at;
	bool own = thread == bctr_this_thread();
	int opened = bctr_group_open(group, length, thread->tid, OPEN_TO_COUNT,
				     descriptors);

	if (own && (opened == -ESHARE || opened == -EMFILE) &&
	    bctr_threads_exiting()) {
		bctr_fold(FOLD_NOW);
		opened = bctr_group_open(group, length, thread->tid,
					 OPEN_TO_COUNT, descriptors);
	}
	/* It ended before the events began, and its tid may be a stranger's. */
	if (!own && bctr_thread_is_gone(thread->tid)) {
		bctr_group_close(descriptors, opened > 0 ? opened : 0);
		return UNOPENED;
	}
	return opened == -ESRCH ? UNOPENED : opened;
}

void bctr_pmu_open(struct thread *thread)
{
	struct thread_events *events;
	size_t n;

	/* Between its attach and this load; see open_on_attached_threads(). */
	atomic_thread_fence(memory_order_seq_cst);
	n = events_in_use();
	events = n && !thread->excluded ? events_of(thread) : NULL;
	for (size_t at = 0, length; events && at < n; at += length) {
		int expected = UNOPENED;

		length = bctr_group_length(bctr_event_set.events + at, n - at);
		if (atomic_compare_exchange_strong(&events->states[at],
						   &expected, OPENING))
			atomic_store(&events->states[at],
				     open_group(thread, at, length));
	}
}

static void add_count(struct event_sum *sum,
		      const struct group_reading *reading, uint64_t count,
		      _Atomic uint64_t *peak)
{
	bool took_turns = reading->running_ns < reading->enabled_ns;

	sum->enabled_ns += reading->enabled_ns;
	if (took_turns && load_relaxed(&bctr_event_set.hybrid)) {
		/* Its rate on one kind of core says nothing of the other. */
		sum->missed_cores = true;
	} else if (took_turns) {
		sum->scaled = true;
		if (reading->running_ns)
			count = scale_count(count, reading->enabled_ns,
					    reading->running_ns);
		else
			sum->unseen_ns += reading->enabled_ns;
	}
	sum->counted |= reading->running_ns || !took_turns;
	raise_to(peak, count);
}

static void read_group(struct thread_events *events, size_t at, size_t length,
		       struct event_sum *sums)
{
	const struct descriptor *leader = &events->descriptors[at];
	int state = atomic_load(&events->states[at]);
	struct group_reading reading;
	size_t member = 0;
	int err = state;

	if (state == UNOPENED || state == OPENING)
		return;
	if (state > 0)
		err = bctr_descriptor_is_ours(leader) ?
			      bctr_group_read(leader, state, &reading) :
			      -EBADF;
	for (size_t i = at; i < at + length; i++) {
		uint64_t count;

		if (bctr_event_set.events[i].error)
			continue;
		if (!err)
			add_count(&sums[i], &reading, reading.counts[member++],
				  &events->peaks[i]);
		else
			sums[i].error = err;
		count = load_relaxed(&events->peaks[i]);
		sums[i].count += count;
		sums[i].counted |= count != 0;
	}
}

void bctr_pmu_read_thread(struct thread *thread, struct event_sum *sums,
			  size_t n)
{
	struct thread_events *events = atomic_load(&thread->events);

	for (size_t at = 0, length; events && at < n; at += length) {
		length = bctr_group_length(bctr_event_set.events + at, n - at);
		read_group(events, at, length, sums);
	}
}

void bctr_pmu_close(struct thread *thread)
{
	struct thread_events *events = atomic_load(&thread->events);
	size_t n = events ? events_in_use() : 0;

	for (size_t at = 0; at < n; at++) {
		int state = atomic_exchange(&events->states[at], UNOPENED);

		if (state > 0 && state != OPENING)
			bctr_group_close(events->descriptors + at, state);
		store_relaxed(&events->peaks[at], 0);
	}
}

/* The descriptors that the child inherits go on counting the parent. */
void bctr_pmu_after_fork(void)
{
	arena_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	arena = (struct arena){ 0 };
	for_each_thread(thread)
		bctr_pmu_close(thread);
	bctr_totals_forget_parent();
	bctr_event_set_after_fork();
	if (bctr_this_thread())
		bctr_pmu_open(bctr_this_thread());
}

// SPDX-License-Identifier: MIT
/*
 * Finding the threads that have ended, at a cost that does not grow with those
 * alive. Most put themselves on a list as they exit. One that first counts
 * after its destructors cannot, and is found by a census of all the others.
 */
#include "lib/core/dead.h"

/* Only ever taken whole, so a push cannot be fooled by a reused record. */
static struct thread *_Atomic newly_exiting;

/* Taken from there, and not yet seen to be gone. bctr_fold_lock guards it. */
static struct thread *exiting;

static _Atomic size_t census_at = FOLD_THRESHOLD;

struct batch {
	struct thread *threads;
	size_t n;
};

void bctr_dead_expect(struct thread *thread)
{
	struct thread *head = load_relaxed(&newly_exiting);

	/* Publishes the link. Pairs with the exchange in collect_exited(). */
	do
		thread->link = head;
	while (!atomic_compare_exchange_weak(&newly_exiting, &head, thread));
}

bool bctr_census_is_due(void)
{
	return bctr_threads_attached() >= load_relaxed(&census_at);
}

static void add_dead(struct batch *batch, struct thread *thread)
{
	thread->link = batch->threads;
	batch->threads = thread;
	batch->n++;
}

static void collect_exited(struct batch *batch)
{
	/* Before the links are read. Pairs with bctr_dead_expect(). */
	struct thread *thread = atomic_exchange(&newly_exiting, NULL), *next;

	for (; thread; thread = next) {
		next = thread->link;
		thread->link = exiting;
		exiting = thread;
	}
	for (struct thread **link = &exiting; *link && batch->n < FOLD_BATCH;) {
		thread = *link;
		if (thread->is_hosts || bctr_thread_is_gone(thread->tid)) {
			*link = thread->link;
			add_dead(batch, thread);
		} else {
			link = &thread->link;
		}
	}
}

static void collect_unlisted(struct batch *batch)
{
	for_each_thread(thread) {
		if (batch->n == FOLD_BATCH)
			return;
		/* Before its tid is read. Pairs with bctr_record_open(). */
		if (load_acquire(&thread->folded_in) != NOT_FOLDED ||
		    load_relaxed(&thread->exiting) || thread->is_hosts)
			continue;
		/*
		 * It may have put itself on the list since that look. Pairs
		 * with bctr_record_end().
		 */
		if (bctr_thread_is_gone(thread->tid) &&
		    !load_acquire(&thread->exiting))
			add_dead(batch, thread);
	}
}

struct thread *bctr_dead_collect(bool census)
{
	struct batch batch = { 0 };
	size_t next_census;

	collect_exited(&batch);
	if (census)
		collect_unlisted(&batch);
	/* Doubling keeps a census at a constant cost per attach. */
	next_census = 2 * (bctr_threads_attached() - batch.n) + FOLD_THRESHOLD;
	if (batch.n < FOLD_BATCH &&
	    (census || next_census < load_relaxed(&census_at)))
		store_relaxed(&census_at, next_census);
	return batch.threads;
}

void bctr_dead_put_back(struct thread *dead)
{
	while (dead) {
		struct thread *thread = dead;

		dead = thread->link;
		if (load_relaxed(&thread->exiting))
			bctr_dead_expect(thread);
	}
}

void bctr_dead_after_fork(void)
{
	struct thread *self = bctr_this_thread();

	exiting = NULL;
	store_relaxed(&newly_exiting, NULL);
	store_relaxed(&census_at, FOLD_THRESHOLD);
	if (self && load_relaxed(&self->exiting))
		bctr_dead_expect(self);
}

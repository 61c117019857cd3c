// SPDX-License-Identifier: MIT
#include "lib/pmu/cover.h"
#include "lib/base/pages.h"
#include "lib/pmu/threads.h"

#define OPEN_TRIES 8

/* One that is closed is spare. */
struct cover_part {
	struct cover_part *next;
	struct meter meter;
	bool is_root;
	pid_t tid;
	uint64_t serial;
	struct scaler scalers[]; /* and then the descriptors */
};

#define for_each_open_part(part, cover)                           \
	for (struct cover_part * (part) = (cover)->parts; (part); \
	     (part) = (part)->next)                               \
		if ((part)->scalers->n_open)

static struct arena cover_arena;

static void note_failure(struct cover *cover, int err)
{
	for (size_t i = 0; i < cover->length; i++)
		cover->past[i].error = cover->past[i].error ?: err;
}

static struct cover_part *spare_part(struct cover *cover)
{
	const size_t n = cover->length;
	struct cover_part *part = cover->parts;

	while (part && part->scalers->n_open)
		part = part->next;
	if (part)
		return part;
	part = bctr_arena_alloc(
		&cover_arena, sizeof(*part) + n * (sizeof(struct scaler) +
						   sizeof(struct descriptor)));
	if (part) {
		part->meter = (struct meter){ cover->events, n,
					      (void *)(part->scalers + n),
					      part->scalers };
		part->next = cover->parts;
		cover->parts = part;
	}
	return part;
}

static int open_part(struct cover *cover, pid_t tid, uint64_t serial,
		     bool is_root)
{
	struct cover_part *part = spare_part(cover);

	if (!part)
		return -ENOMEM;
	part->tid = tid;
	part->serial = serial;
	part->is_root = is_root;
	for (size_t i = 0; i < cover->length; i++)
		part->scalers[i] = (struct scaler){ 0 };
	return bctr_meter_open(&part->meter, tid,
			       is_root ? OPEN_TO_INHERIT : OPEN_TO_COUNT);
}

static void add_part(struct event_sum *sums, const struct cover_part *part)
{
	for (size_t i = 0; i < part->meter.length; i++) {
		const struct event_sum *sum = &part->scalers[i].sum;
		const struct event_sum less = { .count = -sum->count,
						.scaled = sum->scaled };

		bctr_event_sum_add(&sums[i], part->is_root ? sum : &less);
	}
}

static void retire_part(struct cover *cover, struct cover_part *part)
{
	note_failure(cover, bctr_meter_read(&part->meter));
	add_part(cover->past, part);
	bctr_meter_close(&part->meter);
}

void bctr_cover_close(struct cover *cover)
{
	for_each_open_part(part, cover)
		bctr_meter_close(&part->meter);
	cover->opened_ns = 0;
}

void bctr_cover_leave_out(struct cover *cover, pid_t tid, uint64_t serial,
			  pid_t maker)
{
	/* No tid comes round again that soon. */
	bool is_young = clock_ns(CLOCK_MONOTONIC) - cover->opened_ns < NS_PER_S;
	/* It has inherited no root from one of ours that has none. */
	bool is_covered = !maker;

	if (!cover->opened_ns)
		return;
	for_each_open_part(part, cover) {
		if (serial && part->serial == serial)
			return;
		/* It was listed before it could say that it is ours. */
		if (!serial && is_young && part->is_root && part->tid == tid) {
			retire_part(cover, part);
			return;
		}
		is_covered |= part->tid == maker;
		if (!part->is_root && bctr_thread_is_gone(part->tid))
			retire_part(cover, part);
	}
	if (is_covered && open_part(cover, tid, serial, false))
		note_failure(cover, -ENOT_LEFT_OUT);
}

static int open_root(struct cover *cover, pid_t tid)
{
	int err = bctr_is_own_thread(tid) ? 0 : open_part(cover, tid, 0, true);

	/* The probe has opened the same events, but for inherit_thread. */
	return err == -EINVAL ? -ENO_INHERIT : err;
}

/*
 * A thread that starts meanwhile may or may not inherit a root, and nothing
 * tells which. So it gets none, and unless it soon ends the caller starts over.
 */
static int open_roots(struct cover *cover, bool *settled)
{
	struct thread_list list;
	int unlisted = bctr_thread_list_take(&list);
	int err = unlisted ? open_root(cover, getpid()) : 0;

	for (size_t i = 0; !unlisted && !err && i < list.n; i++)
		err = open_root(cover, list.tids[i]);
	*settled = unlisted || lacks_descriptors(err) ||
		   bctr_thread_list_holds(&list);
	bctr_thread_list_free(&list);
	return err ?: unlisted ?: *settled ? 0 : -EUNSETTLED;
}

int bctr_cover_open(struct cover *cover, bool is_only_thread)
{
	bool settled = is_only_thread;
	int err = is_only_thread ? open_root(cover, gettid()) : 0;

	for (int i = 0; !settled && i < OPEN_TRIES; i++) {
		bctr_cover_close(cover);
		err = open_roots(cover, &settled);
	}
	note_failure(cover, err);
	for_each_open_part(part, cover)
		cover->opened_ns = clock_ns(CLOCK_MONOTONIC);
	/* Before its fields are read. Pairs with bctr_record_open(). */
	for_each_thread(thread)
		if (load_acquire(&thread->folded_in) == NOT_FOLDED &&
		    thread->excluded && !load_relaxed(&thread->exiting) &&
		    !bctr_is_own_thread(thread->tid))
			bctr_cover_leave_out(cover, thread->tid, thread->serial,
					     0);
	return err;
}

int bctr_cover_read(struct cover *cover, struct event_sum *sums)
{
	int err = 0;

	/* Roots first, so that the time between reads adds no count. */
	for (int roots = 1; roots >= 0; roots--)
		for_each_open_part(part, cover)
			if (part->is_root == roots)
				err = bctr_meter_read(&part->meter) ?: err;
	note_failure(cover, err);
	for (size_t i = 0; i < cover->length; i++)
		sums[i] = cover->past[i];
	for_each_open_part(part, cover)
		add_part(sums, part);
	return err;
}

void bctr_covers_after_fork(void)
{
	cover_arena = (struct arena){ 0 };
}

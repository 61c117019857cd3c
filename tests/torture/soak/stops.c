// SPDX-License-Identifier: MIT
/*
 * Mutators, as under a collector. Their objects are plain memory, which only
 * the library's stops and calls put in order.
 */
#include "tests/torture/soak/soak.h"

static struct mutator {
	_Atomic pid_t tid;
	uint64_t opened, closed; /* equal at each poll */
	uint64_t calls;
} mutators[2];

static bctr_id opened, closed, in_handler;

static void mutate(struct mutator *self)
{
	int err = 0;

	must(bctr_managed_enter());
	poke(&self->tid, gettid());
	for (int i = 0; i < 100 && !err; i++) {
		self->opened++;
		count(opened, 1);
		if (!below(32))
			usleep(100);
		count(closed, 1);
		self->closed++;
		self->calls = 0;
		if (below(32)) {
			err = bctr_poll();
			continue;
		}
		bctr_blocking_begin();
		usleep(500);
		err = bctr_blocking_end();
	}
	if (err) {
		check(err == -ECANCELED && bctr_poll() == -ECANCELED);
		happened("a cancelled poll");
	}
	must(bctr_managed_leave());
}

void mutate_first(void)
{
	mutate(&mutators[0]);
}

void mutate_second(void)
{
	mutate(&mutators[1]);
}

void stop_world(void)
{
	struct bctr_snapshot *snapshot;
	uint64_t objects = 0;

	must(bctr_world_stop(BCTR_FOREVER));
	for (size_t i = 0; i < ARRAY_SIZE(mutators); i++) {
		check(mutators[i].opened == mutators[i].closed);
		objects += mutators[i].closed;
	}
	check(bctr_read(opened) == objects && bctr_read(closed) == objects);
	must(bctr_world_resume());

	if (below(8))
		return;
	snapshot = take_snapshot(BCTR_SNAPSHOT_CONSISTENT);
	check(bctr_snapshot_find(snapshot, "soak", "opened")->total ==
	      bctr_snapshot_find(snapshot, "soak", "closed")->total);
	bctr_snapshot_free(snapshot);
}

struct visit {
	struct mutator *mutator;
	unsigned int made;
};

static void visit_mutator(struct bctr_context *context, void *arg)
{
	struct visit *visit = arg;
	struct mutator *mutator = visit->mutator;

	visit->made++;
	check(mutator->opened == mutator->closed);
	mutator->calls++;
	happened(context->tid == gettid() ? "a call on its target" :
					    "a call by proxy");
}

void pester_mutators(void)
{
	struct visit visit = { .mutator = &mutators[below(2)] };
	pid_t tid = peek(&visit.mutator->tid);
	int err;

	if (!tid)
		return;
	err = bctr_thread_call(tid, visit_mutator, &visit, BCTR_FOREVER);
	check(err ? err == -ESRCH && !visit.made : visit.made == 1);
	if (!err)
		tgkill(getpid(), tid, SIGUSR2);
	err = below(4) ? 0 : bctr_thread_cancel(tid);
	check(!err || err == -ESRCH);
}

static void count_signal(int number)
{
	count(in_handler, 1);
	happened("a count in a signal handler");
}

/* Between rounds, before their tids are someone else's. */
void forget_mutators(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(mutators); i++)
		poke(&mutators[i].tid, 0);
}

void stops_set_up(void)
{
	const struct sigaction action = { .sa_handler = count_signal,
					  .sa_flags = SA_RESTART };

	opened = counter("opened");
	closed = counter("closed");
	in_handler = counter("in_handler");
	must(sigaction(SIGUSR2, &action, NULL));
}

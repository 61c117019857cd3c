// SPDX-License-Identifier: MIT
/*
 * A round asks each callback once. Where the host has not called us itself, a
 * callback may wait for a lock that will never be free, as at exit. Then a
 * thread of ours goes round. If it gets stuck, the next thread goes on from the
 * next callback.
 */
#include "lib/callback/round.h"
#include "lib/pmu/pmu.h"

#include <errno.h>
#include <sys/prctl.h>
#include <unistd.h>

/* The least for a dump, or a callback. musl would give half of it. */
#define SMALL_STACK ((size_t)256 * 1024)
#define PATIENCE_NS NS_PER_S
/* Once one is stuck, others that want the same lock are too. */
#define LATER_PATIENCE_NS (50 * NS_PER_MS)

static const struct extent everywhere = { 0, UINTPTR_MAX };

struct round {
	struct extent extent;
	unsigned int skipped; /* a bit for each enum callback_kind */
	bool is_last;
	pid_t asker;
	uint64_t serial; /* of the latest callback to be asked */
	struct callback *asking;
	bool *is_left_behind; /* on the stack of the thread that asks */
	bool is_over, missed_some;
};

/* Expects the lock. Once left behind, it does not touch the round again. */
static void go_round(struct round *round)
{
	bool is_left_behind = false;

	round->is_left_behind = &is_left_behind;
	for (struct callback *each = bctr_callbacks; each; each = each->next) {
		if (each->serial <= round->serial || each->is_closed ||
		    round->skipped & 1u << each->kind ||
		    !lies_in(each, round->extent))
			continue;
		round->missed_some |= each->is_stuck;
		if (each->is_stuck)
			continue;
		round->serial = each->serial;
		round->asking = each;
		bctr_callback_ask(each, round->is_last);
		if (is_left_behind)
			return;
	}
	round->asking = NULL;
	round->is_left_behind = NULL;
	round->is_over = true;
	bctr_condition_broadcast(&bctr_callback_changed);
}

static void *run(void *round)
{
	bctr_own_thread_begin(OWN_THREAD_PREFIX "ask",
			      ((struct round *)round)->asker);
	pthread_mutex_lock(&bctr_callback_lock);
	go_round(round);
	pthread_mutex_unlock(&bctr_callback_lock);
	return NULL;
}

/* Returns false if the round has stood still in a callback for so long. */
static bool follow(struct round *round, uint64_t patience_ns)
{
	uint64_t seen = 0, seen_ns = clock_ns(CLOCK_MONOTONIC);

	while (!round->is_over) {
		uint64_t now = clock_ns(CLOCK_MONOTONIC);
		uint64_t progress = round->asking ?
					    (round->serial << 32) +
						    round->asking->progress :
					    now;

		if (progress != seen)
			seen_ns = now;
		else if (now - seen_ns >= patience_ns)
			return false;
		seen = progress;
		bctr_condition_wait(&bctr_callback_changed, &bctr_callback_lock,
				    now + patience_ns / 20);
	}
	return true;
}

/* Expects the lock. */
static void go_round_safely(struct round *round)
{
	round->asker = gettid();
	for (uint64_t patience_ns = PATIENCE_NS; bctr_callbacks;
	     patience_ns = LATER_PATIENCE_NS) {
		pthread_t thread;
		int err;

		pthread_mutex_unlock(&bctr_callback_lock);
		err = bctr_own_thread_create(&thread, run, round);
		if (!err)
			pthread_detach(thread);
		pthread_mutex_lock(&bctr_callback_lock);
		/*
		 * In a sandbox that allows no threads, there is no other way.
		 */
		if (err)
			go_round(round);
		if (follow(round, patience_ns))
			return;
		*round->is_left_behind = true;
		round->asking->is_stuck = round->missed_some = true;
		round->asking = NULL;
	}
}

static bool ask_all(void (*go)(struct round *), unsigned int skipped)
{
	struct round round = { .extent = everywhere, .skipped = skipped };

	if (bctr_in_callback())
		return false;
	pthread_mutex_lock(&bctr_callback_lock);
	go(&round);
	pthread_mutex_unlock(&bctr_callback_lock);
	return !round.missed_some;
}

bool bctr_callbacks_ask(void)
{
	return ask_all(go_round, 0);
}

bool bctr_callbacks_ask_only(enum callback_kind kind)
{
	return ask_all(go_round, ~(1u << kind));
}

bool bctr_callbacks_ask_safely(void)
{
	return ask_all(go_round_safely, 0);
}

bool bctr_callbacks_close(struct extent extent, bool with_last_call)
{
	struct round round = { .extent = extent, .is_last = true };
	bool any_open = false, any_used = false;

	pthread_mutex_lock(&bctr_callback_lock);
	for (struct callback *each = bctr_callbacks; each; each = each->next)
		any_open |= !each->is_closed && lies_in(each, extent);
	if (any_open && with_last_call && !bctr_in_callback())
		go_round_safely(&round);
	for (struct callback *each = bctr_callbacks; each; each = each->next) {
		each->is_closed |= lies_in(each, extent);
		any_used |= each->users && lies_in(each, extent);
	}
	pthread_mutex_unlock(&bctr_callback_lock);
	return !any_used;
}

void bctr_own_thread_begin(const char *name, pid_t maker)
{
	/* A callback may fault on purpose, as at a collector's read barrier. */
	static const int faults[] = { SIGSEGV, SIGBUS,	SIGFPE,
				      SIGILL,  SIGTRAP, SIGSYS };
	sigset_t ours;

	bctr_pmu_leave_out_this_thread(maker);
	prctl(PR_SET_NAME, name);
	sigemptyset(&ours);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaddset(&ours, faults[i]);
	pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
}

int bctr_own_thread_create(pthread_t *thread, void *(*start)(void *), void *arg)
{
	pthread_attr_t attributes;
	size_t size = 0;
	sigset_t saved;
	int err = pthread_attr_init(&attributes);

	if (err)
		return err;
	pthread_attr_getstacksize(&attributes, &size);
	pthread_attr_setstacksize(&attributes, max_u64(size, SMALL_STACK));
	/* The thread inherits this mask, so the host's signals stay its own. */
	block_signals(&saved);
	err = pthread_create(thread, &attributes, start, arg);
	/* A stack as large as `ulimit -s` may not fit the other limits. */
	if (err == EAGAIN) {
		pthread_attr_setstacksize(&attributes, SMALL_STACK);
		err = pthread_create(thread, &attributes, start, arg);
	}
	restore_signals(&saved);
	pthread_attr_destroy(&attributes);
	return err;
}

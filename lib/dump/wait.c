// SPDX-License-Identifier: MIT
/*
 * Waiting for dumpers: flush, stop and exit. A dumper has stalled when its
 * thread has used no CPU for a second, as when it needs the caller's lock on
 * malloc. But a last dump waits for its reader, as the host's output would.
 */
#include "lib/core/process.h"
#include "lib/core/root.h"
#include "lib/dump/keep.h"

#include <unistd.h>

#define STALL_NS NS_PER_S
#define CHECK_NS (50 * NS_PER_MS)
/* For one that is busy without end, as where malloc spins on its lock. */
#define GIVE_UP_NS (30 * NS_PER_S)
#define READER_WAIT_NS (300 * NS_PER_S)

struct watch {
	struct bctr_dumper *dumper;
	uint64_t ticket;
	uint64_t start_ns, cpu_ns, progress_ns;
	bool stalled;
};

struct waiter {
	struct watch watches[BCTR_MAX_DUMPERS];
	size_t n;
};

/* Here and below, bctr_dump_lock is expected. */
static void ask(struct waiter *waiter, struct bctr_dumper *dumper)
{
	waiter->watches[waiter->n++] = (struct watch){
		.dumper = dumper,
		.ticket = ++dumper->asked,
		.start_ns = clock_ns(CLOCK_MONOTONIC),
		.progress_ns = clock_ns(CLOCK_MONOTONIC),
		/* The dumper may be waiting for this very callback. */
		.stalled = bctr_in_callback(),
	};
	bctr_futex_raise(&dumper->wakes);
}

static bool is_answered(const struct watch *watch)
{
	return watch->dumper->answered >= watch->ticket;
}

static bool is_worth_waiting(struct watch *watch)
{
	uint64_t writing_ns = watch->dumper->output.writing_since_ns;
	uint64_t now = clock_ns(CLOCK_MONOTONIC), cpu_ns;

	if (watch->stalled || is_answered(watch))
		return false;
	if (writing_ns && watch->dumper->state == DUMPER_STOPPING) {
		watch->progress_ns = watch->start_ns = now;
		return now - writing_ns < READER_WAIT_NS;
	}
	cpu_ns = clock_ns(watch->dumper->cpu_clock);
	if (cpu_ns != watch->cpu_ns)
		watch->progress_ns = now;
	watch->cpu_ns = cpu_ns;
	watch->stalled = now - watch->progress_ns >= STALL_NS ||
			 now - watch->start_ns >= GIVE_UP_NS;
	return !watch->stalled;
}

static int outcome(const struct watch *watch)
{
	if (!is_answered(watch))
		return bctr_fail(ETIMEDOUT, "the dump to %s has stalled",
				 bctr_output_name(&watch->dumper->output));
	if (watch->dumper->error)
		bctr_explain("%s", watch->dumper->error_text);
	return watch->dumper->error;
}

static int wait_for_answers(struct waiter *waiter)
{
	int err = 0;

	for (;;) {
		bool waiting = false;

		for (size_t i = 0; i < waiter->n; i++)
			waiting |= is_worth_waiting(&waiter->watches[i]);
		if (!waiting)
			break;
		bctr_condition_wait(&bctr_dump_answered, &bctr_dump_lock,
				    clock_ns(CLOCK_MONOTONIC) + CHECK_NS);
	}
	for (size_t i = 0; i < waiter->n; i++)
		err = outcome(&waiter->watches[i]) ?: err;
	return err;
}

int bctr_dump_flush(void)
{
	struct waiter waiter = { .n = 0 };
	int cancel = forbid_cancel();
	int err;

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper)
		if (dumper->state == DUMPER_RUNNING)
			ask(&waiter, dumper);
	err = wait_for_answers(&waiter);
	pthread_mutex_unlock(&bctr_dump_lock);
	restore_cancel(cancel);
	return err;
}

/*
 * Drops the lock meanwhile, as a thread's last steps may call the host's free.
 */
static void end_thread(struct bctr_dumper *dumper)
{
	struct timespec limit =
		to_timespec(clock_ns(CLOCK_REALTIME) + STALL_NS);
	pthread_t thread = dumper->thread;

	if (dumper->state != DUMPER_FINISHED) {
		dumper->state = DUMPER_ABANDONED;
		pthread_detach(thread);
		return;
	}
	pthread_mutex_unlock(&bctr_dump_lock);
	if (pthread_timedjoin_np(thread, NULL, &limit))
		pthread_detach(thread);
	pthread_mutex_lock(&bctr_dump_lock);
}

/* On a thread if one can be had, as we can stop waiting for that. */
static int wake_for_last_dump(struct bctr_dumper *dumper)
{
	const struct output *output = &dumper->output;
	bool has_heirs = output->kept && !output->is_watched &&
			 (bctr_root->has_children || !bctr_parent_will_tidy());

	/* Those are long past. */
	dumper->pending = 0;
	if (has_heirs || bctr_owes_last_dump(dumper))
		return bctr_dumper_spawn(dumper) ?
			       bctr_dumper_finish_here(dumper) :
			       0;
	bctr_skip_last_dump(dumper);
	return 0;
}

/* Stops one dumper, or all, and leaves them for the caller to release. */
static int stop(struct waiter *waiter, const struct bctr_dumper *only)
{
	int err, failure = 0;

	for_each_dumper(dumper) {
		if (only && dumper != only)
			continue;
		if (dumper->state == DUMPER_IDLE)
			failure = wake_for_last_dump(dumper) ?: failure;
		if (dumper->state != DUMPER_RUNNING)
			continue;
		dumper->state = DUMPER_STOPPING;
		ask(waiter, dumper);
	}
	err = wait_for_answers(waiter);
	for (size_t i = 0; i < waiter->n; i++)
		end_thread(waiter->watches[i].dumper);
	return err ?: failure;
}

static int stop_and_release(struct bctr_dumper *only)
{
	struct waiter waiter = { .n = 0 };
	int err;

	if (only && only->state != DUMPER_RUNNING && only->state != DUMPER_IDLE)
		return bctr_fail(EINVAL,
				 "that dumper has been stopped already");
	err = stop(&waiter, only);
	for (size_t i = 0; i < waiter.n; i++) {
		struct bctr_dumper *dumper = waiter.watches[i].dumper;

		if (dumper->state == DUMPER_FINISHED)
			bctr_dumper_release(dumper);
		else if (dumper->state == DUMPER_ABANDONED)
			bctr_signal_release(dumper);
	}
	for_each_dumper(dumper)
		if ((!only || dumper == only) && dumper->state == DUMPER_IDLE)
			bctr_dumper_release(dumper);
	return err;
}

static int lock_and_stop(struct bctr_dumper *only)
{
	int cancel = forbid_cancel();
	int err;

	pthread_mutex_lock(&bctr_dump_lock);
	err = stop_and_release(only);
	pthread_mutex_unlock(&bctr_dump_lock);
	restore_cancel(cancel);
	return err;
}

int bctr_dumper_stop(struct bctr_dumper *dumper)
{
	return dumper ? lock_and_stop(dumper) : 0;
}

int bctr_dumper_stop_all(void)
{
	return lock_and_stop(NULL);
}

/* exit() is about to do this anyway, and a dump must not split a line. */
static void flush_shared_stdout(void)
{
	for_each_dumper(dumper) {
		if ((dumper->state == DUMPER_RUNNING ||
		     dumper->state == DUMPER_IDLE) &&
		    dumper->output.standard_fd == STDOUT_FILENO &&
		    ftrylockfile(stdout) == 0) {
			fflush(stdout);
			funlockfile(stdout);
		}
	}
}

/* Handlers stay installed, or a late signal would change the exit status. */
void bctr_dumpers_at_exit(void)
{
	struct timespec limit =
		to_timespec(clock_ns(CLOCK_REALTIME) + STALL_NS);
	struct waiter waiter = { .n = 0 };
	int err;

	/*
	 * A child of vfork() or clone() has run no hooks, and has no dump
	 * threads. And exit() may come from a handler that interrupted us.
	 */
	if (getpid() != bctr_process.pid)
		return;
	bctr_keep_exit();
	if (pthread_mutex_timedlock(&bctr_dump_lock, &limit))
		return;
	forbid_cancel();
	flush_shared_stdout();
	err = stop(&waiter, NULL);
	pthread_mutex_unlock(&bctr_dump_lock);
	if (err == -ETIMEDOUT)
		bctr_warn("no last dump");
	bctr_remove_store_if_last();
}

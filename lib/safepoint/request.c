// SPDX-License-Identifier: MIT
/* A requester's half of the protocol: stops, calls and cancels. */
#include "lib/base/error.h"
#include "lib/core/block.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/core/view.h"
#include "lib/safepoint/safepoint.h"

#include <benchctr/timer.h>
#include <unistd.h>

/* A running thread arrives in far less; one that does not needs our core. */
#define SPIN_NS 20000

/*
 * Held from a stop to its resume, and during a call. It guards the next three.
 */
static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static struct bctr_timer world_pause;
static uint64_t stopped_ns;
static unsigned int stop_depth;

/* How often this thread has taken turn_lock. */
static THREAD_LOCAL unsigned short turns_held;
static _Atomic pid_t turn_holder;
static _Atomic uint32_t turns_ended; /* a futex */

static pid_t own_tid(void)
{
	return bctr_this_thread() ? bctr_this_thread()->tid : gettid();
}

static uint64_t deadline_after(uint64_t timeout_ns)
{
	return clock_ns(CLOCK_MONOTONIC) +
	       min_size(timeout_ns ?: NS_PER_S, INT64_MAX / 2);
}

/* Not pthread_mutex_clocklock(), which ThreadSanitizer takes for no lock. */
static int wait_for_turn(uint64_t deadline_ns)
{
	for (;;) {
		/* Before the try. Pairs with bctr_futex_raise(). */
		uint32_t seen = atomic_load(&turns_ended);
		int busy = pthread_mutex_trylock(&turn_lock);

		if (!busy || clock_ns(CLOCK_MONOTONIC) >= deadline_ns)
			return busy;
		bctr_futex_wait(&turns_ended, seen, deadline_ns);
	}
}

/* As a blocked thread, or two managed requesters would wait for each other. */
static int take_turn(uint64_t deadline_ns)
{
	int busy = 0;

	/*
	 * So that its exit ends its turn, and counting cannot attach in a stop.
	 */
	bctr_thread_attach();
	if (turns_held == UINT16_MAX)
		return bctr_fail(EOVERFLOW, "stops are nested %d deep",
				 UINT16_MAX);
	if (!turns_held && pthread_mutex_trylock(&turn_lock)) {
		bctr_blocking_begin();
		busy = wait_for_turn(deadline_ns);
		if (busy)
			bctr_explain(
				"thread %d did not end its own stop or call in time",
				load_relaxed(&turn_holder));
		bctr_blocking_end();
	}
	if (busy)
		return -ETIMEDOUT;
	store_relaxed(&turn_holder, own_tid());
	turns_held++;
	return 0;
}

static void end_turn(void)
{
	if (--turns_held)
		return;
	pthread_mutex_unlock(&turn_lock);
	bctr_futex_raise(&turns_ended);
}

/* Returns false if the time runs out. The deadline may be 0 for none. */
static bool await(bool (*is_done)(struct thread *), struct thread *thread,
		  uint64_t deadline_ns)
{
	uint64_t spin_until = 0;
	bool done;

	while (!(done = is_done(thread))) {
		/* Before the second look. Pairs with bctr_futex_raise(). */
		uint32_t seen = atomic_load(&bctr_requests.arrivals);
		uint64_t now = clock_ns(CLOCK_MONOTONIC);

		spin_until = spin_until ?: now + SPIN_NS;
		if (deadline_ns && now >= deadline_ns)
			break;
		if (now < spin_until)
			continue;
		/* Before the second look. Pairs with announce(). */
		atomic_store(&bctr_requests.requester_sleeps, true);
		if (!is_done(thread))
			bctr_futex_wait(&bctr_requests.arrivals, seen,
					deadline_ns);
		atomic_store(&bctr_requests.requester_sleeps, false);
	}
	return done;
}

static int fail_late(pid_t tid)
{
	char name[THREAD_NAME_SIZE + 1] = "";

	bctr_read_thread_name(0, tid, name);
	return bctr_fail(
		ETIMEDOUT,
		"thread %d (\"%s\") did not reach a safepoint in time; it must poll, or be in a blocking region",
		tid, name);
}

/* In a read section, which keeps the block of a managed thread mapped. */
static void ring(struct thread *thread)
{
	/* After the request. Pairs with on_poll(). */
	atomic_store(&header_of(thread->base)->poll_word, POLL_RUNG);
}

static bool is_stopped(struct thread *thread)
{
	return thread == bctr_this_thread() || !is_running(thread);
}

static void release_world(void)
{
	/* Publishes what was written in the stop. Pairs with is_held(). */
	tsan_release(&bctr_requests);
	atomic_store(&bctr_requests.stopper, 0);
	bctr_futex_raise(&bctr_requests.releases);
}

/* Expects the turn. A host that set a small capacity needs its slots. */
static struct bctr_timer start_pause(void)
{
	BCTR_SIZED(bctr_distribution_options, options, .unit = "ns",
		   .description = "from the request to stop until the resume");
	static struct bctr_distribution pauses;

	if (!pauses.cells.first &&
	    bctr_process.capacity >= (size_t)16 * BCTR_DISTRIBUTION_BUCKETS)
		bctr_distribution_register("safepoint", "pause_ns", &options,
					   &pauses);
	return bctr_timer_start(&pauses);
}

static int stop_all(uint64_t deadline_ns)
{
	struct view *view;

	world_pause = start_pause();
	/*
	 * Before the threads and their states are read. Pairs with is_held().
	 */
	atomic_store(&bctr_requests.stopper, own_tid());
	view = bctr_view_enter();
	for_each_thread(thread)
		if (!is_stopped(thread))
			ring(thread);
	bctr_view_leave_quickly(view);
	for_each_thread(thread) {
		if (await(is_stopped, thread, deadline_ns))
			continue;
		release_world();
		BCTR_COUNT("safepoint", "timeouts", 1);
		return fail_late(thread->tid);
	}
	stopped_ns = clock_ns(CLOCK_MONOTONIC);
	return 0;
}

int bctr_world_stop(uint64_t timeout_ns)
{
	uint64_t deadline_ns = deadline_after(timeout_ns);
	int err = take_turn(deadline_ns);

	if (err)
		return err;
	err = stop_depth ? 0 : stop_all(deadline_ns);
	if (err)
		end_turn();
	else
		stop_depth++;
	return err;
}

/* Expects the turn, which guards the handle. */
static void record_time_to_safepoint(uint64_t wait_ns)
{
	static struct bctr_histogram waits;

	BCTR_COUNT("safepoint", "time_to_safepoint_ns", wait_ns);
	if (!waits.cells.n)
		bctr_histogram_register(
			"safepoint", "stops_by_time_to_safepoint_ns", &waits);
	bctr_histogram_add(&waits, wait_ns, 1);
}

int bctr_world_resume(void)
{
	if (!turns_held || !stop_depth)
		return bctr_fail(EPERM,
				 "this thread has not stopped the world");
	if (--stop_depth == 0) {
		uint64_t wait_ns = stopped_ns - world_pause.start_ns;
		uint64_t pause_ns = bctr_timer_stop(&world_pause);

		release_world();
		BCTR_COUNT("safepoint", "stops", 1);
		record_time_to_safepoint(wait_ns);
		BCTR_COUNT("safepoint", "stopped_ns", pause_ns - wait_ns);
	}
	end_turn();
	return 0;
}

/* Sets these bits of a managed thread's state, and rings its doorbell. */
static struct thread *notify(pid_t tid, uint32_t bits)
{
	struct view *view = bctr_view_enter();
	struct thread *found = NULL;

	for_each_thread(thread) {
		/* Before its tid and base. Pairs with bctr_managed_enter(). */
		uint32_t state = atomic_load(&thread->run_state);

		/* Not once it has left, or its next run would be cancelled. */
		while (!found && state && thread->tid == tid) {
			/* Publishes the caller's data. Pairs with serve(). */
			tsan_release(&thread->run_state);
			if (atomic_compare_exchange_weak(&thread->run_state,
							 &state, state | bits))
				found = thread;
		}
	}
	if (found)
		ring(found);
	bctr_view_leave_quickly(view);
	return found;
}

static int fail_unmanaged(pid_t tid)
{
	return bctr_fail(ESRCH, "thread %d is not in managed code", tid);
}

int bctr_thread_cancel(int32_t tid)
{
	bctr_first_use();
	return notify(tid, RUN_CANCELLED) ? 0 : fail_unmanaged(tid);
}

static bool call_is_over(struct thread *thread)
{
	/* Before what the function wrote is read. Pairs with answer_call(). */
	uint64_t call = atomic_load(&bctr_requests.call);

	tsan_acquire(&bctr_requests.call);
	return call == CALL_NONE;
}

static bool call_can_go_on(struct thread *thread)
{
	return (uint32_t)atomic_load(&bctr_requests.call) != CALL_ASKED ||
	       is_stopped(thread);
}

static void call_by_proxy(struct thread *thread, pid_t tid)
{
	BCTR_SIZED(bctr_context, blocked, .tid = tid);

	/* Before the registers are read. Pairs with park(). */
	bctr_requests.fn(load_acquire(&thread->context) ?: &blocked,
			 bctr_requests.arg);
}

/* Expects the turn, and the function to be in bctr_requests. */
static int request_call(pid_t tid, uint64_t deadline_ns)
{
	uint64_t asked = call_state(tid, CALL_ASKED);
	struct thread *thread;
	bool in_time;
	int err = 0;

	/*
	 * Publishes the function, before the thread's state is read. Pairs
	 * with answer_call(), as the exchange below does with is_held().
	 */
	tsan_release(&bctr_requests);
	atomic_store(&bctr_requests.call, asked);
	thread = notify(tid, 0);
	in_time = !thread || await(call_can_go_on, thread, deadline_ns);
	if (!atomic_compare_exchange_strong(&bctr_requests.call, &asked,
					    call_state(tid, CALL_BY_PROXY))) {
		await(call_is_over, thread, 0);
		return 0;
	}
	/* It had stopped after we asked, so it cannot run on unseen. */
	if (!in_time)
		err = fail_late(tid);
	else if (!thread || !atomic_load(&thread->run_state) ||
		 thread->tid != tid)
		err = fail_unmanaged(tid);
	else
		call_by_proxy(thread, tid);
	/* Publishes what the function wrote. Pairs with is_held(). */
	tsan_release(&bctr_requests);
	atomic_store(&bctr_requests.call, CALL_NONE);
	bctr_futex_raise(&bctr_requests.releases);
	return err;
}

int bctr_thread_call(int32_t tid, bctr_context_fn fn, void *arg,
		     uint64_t timeout_ns)
{
	uint64_t deadline_ns = deadline_after(timeout_ns);
	int err = fn ? take_turn(deadline_ns) : bctr_fail_null("the function");

	if (err)
		return err;
	if (call_is_over(NULL)) {
		bctr_requests.fn = fn;
		bctr_requests.arg = arg;
		err = request_call(tid, deadline_ns);
	} else {
		err = bctr_fail(EDEADLK,
				"the function of one call cannot make another");
	}
	end_turn();
	return err;
}

/* A thread that ends, or is cancelled, must not hold the others for ever. */
static void end_turn_at_exit(void)
{
	while (turns_held && stop_depth)
		bctr_world_resume();
	bctr_managed_leave_all();
}

/* The child keeps a stop only if the thread that forked had made it. */
static void requests_after_fork(void)
{
	struct thread *self = bctr_this_thread();

	for_each_thread(thread) {
		if (thread == self)
			continue;
		atomic_store(&thread->run_state, 0);
		atomic_store(&thread->context, NULL);
		thread->managed_depth = thread->blocking_depth = 0;
	}
	turn_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	if (turns_held)
		pthread_mutex_lock(&turn_lock);
	else
		stop_depth = 0;
	atomic_store(&bctr_requests.stopper, stop_depth ? own_tid() : 0);
	atomic_store(&bctr_requests.call, CALL_NONE);
	atomic_store(&bctr_requests.requester_sleeps, false);
}

HOOK_INTO_CORE(.thread_exit = end_turn_at_exit,
	       .after_fork = requests_after_fork)

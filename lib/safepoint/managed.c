// SPDX-License-Identifier: MIT
/* A managed thread's half of the protocol. */
#include "lib/base/error.h"
#include "lib/core/block.h"
#include "lib/safepoint/safepoint.h"

_Static_assert(offsetof(struct block_header, poll_word) ==
		       sizeof(struct block_header) + BCTR_POLL_OFFSET,
	       "emitted code finds it there");

struct requests bctr_requests;

static bctr_context_fn poll_callback;
static void *poll_callback_arg;

void bctr_set_poll_callback(bctr_context_fn fn, void *arg)
{
	poll_callback = fn;
	poll_callback_arg = arg;
}

static struct bctr_context context_of(struct thread *self, uint64_t *regs,
				      uintptr_t pc)
{
	return (struct bctr_context){ sizeof(struct bctr_context), regs, pc,
				      self->tid, 0 };
}

/* After a change that the requester may wait for. Pairs with await(). */
static void announce(void)
{
	if (atomic_load(&bctr_requests.requester_sleeps))
		bctr_futex_raise(&bctr_requests.arrivals);
}

/* Publishes all that the thread has written. Pairs with is_running(). */
static void set_stopped(struct thread *self)
{
	tsan_release(&self->run_state);
	atomic_fetch_or(&self->run_state, RUN_STOPPED);
	announce();
}

/* Before is_held() looks at the requests. Pairs with is_running(). */
static void set_running(struct thread *self)
{
	atomic_fetch_and(&self->run_state, ~RUN_STOPPED);
}

/*
 * After the change of state, and before what a requester wrote is read. Pairs
 * with stop_all(), release_world() and request_call().
 */
static bool is_held(const struct thread *self)
{
	pid_t stopper = atomic_load(&bctr_requests.stopper);
	uint64_t call = atomic_load(&bctr_requests.call);

	tsan_acquire(&bctr_requests);
	return (stopper && stopper != self->tid) ||
	       call == call_state(self->tid, CALL_BY_PROXY);
}

static void answer_call(struct thread *self, struct bctr_context *context)
{
	uint64_t asked = call_state(self->tid, CALL_ASKED);

	/* Before the function and its argument are read. Pairs with
	 * request_call(). */
	if (atomic_load(&bctr_requests.call) != asked ||
	    !atomic_compare_exchange_strong(&bctr_requests.call, &asked,
					    call_state(self->tid,
						       CALL_ON_TARGET)))
		return;
	tsan_acquire(&bctr_requests);
	bctr_requests.fn(context, bctr_requests.arg);
	/* Publishes what the function wrote. Pairs with call_is_over(). */
	tsan_release(&bctr_requests.call);
	atomic_store(&bctr_requests.call, CALL_NONE);
	announce();
}

static void park(struct thread *self, struct bctr_context *context)
{
	/* Publishes the registers. Pairs with call_by_proxy(). */
	store_release(&self->context, context);
	set_stopped(self);
	for (;;) {
		/* Before the look. Pairs with bctr_futex_raise(). */
		uint32_t seen = atomic_load(&bctr_requests.releases);

		if (!is_held(self))
			break;
		bctr_futex_wait(&bctr_requests.releases, seen, 0);
	}
	set_running(self);
}

/* Expects the state to say running. Returns when that is allowed. */
static int serve(struct thread *self, struct bctr_context *context)
{
	for (;;) {
		answer_call(self, context);
		if (!is_held(self))
			break;
		park(self, context);
	}
	store_relaxed(&self->context, NULL);
	/* Before what the canceller wrote is read. Pairs with notify(). */
	if (!(atomic_load(&self->run_state) & RUN_CANCELLED))
		return 0;
	tsan_acquire(&self->run_state);
	/* So that the next poll finds the cancel too. */
	atomic_store(&header_of(self->base)->poll_word, POLL_RUNG);
	return bctr_fail(ECANCELED, "the run was cancelled");
}

static int serve_from_c(struct thread *self)
{
	struct bctr_context context = context_of(self, NULL, 0);

	return serve(self, &context);
}

/* Returns 1 if the run is cancelled, and else 0. */
static long on_poll(uint64_t *regs, uintptr_t pc)
{
	struct thread *self = bctr_this_thread();
	int saved_errno = errno, err;
	struct bctr_context context;

	/* Before the requests are read. Pairs with ring(). */
	atomic_store(&header_of(self->base)->poll_word, 0);
	if (!is_running(self))
		return 0;
	context = context_of(self, regs, pc);
	if (poll_callback)
		poll_callback(&context, poll_callback_arg);
	err = serve(self, &context);
	errno = saved_errno;
	return err != 0;
}

int bctr_poll_slow_(void)
{
	return bctr_from_trampoline(NULL, 0) ? -ECANCELED : 0;
}

int bctr_managed_enter(void)
{
	int err = bctr_thread_attach();
	struct thread *self = bctr_this_thread();

	if (err)
		return err;
	if (self->blocking_depth)
		return bctr_fail(
			EBUSY,
			"end the blocking region before entering managed code again");
	if (self->managed_depth++)
		return 0;
	self->on_poll = on_poll;
	store_relaxed(&header_of(self->base)->poll_word, 0);
	/*
	 * After the word is cleared, and before is_held() looks at the
	 * requests. Pairs with is_running() and notify().
	 */
	atomic_store(&self->run_state, RUN_MANAGED);
	/* A cancel this early is for the first poll to report. */
	serve_from_c(self);
	return 0;
}

void bctr_managed_leave_all(void)
{
	struct thread *self = bctr_this_thread();

	if (!self || !self->managed_depth)
		return;
	/* A call by proxy may count on this thread's frames. */
	if (self->blocking_depth) {
		self->blocking_depth = 1;
		bctr_blocking_end();
	}
	self->managed_depth = 0;
	/* Publishes all that the run wrote. Pairs with is_running(). */
	tsan_release(&self->run_state);
	atomic_store(&self->run_state, 0);
	announce();
}

int bctr_managed_leave(void)
{
	struct thread *self = bctr_this_thread();

	if (!self || !self->managed_depth)
		return bctr_fail(EINVAL, "this thread is not in managed code");
	if (self->blocking_depth)
		return bctr_fail(
			EBUSY,
			"end the blocking region before leaving managed code");
	if (self->managed_depth == 1)
		bctr_managed_leave_all();
	else
		self->managed_depth--;
	return 0;
}

void bctr_blocking_begin(void)
{
	struct thread *self = bctr_this_thread();

	if (!self || !self->managed_depth || self->blocking_depth++)
		return;
	set_stopped(self);
}

int bctr_blocking_end(void)
{
	struct thread *self = bctr_this_thread();
	int saved_errno = errno, err;

	if (!self || !self->blocking_depth || --self->blocking_depth)
		return 0;
	set_running(self);
	err = serve_from_c(self);
	errno = saved_errno;
	return err;
}

/* SPDX-License-Identifier: MIT */
/*
 * Why a stopped thread stays stopped. tests/safepoint/stop.pml checks this.
 *
 * A requester publishes its request, then reads each thread's state. A thread
 * sets its state to running, then reads the requests. All four accesses are
 * sequentially consistent, so one sees the other: either the thread serves the
 * request before it runs any managed code, or the requester sets its poll word
 * and waits. The word is only a doorbell. A thread clears it before it reads
 * the requests, so one that comes later rings again.
 *
 * The same accesses hand over the thread's counts and the host's own data. A
 * change of state releases them to is_running(), and the end of a request
 * releases them back to is_held(). So a poll's own load needs no order.
 */
#ifndef LIB_SAFEPOINT_SAFEPOINT_H
#define LIB_SAFEPOINT_SAFEPOINT_H

#include "lib/base/futex.h"
#include "lib/core/thread.h"

#include <benchctr/safepoint.h>

/* All ones, so that a test against any register but a zero one sees it. */
#define POLL_RUNG UINT64_MAX

/* Bits of a thread's run_state. Others only ever set RUN_CANCELLED. */
enum {
	RUN_MANAGED = 1,
	RUN_STOPPED = 2,
	RUN_CANCELLED = 4
};

enum call_phase {
	CALL_NONE,
	CALL_ASKED,
	CALL_ON_TARGET,
	CALL_BY_PROXY, /* the caller runs it, and the target must stay put */
};

/* One requester at a time writes these: the one whose turn it is. */
struct requests {
	_Atomic pid_t stopper; /* 0 while the world runs */
	_Atomic uint64_t call; /* the target's tid above its phase */
	bctr_context_fn fn;
	void *arg;

	/*
	 * Futexes. Stopped threads wait on the one, the requester on the other.
	 */
	_Atomic uint32_t releases, arrivals;
	atomic_bool requester_sleeps;
};

extern struct requests bctr_requests;

static inline uint64_t call_state(pid_t tid, enum call_phase phase)
{
	return (uint64_t)tid << 32 | phase;
}

/*
 * After the request, and before what the thread wrote is read. Pairs with
 * set_running() and set_stopped(), and with entering and leaving.
 */
static inline bool is_running(struct thread *thread)
{
	uint32_t state = atomic_load(&thread->run_state);

	tsan_acquire(&thread->run_state);
	return (state & (RUN_MANAGED | RUN_STOPPED)) == RUN_MANAGED;
}

void bctr_managed_leave_all(void);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Safepoints: stopping threads that run generated code.
 *
 * A thread in managed code promises to poll often. A poll is one test of a word
 * in its block. Only such threads are waited for, and a thread in a blocking
 * region counts as stopped already.
 *
 * Time-outs are in nanoseconds, and 0 means one second. A wait that runs out
 * gives -ETIMEDOUT, and the error names the thread that it waited for.
 */
#ifndef BENCHCTR_SAFEPOINT_H
#define BENCHCTR_SAFEPOINT_H

#include <benchctr/counter.h>
#include <benchctr/stub.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A time-out that never runs out. */
#define BCTR_FOREVER UINT64_MAX

/*
 * These nest. Entering attaches the thread, and waits while the world is
 * stopped; it gives -ENOMEM on the fallback block, and -EBUSY in a blocking
 * region. Thread exit leaves.
 */
BCTR_API int bctr_managed_enter(void);
BCTR_API int bctr_managed_leave(void);

/*
 * Put these round a call that may block. They nest, keep errno, and do nothing
 * outside managed code. The end is a poll, and returns as one does.
 */
BCTR_API void bctr_blocking_begin(void);
BCTR_API int bctr_blocking_end(void);

/* A poll from C: 0, or -ECANCELED if the run is cancelled. Both are inline. */
BCTR_API int bctr_poll(void);
BCTR_API int bctr_poll_at(uint64_t *base);

/* From a base to its 64-bit poll word: all ones on a request, and else 0. */
#define BCTR_POLL_OFFSET (-8)

/*
 * Returns once every other managed thread is at a poll, or blocked. After an
 * error none stays stopped. The caller may be managed too, and counts as
 * blocked while it waits its turn. Stops nest, and the same thread resumes.
 */
BCTR_API int bctr_world_stop(uint64_t timeout_ns);
BCTR_API int bctr_world_resume(void);

/* Where a thread is stopped. */
struct bctr_context {
	size_t size;
	/*
	 * Its general registers, by hardware number; NULL unless it is at a
	 * poll stub. Changes take effect, except to those that the target
	 * reserves.
	 */
	uint64_t *regs;
	uintptr_t pc; /* inside the stub's slow path, or 0 */
	int32_t tid;
	uint32_t reserved;
};

typedef void (*bctr_context_fn)(struct bctr_context *context, void *arg);

/*
 * Has a managed thread call `fn` at its next poll, and waits for that. For one
 * that is blocked or stopped, the caller does so, and it stays put meanwhile.
 * -ESRCH if the thread is not in managed code. Once `fn` has begun, there is no
 * time-out.
 */
BCTR_API int bctr_thread_call(int32_t tid, bctr_context_fn fn, void *arg,
			      uint64_t timeout_ns);

/*
 * Every poll of that thread reports a cancel, until it has left managed code.
 * It does not wait. -ESRCH if the thread is not in managed code.
 *
 * By then the thread may have begun another run. To cancel one run only, check
 * for it and cancel in the function of bctr_thread_call(), while it stays put.
 */
BCTR_API int bctr_thread_cancel(int32_t tid);

/*
 * Each thread calls `fn` when a poll finds a request, before it serves that.
 * A process has one, as it has one world to stop, so it is for the host and not
 * for a library. Set it before any thread enters managed code. NULL for none.
 */
BCTR_API void bctr_set_poll_callback(bctr_context_fn fn, void *arg);

/* A poll is one stub, or two if its slow path is to lie out of line. */
enum bctr_poll_part {
	BCTR_POLL_WHOLE, /* tests, serves any request, and falls through */
	BCTR_POLL_TEST, /* goes to branch_to on a request, else falls through */
	BCTR_POLL_SLOW /* serves any request, and falls through */
};

/* A cancelled run goes to cancel_to, with all state as it was at the poll. */
#define BCTR_POLL_CANCELLABLE 0x1u
/* The test branches if there is no request, so it can be a loop's back edge. */
#define BCTR_POLL_INVERTED 0x2u
/* branch_to may be beyond a conditional branch's reach. Longer and slower. */
#define BCTR_POLL_FAR 0x4u

/* Targets are in bytes from the stub's start, and never affect its length. */
struct bctr_poll_options {
	size_t size;
	enum bctr_poll_part part;
	uint32_t flags; /* BCTR_POLL_* */
	int32_t branch_to;
	int32_t cancel_to;
};

/*
 * As bctr_emit_add(). The test uses the site's facts. The slow path preserves
 * all state whatever they are, and always uses the stack. A target that is out
 * of reach gives -ERANGE.
 */
BCTR_API int bctr_emit_poll(void *buf, size_t cap, const struct bctr_site *site,
			    const struct bctr_poll_options *options,
			    struct bctr_stub_info *info);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/safepoint.h>
#else
BCTR_API int bctr_poll_slow_(void);

BCTR_INLINE_ int bctr_poll_at(uint64_t *base)
{
	if (__builtin_expect(__atomic_load_n(base - 1, __ATOMIC_RELAXED) != 0,
			     0))
		return bctr_poll_slow_();
	return 0;
}

BCTR_INLINE_ int bctr_poll(void)
{
	return bctr_poll_at(bctr_load_base_());
}
#endif

#ifdef __cplusplus
}
#endif

#endif

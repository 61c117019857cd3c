/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_UTIL_H
#define LIB_BASE_UTIL_H

#include "lib/base/order.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

/* Any other model may call malloc on a thread's first access. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

static inline size_t min_size(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Of a number from 0 to below 2^63. llround() would need libm. */
static inline uint64_t nearest(double number)
{
	return ((uint64_t)(2 * number) + 1) / 2;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* Raises *peak to at least `value`, and returns it. */
static inline uint64_t raise_to(_Atomic uint64_t *peak, uint64_t value)
{
	uint64_t seen = load_relaxed(peak);

	while (value > seen)
		if (atomic_compare_exchange_weak(peak, &seen, value))
			return value;
	return seen;
}

static inline size_t round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static inline struct timespec to_timespec(uint64_t ns)
{
	return (struct timespec){ ns / NS_PER_S, ns % NS_PER_S };
}

static inline void block_signals(sigset_t *saved)
{
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, saved);
}

static inline void restore_signals(const sigset_t *saved)
{
	pthread_sigmask(SIG_SETMASK, saved, NULL);
}

/* For a lock that a signal handler's first count may need. */
static inline void lock_masked(pthread_mutex_t *lock, sigset_t *saved)
{
	block_signals(saved);
	pthread_mutex_lock(lock);
}

static inline void unlock_masked(pthread_mutex_t *lock, const sigset_t *saved)
{
	pthread_mutex_unlock(lock);
	restore_signals(saved);
}

/* A host may cancel its thread while that holds something of ours. */
static inline int forbid_cancel(void)
{
	int saved;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved);
	return saved;
}

static inline void restore_cancel(int saved)
{
	pthread_setcancelstate(saved, NULL);
}

#endif

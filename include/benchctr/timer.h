/* SPDX-License-Identifier: MIT */
/* Timers: how long a phase takes, as a distribution of nanoseconds. */
#ifndef BENCHCTR_TIMER_H
#define BENCHCTR_TIMER_H

#include <benchctr/distribution.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The monotonic clock, which timers read. Async-signal-safe. */
BCTR_API uint64_t bctr_now_ns(void);

struct bctr_timer {
	struct bctr_distribution distribution;
	uint64_t start_ns;
};

/* For a phase that is not one block. Any thread may stop it, once. */
BCTR_API struct bctr_timer
bctr_timer_start(const struct bctr_distribution *distribution);

/* Adds the time since the start to the distribution, and returns it. */
BCTR_API uint64_t bctr_timer_stop(const struct bctr_timer *timer);

/*
 * Times from here to the end of the enclosing block, by any way out but
 * longjmp(). Names are looked up as BCTR_COUNT() does, and the unit is "ns".
 */
#ifdef BCTR_DISABLE
#include <benchctr/disabled/timer.h>
#else
#define BCTR_TIME(group, name)                                       \
	BCTR_TIME_(group, name,                                      \
		   BCTR_IS_LITERAL_(group) & BCTR_IS_LITERAL_(name), \
		   __COUNTER__)
#define BCTR_TIME_(...) BCTR_TIME_NUMBERED_(__VA_ARGS__)
#define BCTR_TIME_NUMBERED_(group, name, may_cache, number)                 \
	static uint64_t bctr_time_cache_##number;                           \
	struct bctr_timer bctr_time_##number                                \
		__attribute__((__cleanup__(bctr_timer_stop), __unused__)) = \
			bctr_timer_start_named_(group, name, may_cache,     \
						&bctr_time_cache_##number)  \
				BCTR_FORBID_JUMPS_(number)

/*
 * GCC lets C jump past a timer, and then stops one that never started. It does
 * refuse a jump past a type of variable size.
 */
#if defined(__cplusplus) || defined(__clang__)
#define BCTR_FORBID_JUMPS_(number)
#else
/* clang-format off */
#define BCTR_FORBID_JUMPS_(number) ; \
	_Pragma("GCC diagnostic push") \
	_Pragma("GCC diagnostic ignored \"-Wvla\"") \
	__extension__ typedef char bctr_size_##number[((void)0, 1)]; \
	_Pragma("GCC diagnostic pop") \
	typedef bctr_size_##number bctr_no_jump_past_a_timer_##number \
		__attribute__((__unused__))
/* clang-format on */
#endif

/* A handle in one word: its n above its first id. 0 is left for a new cache. */
BCTR_API uint64_t bctr_resolve_timer_(const char *group, const char *name,
				      int may_cache, uint64_t *cache);

BCTR_INLINE_ struct bctr_timer
bctr_timer_start(const struct bctr_distribution *distribution)
{
	struct bctr_timer timer;

	timer.distribution = *distribution;
	timer.start_ns = bctr_now_ns();
	return timer;
}

BCTR_INLINE_ uint64_t bctr_timer_stop(const struct bctr_timer *timer)
{
	uint64_t ns = bctr_now_ns() - timer->start_ns;

	bctr_distribution_add(&timer->distribution, ns);
	return ns;
}

BCTR_INLINE_ struct bctr_timer bctr_timer_start_named_(const char *group,
						       const char *name,
						       int may_cache,
						       uint64_t *cache)
{
	uint64_t packed = __atomic_load_n(cache, __ATOMIC_RELAXED);
	struct bctr_distribution distribution;

	if (__builtin_expect(!packed, 0))
		packed = bctr_resolve_timer_(group, name, may_cache, cache);
	distribution.cells.first = packed & 0xffffffffu;
	distribution.cells.n = (packed >> 32) & 0xffffu;
	return bctr_timer_start(&distribution);
}
#endif

#ifdef __cplusplus
}

namespace bctr
{
/* Times its own life. */
class timer_guard
{
public:
	explicit timer_guard(const bctr_distribution &distribution) noexcept
		: timer_(bctr_timer_start(&distribution))
	{
	}
	~timer_guard()
	{
		bctr_timer_stop(&timer_);
	}
	timer_guard(const timer_guard &) = delete;
	timer_guard &operator=(const timer_guard &) = delete;

private:
	bctr_timer timer_;
};
} // namespace bctr
#endif

#endif

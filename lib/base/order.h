/* SPDX-License-Identifier: MIT */
/*
 * Memory order. Each operation that orders something says what, and names its
 * partner. A bare atomic_*() with no such comment is on a tally or a flag that
 * stands alone, or runs in a child with one thread, and needs no order.
 */
#ifndef LIB_BASE_ORDER_H
#define LIB_BASE_ORDER_H

#include <stdatomic.h>

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define BUILT_WITH_TSAN 1
#endif
#elif defined(__SANITIZE_THREAD__)
#define BUILT_WITH_TSAN 1
#endif

/*
 * A host under ThreadSanitizer links a library whose atomics it cannot see,
 * and would get false reports, as about its own data in a stopped world. So we
 * tell it: before a release, and after an acquire. Built with it, we do not, so
 * that it judges the atomics themselves.
 */
#ifdef BUILT_WITH_TSAN
#define tsan_release(object) ((void)0)
#define tsan_acquire(object) ((void)0)
#else
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __tsan_release(void *object) __attribute__((weak, visibility("default")));
void __tsan_acquire(void *object) __attribute__((weak, visibility("default")));
/* NOLINTEND(bugprone-reserved-identifier) */

#define TELL_TSAN(call, object) \
	(__builtin_expect(!!(call), 0) ? (call)((void *)(object)) : (void)0)
#define tsan_release(object) TELL_TSAN(__tsan_release, object)
#define tsan_acquire(object) TELL_TSAN(__tsan_acquire, object)
#endif

#define load_relaxed(object) atomic_load_explicit(object, memory_order_relaxed)
#define store_relaxed(object, value) \
	atomic_store_explicit(object, value, memory_order_relaxed)

#define load_acquire(object)                                                \
	({                                                                  \
		__auto_type loaded_ =                                       \
			atomic_load_explicit(object, memory_order_acquire); \
		tsan_acquire(object);                                       \
		loaded_;                                                    \
	})
#define store_release(object, value) \
	(tsan_release(object),       \
	 atomic_store_explicit(object, value, memory_order_release))

#endif

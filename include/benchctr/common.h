/* SPDX-License-Identifier: MIT */
/*
 * Conventions that every part follows.
 *
 * A call that can fail returns a negative errno, and bctr_last_error() then
 * names the cause.
 *
 * A struct that starts with `size` may grow in later versions: declare it with
 * BCTR_SIZED(). A NULL or wholly zeroed option struct means the defaults. Enums
 * and flags may gain values.
 *
 * Unless a call says otherwise: it keeps no string that you pass; any thread
 * may make it; and an object that it takes without const is for one thread at a
 * time. The *_free() calls accept NULL.
 *
 * Under -DBCTR_DISABLE no call needs the library: see disabled/common.h.
 */
#ifndef BENCHCTR_COMMON_H
#define BENCHCTR_COMMON_H

#include <stddef.h>
#include <stdint.h>

#define BCTR_VERSION_MAJOR 0
#define BCTR_VERSION_MINOR 2
#define BCTR_VERSION_PATCH 0

/* BCTR_ENABLED is for `if`, round counts that a generator encodes by itself. */
#ifdef BCTR_DISABLE
#define BCTR_ENABLED 0
#include <benchctr/disabled/compiler.h>
#else
#define BCTR_ENABLED 1
#define BCTR_API __attribute__((__visibility__("default")))
#endif

/* lib/inline.c defines this otherwise, and so exports the same bodies. */
#ifndef BCTR_INLINE_
#define BCTR_INLINE_ \
	extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif

/*
 * Declares a struct that starts with `size`, and sets that field:
 *
 *	BCTR_SIZED(bctr_site, site, .free_regs = 1);
 *
 * The fields that are not named are 0. In C++, name them in their order.
 */
#ifndef BCTR_C89_
/* clang-format off */
#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#define BCTR_SIZED(type, ...) BCTR_SIZED_(type, __VA_ARGS__, )
#define BCTR_SIZED_(type, name, ...) \
	_Pragma("GCC diagnostic push") \
	_Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
	__extension__ struct type name = { .size = sizeof(struct type), __VA_ARGS__ }; \
	_Pragma("GCC diagnostic pop") static_assert(true, "")
#else
/* The second scan is for preprocessors that pass __VA_ARGS__ on as one. */
#define BCTR_SIZED(type, ...) BCTR_RESCAN_(BCTR_SIZED_(type, __VA_ARGS__, ))
#define BCTR_RESCAN_(...) __VA_ARGS__
#define BCTR_SIZED_(type, name, ...) \
	struct type name = { .size = sizeof(struct type), __VA_ARGS__ }
#endif
/* clang-format on */
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Names a counter. 0 is a sink: valid everywhere, and never reported. */
typedef uint32_t bctr_id;

/* The version of the library that is running, such as "0.2.0". */
BCTR_API const char *bctr_version(void);

/* Why this thread's last failed call failed. Good until its next failure. */
BCTR_API const char *bctr_last_error(void);

/* Sets that text, for a library on top of this one. A long one is cut. */
BCTR_API void bctr_set_error(const char *text);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/common.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

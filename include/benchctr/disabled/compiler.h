/* SPDX-License-Identifier: MIT */
/* All that the disabled headers need to know of a compiler and its library. */
#if defined(__GNUC__) || defined(__clang__)
#define BCTR_API static __inline__ __attribute__((__always_inline__))
#define BCTR_MUST_CHECK_ __attribute__((__warn_unused_result__))
/* clang-format off */
#define BCTR_DEFINE_(prototype, statement) \
	_Pragma("GCC diagnostic push") \
	_Pragma("GCC diagnostic ignored \"-Wunused-parameter\"") \
	BCTR_API prototype { statement; } \
	_Pragma("GCC diagnostic pop") struct bctr_semicolon_
/* clang-format on */
#else
#ifdef _MSC_VER
#define BCTR_API __pragma(warning(suppress : 4100)) static __inline
#elif defined(__cplusplus) || \
	defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L
#define BCTR_API static inline
#else
#define BCTR_API static
#endif
#define BCTR_MUST_CHECK_
#define BCTR_DEFINE_(prototype, statement) \
	BCTR_API prototype                 \
	{                                  \
		statement;                 \
	}                                  \
	struct bctr_semicolon_
#endif

#define BCTR_INLINE_ BCTR_API

#ifdef __cplusplus
#define BCTR_CAST_(type, value) reinterpret_cast<type>(value)
#else
#define BCTR_CAST_(type, value) ((type)(value))
#endif

/* It has neither variadic macros nor named initialisers, so no BCTR_SIZED(). */
#if defined(__STRICT_ANSI__) && !defined(__STDC_VERSION__) && \
	!defined(__cplusplus)
#define BCTR_C89_
#endif

/* With no FILE, the calls that take one are left out. */
#if defined(__STDC_HOSTED__) && !__STDC_HOSTED__
#define BCTR_NO_LIBC_
#else
#include <errno.h>
#endif

/* ISO C has none of these. Where the system lacks one, it is Linux's. */
#ifdef ENOTSUP
#define BCTR_REFUSED_ (-ENOTSUP)
#else
#define BCTR_REFUSED_ (-95)
#endif
#ifdef ENODATA
#define BCTR_NO_DATA_ (-ENODATA)
#else
#define BCTR_NO_DATA_ (-61)
#endif
#ifdef EOVERFLOW
#define BCTR_OVERFLOW_ (-EOVERFLOW)
#else
#define BCTR_OVERFLOW_ (-75)
#endif

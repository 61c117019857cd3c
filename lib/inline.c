// SPDX-License-Identifier: MIT
/* Exports each inline function of the headers, for other languages. */
#define BCTR_INLINE_ \
	__inline__ __attribute__((__gnu_inline__, __always_inline__))

#include <benchctr/benchctr.h>

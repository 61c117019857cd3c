/* SPDX-License-Identifier: MIT */
/* Where a thread counts that has no block, and cannot get one. */
#ifndef LIB_CORE_FALLBACK_H
#define LIB_CORE_FALLBACK_H

#include <benchctr/counter.h>
#include <stdbool.h>

static inline bool is_fallback(const uint64_t *base)
{
	return (uintptr_t)base & BCTR_FALLBACK_BIT_;
}

uint64_t *bctr_fallback_base(void);

/* What such threads have counted, and whether any of it may have been lost. */
uint64_t bctr_fallback_read(bctr_id id);
bool bctr_fallback_is_inexact(bctr_id id);

/* Whether any of them has counted below `n`, which is rare. */
bool bctr_fallback_used(size_t n);

/* For block.c: at load, after the rooms have grown, and after their wipe. */
void bctr_fallback_load(void);
void bctr_fallback_link(void);
void bctr_fallback_after_fork(void);

#endif

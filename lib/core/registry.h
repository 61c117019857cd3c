/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_REGISTRY_H
#define LIB_CORE_REGISTRY_H

#include "lib/core/util.h"

#include <benchctr/common.h>

/* All that is known of a counter apart from its slots. It never moves. */
struct counter {
	const char *group;
	const char *name;
	_Atomic uint64_t static_count;
	_Atomic uint64_t fallback_peak; /* see bctr_fallback_read() */
};

/* The highest id plus one. Scans of a block stop there. */
size_t bctr_slots_in_use(void);

/* `id` is above 0 and below bctr_slots_in_use(). */
struct counter *bctr_counter(bctr_id id);

void bctr_registry_after_fork(void);

#endif

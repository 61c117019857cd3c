/* SPDX-License-Identifier: MIT */
/* Start-up. The library starts itself on first use, so most hosts skip this. */
#ifndef BENCHCTR_INIT_H
#define BENCHCTR_INIT_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Slots in a thread's block, the sink included. */
#define BCTR_MAX_CAPACITY 1048576u

/* Ignore every BENCHCTR_* variable. */
#define BCTR_INIT_NO_ENV 0x1u
/* Always so: the library runs none of liburcu's hooks. */
#define BCTR_INIT_NO_RCU_FORK_HOOKS 0x2u

struct bctr_options {
	size_t size;
	uint32_t flags; /* BCTR_INIT_* */
	uint32_t capacity; /* slots, 2 or more; 0 for BCTR_MAX_CAPACITY */
	const char *groups_off; /* group names, separated by commas */
};

/*
 * Starts the library now. Options are read once, so after the library's first
 * use anything but the defaults gives -EBUSY.
 */
BCTR_API int bctr_init(const struct bctr_options *options);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/init.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

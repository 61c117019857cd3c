/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_SIZED_H
#define LIB_BASE_SIZED_H

#include <stddef.h>
#include <stdint.h>

int bctr_copy_sized(void *ours, size_t our_size, const void *theirs,
		    size_t first_size, const char *what);

/*
 * Copies a caller's sized struct, which may be NULL, zeroed, older or newer
 * than ours. `first_last` is the last field of the struct's first version.
 */
#define bctr_read_sized(ours, theirs, first_last, what)             \
	bctr_copy_sized(ours, sizeof(*(ours)), theirs,              \
			offsetof(typeof(*(ours)), first_last) +     \
				sizeof(typeof((ours)->first_last)), \
			what)

/* Unknown flags and reserved fields must be zero, so they can gain meanings. */
int bctr_check_flags(uint32_t flags, uint32_t known, uint32_t reserved,
		     const char *what);

#endif

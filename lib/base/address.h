/* SPDX-License-Identifier: MIT */
/* Cells that are named by an address. Inline, as the command asks this too. */
#ifndef LIB_BASE_ADDRESS_H
#define LIB_BASE_ADDRESS_H

#include <benchctr/snapshot.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

/* Of their sum, which is the same from run to run. */
#define FOLDED_LABEL "(unlabelled)"

/* Linux maps nothing lower by default, so a smaller key is an id, or null. */
#define LOWEST_ADDRESS 65536

static inline bool is_address(enum bctr_cell cell, uint64_t key,
			      const char *label)
{
	char number[sizeof("0x") + 16];

	if (cell != BCTR_CELL_TYPE_PROFILE || key < LOWEST_ADDRESS)
		return false;
	snprintf(number, sizeof(number), "0x%" PRIx64, key);
	return !strcmp(label, number);
}

#endif

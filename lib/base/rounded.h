/* SPDX-License-Identifier: MIT */
/* The writer and the reader of CSV must agree on what a `round` row counts. */
#ifndef LIB_BASE_ROUNDED_H
#define LIB_BASE_ROUNDED_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a spreadsheet, which keeps 15 digits, could have made it. */
static inline bool looks_rounded(uint64_t number)
{
	const uint64_t digits_kept = 1000000000000000;

	if (number < digits_kept)
		return false;
	while (number % 10 == 0)
		number /= 10;
	return number < digits_kept;
}

#endif

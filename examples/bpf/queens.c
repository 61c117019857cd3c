// SPDX-License-Identifier: MIT
/* Recursion: counts the ways to place n queens, for ever larger boards. */
#include "example.h"

/* Each mask holds the squares of this row that earlier queens attack. */
static uint64_t place(uint64_t board, uint64_t columns, uint64_t left,
		      uint64_t right, uint64_t *tried)
{
	uint64_t safe = board & ~(columns | left | right), solutions = 0;

	if (columns == board) {
		BCTR_COUNT("queens", "solutions", 1);
		return 1;
	}
	while (safe) {
		uint64_t queen = safe & -safe;

		BCTR_COUNT("queens", "placed", 1);
		++*tried;
		safe ^= queen;
		solutions += place(board, columns | queen, (left | queen) << 1,
				   (right | queen) >> 1, tried);
	}
	return solutions;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t tried = 0, sum = 0;

	if (len < MIN_MEMORY)
		return 0;
	/* It needs no memory, so `len` is a budget of queens to try. */
	for (uint64_t board = 1; tried < len / 4; board = board << 1 | 1)
		sum = mix(sum, place(board, 0, 0, 0, &tried));
	return sum;
}

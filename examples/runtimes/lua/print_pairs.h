/* SPDX-License-Identifier: MIT */
/* How the static array and the count hook print their tables. */
#ifndef PRINT_PAIRS_H
#define PRINT_PAIRS_H

#include <inttypes.h>
#include <lopcodes.h>
#include <lopnames.h>
#include <stdio.h>

static inline void print_pairs(uint64_t pairs[NUM_OPCODES + 1][NUM_OPCODES])
{
	for (int row = 0; row <= NUM_OPCODES; row++)
		for (int op = 0; op < NUM_OPCODES; op++)
			if (pairs[row][op])
				printf("pair %" PRIu64 " %s, %s\n",
				       pairs[row][op],
				       opnames[row] ?: "(entry)", opnames[op]);
}

#endif

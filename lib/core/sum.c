// SPDX-License-Identifier: MIT
/*
 * Adding blocks up at the speed of memory.
 *
 * C has no vector of atomics, so the loads are volatile. They are aligned, and
 * an aligned vector load never tears one of its 64-bit lanes.
 */
#include "lib/core/block.h"

#include <string.h>

typedef uint64_t slot_pair __attribute__((vector_size(16), may_alias));

static inline __attribute__((always_inline)) void
sum_pass(uint64_t *totals, size_t n, const uint64_t *const *bases, size_t width)
{
	const uint64_t *from[SUM_WIDTH];
	size_t id;

	/* A copy can stay in registers across the stores. */
	memcpy(from, bases, width * sizeof(from[0]));
	for (id = 0; id + 2 <= n; id += 2) {
		slot_pair sum;

		memcpy(&sum, totals + id, sizeof(sum));
#pragma GCC unroll 8
		for (size_t i = 0; i < width; i++)
			sum += *(const volatile slot_pair *)(from[i] + id);
		memcpy(totals + id, &sum, sizeof(sum));
	}
	for (size_t i = 0; id < n && i < width; i++)
		totals[id] += read_slot(from[i], id);
}

void bctr_blocks_sum(uint64_t *totals, size_t n, const uint64_t *const *bases,
		     size_t n_bases)
{
	for (; n_bases >= SUM_WIDTH; n_bases -= SUM_WIDTH, bases += SUM_WIDTH)
		sum_pass(totals, n, bases, SUM_WIDTH);
	for (; n_bases; n_bases--, bases++)
		sum_pass(totals, n, bases, 1);
}

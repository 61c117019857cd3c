// SPDX-License-Identifier: MIT
/*
 * Adding blocks up at the speed of memory.
 *
 * C has no vector of atomics, so the loads are volatile. They are aligned, and
 * an aligned vector load never tears one of its 64-bit lanes. So they are as
 * good as relaxed ones, which ThreadSanitizer cannot know.
 */
#include "lib/core/block.h"

#include <string.h>

#define LINE_BYTES 64
#define SLOTS_PER_LINE 8
#define SLOTS_PER_SKIP 32

#define RELAXED_VECTORS __attribute__((no_sanitize("thread")))

typedef uint64_t slot_pair __attribute__((vector_size(16), may_alias));

RELAXED_VECTORS static inline __attribute__((always_inline)) void
sum_pass(uint64_t *totals, size_t n, const uint64_t *const *bases, size_t width)
{
	const uint64_t *from[SUM_WIDTH];
	size_t id;

	/* A copy can stay in registers across the stores. */
	memcpy(from, bases, width * sizeof(from[0]));
	for (id = 0; id + SLOTS_PER_LINE <= n; id += SLOTS_PER_LINE) {
		slot_pair sums[SLOTS_PER_LINE / 2];

#pragma GCC unroll 4
		for (size_t pair = 0; pair < SLOTS_PER_LINE / 2; pair++)
			memcpy(&sums[pair], totals + id + 2 * pair,
			       sizeof(sums[0]));
#pragma GCC unroll 4
		for (size_t i = 0; i < width; i++) {
			const volatile slot_pair *line =
				(const void *)(from[i] + id);

#pragma GCC unroll 4
			for (size_t pair = 0; pair < SLOTS_PER_LINE / 2; pair++)
				sums[pair] += line[pair];
		}
#pragma GCC unroll 4
		for (size_t pair = 0; pair < SLOTS_PER_LINE / 2; pair++)
			memcpy(totals + id + 2 * pair, &sums[pair],
			       sizeof(sums[0]));
	}
	for (; id < n; id++)
		for (size_t i = 0; i < width; i++)
			totals[id] += read_slot(from[i], id);
}

RELAXED_VECTORS void bctr_blocks_sum(uint64_t *totals, size_t n,
				     const uint64_t *const *bases,
				     size_t n_bases)
{
	for (; n_bases >= SUM_WIDTH; n_bases -= SUM_WIDTH, bases += SUM_WIDTH)
		sum_pass(totals, n, bases, SUM_WIDTH);
	for (; n_bases; n_bases--, bases++)
		sum_pass(totals, n, bases, 1);
}

RELAXED_VECTORS static bool lines_are_zero(const uint64_t *slots)
{
	const volatile slot_pair *pairs = (const void *)slots;
	slot_pair even = { 0 }, odd = { 0 };

#pragma GCC unroll 8
	for (size_t pair = 0; pair < SLOTS_PER_SKIP / 2; pair += 2) {
		even |= pairs[pair];
		odd |= pairs[pair + 1];
	}
	even |= odd;
	return !(even[0] | even[1]);
}

size_t bctr_skip_zeros(const uint64_t *base, size_t id, size_t end)
{
	for (; id < end && (uintptr_t)(base + id) % LINE_BYTES; id++)
		if (read_slot(base, id))
			return id;
	while (id + SLOTS_PER_SKIP <= end && lines_are_zero(base + id))
		id += SLOTS_PER_SKIP;
	while (id < end && !read_slot(base, id))
		id++;
	return id;
}

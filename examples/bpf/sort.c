// SPDX-License-Identifier: MIT
/* Sorting: quicksort, with insertion sort for short ranges. */
#include "example.h"

#define SHORT_RANGE 12

static void insertion_sort(uint32_t *keys, uint64_t n)
{
	BCTR_COUNT("sort", "short ranges", 1);
	for (uint64_t i = 1; i < n; i++) {
		uint32_t key = keys[i];
		uint64_t hole = i;

		for (; hole && keys[hole - 1] > key; hole--)
			keys[hole] = keys[hole - 1];
		keys[hole] = key;
	}
}

/* Returns the length of the lower part. Neither part is empty. */
static uint64_t partition(uint32_t *keys, uint64_t n)
{
	uint32_t pivot = keys[(n - 1) / 2];

	BCTR_COUNT("sort", "partitions", 1);
	for (uint64_t low = 0, high = n - 1;; low++, high--) {
		uint32_t key;

		while (keys[low] < pivot)
			low++;
		while (keys[high] > pivot)
			high--;
		if (low >= high)
			return high + 1;
		BCTR_COUNT("sort", "swaps", 1);
		key = keys[low];
		keys[low] = keys[high];
		keys[high] = key;
	}
}

static void quicksort(uint32_t *keys, uint64_t n)
{
	while (n > SHORT_RANGE) {
		uint64_t lower = partition(keys, n);

		quicksort(keys, lower);
		keys += lower;
		n -= lower;
	}
	insertion_sort(keys, n);
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n = len / sizeof(uint32_t), seed = 2, sum = 0;
	uint32_t *keys = mem;

	if (len < MIN_MEMORY)
		return 0;
	for (uint64_t i = 0; i < n; i++)
		keys[i] = next_random(&seed);
	quicksort(keys, n);
	for (uint64_t i = 1; i < n; i++) {
		if (keys[i - 1] > keys[i])
			return 0;
		sum = mix(sum, keys[i]);
	}
	return sum;
}

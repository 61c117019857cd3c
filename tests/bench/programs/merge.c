// SPDX-License-Identifier: MIT
/* A merge sort that calls its comparison through a pointer, in two orders. */
#include "examples/bpf/example.h"

typedef int compare_fn(const uint32_t *a, const uint32_t *b);

static int by_value(const uint32_t *a, const uint32_t *b)
{
	return (*a > *b) - (*a < *b);
}

static int by_top_byte_downwards(const uint32_t *a, const uint32_t *b)
{
	return (int)(*b >> 24) - (int)(*a >> 24);
}

static __attribute__((noinline)) void sort(uint32_t *keys, uint32_t *spare,
					   uint64_t n, compare_fn *compare)
{
	uint32_t *left = keys, *middle = keys + n / 2, *right = middle;
	uint32_t *out = spare;

	if (n < 2)
		return;
	sort(left, spare, n / 2, compare);
	sort(right, spare, n - n / 2, compare);
	while (left < middle && right < keys + n)
		*out++ = compare(left, right) <= 0 ? *left++ : *right++;
	while (left < middle)
		*out++ = *left++;
	memcpy(keys, spare, (out - spare) * sizeof(*keys));
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n = len / 32, state = 12, sum = 0;
	uint32_t *keys = mem;
	/* Volatile, or the compiler makes a copy of the sort for each. */
	compare_fn *volatile first = by_value;
	compare_fn *volatile second = by_top_byte_downwards;

	for (uint64_t i = 0; i < n; i++)
		keys[i] = next_random(&state);
	sort(keys, keys + n, n, first);
	sort(keys, keys + n, n, second);
	for (uint64_t i = 0; i < n; i++)
		sum = mix(sum, keys[i]);
	return sum;
}

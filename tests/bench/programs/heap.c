// SPDX-License-Identifier: MIT
/* Comparisons that no predictor can learn: heapsort and binary search. */
#include "examples/bpf/example.h"

static void sift_down(uint32_t *heap, uint64_t at, uint64_t n)
{
	uint32_t value = heap[at];

	for (uint64_t child; (child = 2 * at + 1) < n; at = child) {
		if (child + 1 < n && heap[child + 1] > heap[child])
			child++;
		if (heap[child] <= value)
			break;
		heap[at] = heap[child];
	}
	heap[at] = value;
}

static uint64_t search(const uint32_t *sorted, uint64_t n, uint32_t key)
{
	uint64_t low = 0, high = n;

	while (low < high) {
		uint64_t middle = (low + high) / 2;

		if (sorted[middle] < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t n = len / 64, state = 5, sum = 0;
	uint32_t *heap = mem;

	for (uint64_t i = 0; i < n; i++)
		heap[i] = next_random(&state);
	for (uint64_t i = n / 2; i--;)
		sift_down(heap, i, n);
	for (uint64_t end = n; end-- > 1;) {
		uint32_t top = heap[0];

		heap[0] = heap[end];
		heap[end] = top;
		sift_down(heap, 0, end);
	}
	for (uint64_t i = 0; i < 4 * n; i++)
		sum = mix(sum, search(heap, n, next_random(&state)));
	return sum;
}

// SPDX-License-Identifier: MIT
/* Short loops over arrays: a sieve, a histogram and prefix sums. */
#include "examples/bpf/example.h"

static uint64_t count_primes(uint8_t *is_composite, uint64_t n)
{
	uint64_t count = 0;

	memset(is_composite, 0, n);
	for (uint64_t i = 2; i * i < n; i++)
		if (!is_composite[i])
			for (uint64_t j = i * i; j < n; j += i)
				is_composite[j] = 1;
	for (uint64_t i = 2; i < n; i++)
		if (!is_composite[i])
			count++;
	return count;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint32_t *bins = mem, *values = bins + 256;
	uint64_t state = 3, sum = count_primes(mem, len);
	int n = len / 4 - 256;

	memset(bins, 0, 256 * sizeof(*bins));
	for (int i = 0; i < n; i++)
		values[i] = next_random(&state);
	for (int i = 0; i < n; i++)
		bins[values[i] >> 24]++;
	for (int i = 1; i < n; i++)
		values[i] += values[i - 1];
	for (int i = 0; i < 256; i++)
		sum = mix(sum, bins[i] + values[i]);
	return sum;
}

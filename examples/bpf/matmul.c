// SPDX-License-Identifier: MIT
/* Tight nested loops: the product of two square matrices of integers. */
#include "example.h"

static void multiply(const uint64_t *a, const uint64_t *b, uint64_t *product,
		     uint64_t n)
{
	for (uint64_t row = 0; row < n; row++) {
		BCTR_COUNT("matmul", "multiplications", n * n);
		for (uint64_t column = 0; column < n; column++) {
			uint64_t cell = 0;

			for (uint64_t k = 0; k < n; k++)
				cell += a[row * n + k] * b[k * n + column];
			product[row * n + column] = cell;
		}
	}
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t *cells = mem, n = 1, seed = 6, sum = 0;

	if (len < MIN_MEMORY)
		return 0;
	while (3 * (n + 1) * (n + 1) <= len / sizeof(*cells))
		n++;
	for (uint64_t i = 0; i < 2 * n * n; i++)
		cells[i] = next_random(&seed);
	multiply(cells, cells + n * n, cells + 2 * n * n, n);
	for (uint64_t i = 0; i < n * n; i++)
		sum = mix(sum, cells[2 * n * n + i]);
	return sum;
}

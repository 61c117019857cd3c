// SPDX-License-Identifier: MIT
/* Fermat's test of primes, with 64-bit products by doubling and adding. */
#include "examples/bpf/example.h"

static uint64_t add(uint64_t a, uint64_t b, uint64_t modulus)
{
	a += b;
	return a >= modulus ? a - modulus : a;
}

static uint64_t multiply(uint64_t a, uint64_t b, uint64_t modulus)
{
	uint64_t product = 0;

	for (; b; b >>= 1) {
		if (b & 1)
			product = add(product, a, modulus);
		a = add(a, a, modulus);
	}
	return product;
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus)
{
	uint64_t result = 1;

	for (; exponent; exponent >>= 1) {
		if (exponent & 1)
			result = multiply(result, base, modulus);
		base = multiply(base, base, modulus);
	}
	return result;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t state = 15, sum = 0;

	(void)mem;
	for (uint64_t i = 0; i < len / 8192; i++) {
		uint64_t n = (uint64_t)next_random(&state) << 30 | 0x12345;

		sum = mix(sum, power(2 + i, n - 1, n));
	}
	return sum;
}

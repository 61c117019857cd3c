// SPDX-License-Identifier: MIT
/* Division by constants and by registers: digit sums, gcd, powers, Collatz. */
#include "examples/bpf/example.h"

#define PRIME 1000000007

static uint64_t digit_sum(uint64_t n)
{
	uint64_t sum = 0;

	for (; n; n /= 10)
		sum += n % 10;
	return sum;
}

static uint64_t gcd(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static uint64_t power(uint64_t base, uint32_t exponent)
{
	uint64_t result = 1;

	for (base %= PRIME; exponent; exponent /= 2) {
		if (exponent % 2)
			result = result * base % PRIME;
		base = base * base % PRIME;
	}
	return result;
}

static uint64_t collatz(uint64_t n)
{
	uint64_t steps = 0;

	for (; n != 1; steps++)
		n = n % 2 ? 3 * n + 1 : n / 2;
	return steps;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t state = 1, sum = 0;

	for (uint64_t i = 1; i < len / 128; i++) {
		sum = mix(sum, digit_sum(sum));
		sum = mix(sum, gcd(next_random(&state), i));
		sum = mix(sum, power(sum, next_random(&state)));
		sum = mix(sum, collatz(i));
	}
	return sum;
}

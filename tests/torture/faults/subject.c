// SPDX-License-Identifier: MIT
/* For the JIT: data, counts, loops, recursion and each kind of call. */
#include <benchctr/bpf.h>

uint64_t twice(uint64_t n);
uint64_t entry(char *memory, uint64_t length);

static const uint32_t primes[] = { 2, 3, 5, 7 };
static volatile uint64_t sum;

static __attribute__((noinline)) uint64_t fib(uint64_t n)
{
	return n < 2 ? n : (fib(n - 1) + fib(n - 2)) ^ (n >> 32);
}

static uint64_t (*volatile const functions[])(uint64_t) = { fib, twice };

uint64_t entry(char *memory, uint64_t length)
{
	for (uint64_t i = 0; i < length; i++) {
		BCTR_COUNT("subject", "rounds", 1);
		sum += functions[i % 2](primes[i % 4]) + twice(i) / 7;
	}
	return sum;
}

// SPDX-License-Identifier: MIT
/* Entries that never end. Each step is counted, and tallied in memory[1]. */
#include <benchctr/bpf.h>

typedef volatile uint64_t word;

uint64_t spin(word *memory);
uint64_t spin_in_a_call(word *memory);
uint64_t fib_90(word *memory);
uint64_t fib_90_by_pointer(word *memory);

static inline __attribute__((always_inline)) void step(word *memory)
{
	BCTR_COUNT("endless", "steps", 1);
	memory[1]++;
}

__attribute__((noinline)) uint64_t spin(word *memory)
{
	memory[0] = 1;
	for (;;)
		step(memory);
}

/* clang ends it with the call. */
uint64_t spin_in_a_call(word *memory)
{
	return spin(memory) + 1;
}

/* Combining the results so keeps clang from turning one call into a loop. */
static uint64_t fib(word *memory, uint64_t n)
{
	step(memory);
	return n < 2 ? n : 3 * fib(memory, n - 1) - fib(memory, n - 2) / 2;
}

uint64_t fib_90(word *memory)
{
	memory[0] = 1;
	return fib(memory, 90);
}

static uint64_t hidden_fib(word *memory, uint64_t n);
static uint64_t (*volatile again)(word *memory, uint64_t n) = hidden_fib;

static uint64_t hidden_fib(word *memory, uint64_t n)
{
	step(memory);
	return n < 2 ? n : again(memory, n - 1) + again(memory, n - 2);
}

uint64_t fib_90_by_pointer(word *memory)
{
	memory[0] = 1;
	return again(memory, 90);
}

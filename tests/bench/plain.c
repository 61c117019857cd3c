// SPDX-License-Identifier: MIT
/* Counting with no library: the floor, and the usual thread-safe answer. */
#include "increments.h"

#define CACHE_LINE 64

static uint64_t bare_totals[COUNTERS];

#define ADD_ONE(slots, i)                                          \
	__asm__ volatile("addq $1, %c1(%0)"                        \
			 :                                         \
			 : "r"(slots), "i"((i) * sizeof(uint64_t)) \
			 : "cc", "memory")

static void run_bare(void *state, uint64_t rounds)
{
	_Alignas(CACHE_LINE) uint64_t slots[COUNTERS] = { 0 };

	while (rounds--)
		ROUND(ADD_ONE(slots, NTH));
	for (int i = 0; i < COUNTERS; i++)
		__atomic_fetch_add(&bare_totals[i], slots[i], __ATOMIC_RELAXED);
}

static bool verify_bare(void *state, uint64_t rounds)
{
	for (int i = 0; i < COUNTERS; i++) {
		if (bare_totals[i] != rounds)
			return false;
	}
	return true;
}

const struct bench_case bare_add = {
	.name = "bare add [reg+disp]",
	.run = run_bare,
	.verify = verify_bare,
};

/* A line each, so that threads contend only when they want the same counter. */
static struct {
	_Alignas(CACHE_LINE) uint64_t value;
} shared[COUNTERS];

static void run_atomic(void *state, uint64_t rounds)
{
	while (rounds--)
		ROUND(__atomic_fetch_add(&shared[NTH].value, 1,
					 __ATOMIC_RELAXED));
}

static bool verify_atomic(void *state, uint64_t rounds)
{
	for (int i = 0; i < COUNTERS; i++) {
		if (shared[i].value != rounds)
			return false;
	}
	return true;
}

const struct bench_case atomic_add = {
	.name = "relaxed atomic add",
	.run = run_atomic,
	.verify = verify_atomic,
};

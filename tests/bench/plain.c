// SPDX-License-Identifier: MIT
/* Counting with no library: the floor, and the usual thread-safe answer. */
#include "tests/bench/increments.h"

#define CACHE_LINE 64

#define ADD_ONE(slots, i)                                          \
	__asm__ volatile("addq $1, %c1(%0)"                        \
			 :                                         \
			 : "r"(slots), "i"((i) * sizeof(uint64_t)) \
			 : "cc", "memory")

static void add_up(uint64_t *totals, const uint64_t *slots)
{
	for (int i = 0; i < COUNTERS; i++)
		__atomic_fetch_add(&totals[i], slots[i], __ATOMIC_RELAXED);
}

static bool verify_totals(void *state, uint64_t rounds)
{
	const uint64_t *totals = state;

	for (int i = 0; i < COUNTERS; i++) {
		if (totals[i] != rounds)
			return false;
	}
	return true;
}

static uint64_t bare_totals[COUNTERS];

static void run_bare(void *state, uint64_t rounds)
{
	_Alignas(CACHE_LINE) uint64_t slots[COUNTERS] = { 0 };

	while (rounds--)
		ROUND(ADD_ONE(slots, NTH));
	add_up(state, slots);
}

const struct bench_case bare_add = {
	.name = "bare add [reg+disp]",
	.run = run_bare,
	.verify = verify_totals,
	.state = bare_totals,
};

/* The least that finding a base can cost: one load, here from the stack. */
static uint64_t loaded_totals[COUNTERS];

static void run_loaded(void *state, uint64_t rounds)
{
	_Alignas(CACHE_LINE) uint64_t slots[COUNTERS] = { 0 };
	uint64_t *volatile base = slots;

	while (rounds--)
		ROUND(ADD_ONE(base, NTH));
	add_up(state, slots);
}

const struct bench_case loaded_add = {
	.name = "bare load of a pointer, then add",
	.run = run_loaded,
	.verify = verify_totals,
	.state = loaded_totals,
};

/* And the least that a call through a pointer can. */
static uint64_t called_totals[COUNTERS];

static void add_one(uint64_t *slot)
{
	ADD_ONE(slot, 0);
}

static void run_called(void *state, uint64_t rounds)
{
	_Alignas(CACHE_LINE) uint64_t slots[COUNTERS] = { 0 };
	void (*volatile add)(uint64_t * slot) = add_one;

	while (rounds--)
		ROUND(add(&slots[NTH]));
	add_up(state, slots);
}

const struct bench_case called_add = {
	.name = "bare add, called through a pointer",
	.run = run_called,
	.verify = verify_totals,
	.state = called_totals,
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

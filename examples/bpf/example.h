/* SPDX-License-Identifier: MIT */
/*
 * What the examples share. Each builds for BPF and natively, makes its own
 * input from a fixed seed, and returns a checksum that depends only on `len`:
 * not on the byte order, nor on what the memory held.
 */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <benchctr/bpf.h>
#include <stdbool.h>

/* With less memory than this, an example does nothing and returns 0. */
#define MIN_MEMORY 1024

/* `mem` is scratch space, aligned to 8 bytes. The work grows with `len`. */
uint64_t entry(void *mem, uint64_t len);

/* A linear congruential generator. Only its high bits are any good. */
static inline uint32_t next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005u + 1442695040888963407u;
	return *state >> 32;
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
	return (uint64_t)next_random(state) * limit >> 32;
}

/* Folds a value into a checksum, so that the order matters. */
static inline uint64_t mix(uint64_t sum, uint64_t value)
{
	return (sum ^ value) * 0x100000001b3u + (sum >> 29);
}

#endif

/* SPDX-License-Identifier: MIT */
/*
 * A family that counts in the library, and again in memory that the test has.
 */
#ifndef TESTS_STORE_TALLY_H
#define TESTS_STORE_TALLY_H

#include "tests/store/found.h"

/* A block has to grow twice for these. */
#define N_TALLIED 1100

struct tally {
	/* They differ by the adds in flight: one for each thread at most. */
	_Atomic uint64_t begun[N_TALLIED], finished[N_TALLIED];
	_Atomic uint64_t n_threads;
};

extern struct tally *tally;

/* Empties the tally, the output and the folder of stores. */
void begin_tally(void);

/* Adds to the counter vm/INDEX, if it can be registered. */
void add_tallied(size_t index, uint64_t amount);

/* Runs a thread to its end, if one can be started. */
void try_thread(void *(*run)(void *), void *arg);

enum verdict {
	EXACT,
	SAYS_WHAT_IS_MISSING
};

/*
 * Reads the dead family from OUT and its store. Anything else fails the test.
 */
enum verdict check_tally(uint64_t seed);

#endif

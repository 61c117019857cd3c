/* SPDX-License-Identifier: MIT */
#ifndef TESTS_JIT_IDIOMS_H
#define TESTS_JIT_IDIOMS_H

#include "tests/jit/bytecode.h"

/*
 * Adds a sequence that an optimiser looks for, or a near miss. It uses the
 * registers below `registers`, and may read 8 bytes at r10 + `local`.
 */
void put_idiom(struct bytecode *code, uint64_t *random, int registers,
	       int local);

/*
 * For the start of a function. It changes r0, and r3 to r6. Returns the start
 * of the block that exits.
 */
size_t put_early_return(struct bytecode *code, uint64_t *random);

#endif

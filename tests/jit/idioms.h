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

#endif

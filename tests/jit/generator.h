/* SPDX-License-Identifier: MIT */
#ifndef TESTS_JIT_GENERATOR_H
#define TESTS_JIT_GENERATOR_H

#include "tests/jit/bytecode.h"

/* Generated programs expect this much memory in r1, aligned to 8. */
#define GENERATED_MEMORY 256

/*
 * Fills an empty `code` with a valid program that ends. What it computes
 * depends on no address, and on nothing that it has not set.
 */
void generate_program(struct bytecode *code, uint64_t seed);

#endif

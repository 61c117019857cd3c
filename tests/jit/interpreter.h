/* SPDX-License-Identifier: MIT */
/* The reference that the JIT is held to. It expects a valid program. */
#ifndef TESTS_JIT_INTERPRETER_H
#define TESTS_JIT_INTERPRETER_H

#include "tests/jit/bytecode.h"

/* The helpers that both sides know. They differ in their results too. */
enum {
	HELPER_PLAIN = 1000,
	HELPER_SAFEPOINT = 1001
};

uint64_t plain_helper(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
		      uint64_t e);
uint64_t safepoint_helper(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			  uint64_t e);

/* Runs from instruction 0 with `memory` in r1 and `size` in r2; returns r0. */
uint64_t interpret(const struct bytecode *code, void *memory, size_t size);

struct table_jump {
	size_t from, to;
};

struct trace {
	/* By instruction: how often it began, and how often it jumped. */
	uint64_t *begun, *jumped;
	/* Each jump through a register, in turn. It is to be freed. */
	struct table_jump *table_jumps;
	size_t n_table_jumps;
};

/* Likewise, and adds to the trace. */
uint64_t interpret_traced(const struct bytecode *code, void *memory,
			  size_t size, struct trace *trace);

#endif

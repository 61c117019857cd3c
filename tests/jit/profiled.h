/* SPDX-License-Identifier: MIT */
/* What the suites of profiles share. */
#ifndef TESTS_JIT_PROFILED_H
#define TESTS_JIT_PROFILED_H

#include "tests/jit/harness.h"

#include <benchctr/profile.h>

#define MAX_THREADS 8

/* A loop test runs on one thread for an even number, and else on them all. */
#define THREADS_OF(number) ((number) % 2 ? MAX_THREADS : 1)

/* As options_for(), counting both ways. */
struct bctr_jit_options profiled_options(enum bctr_strategy strategy);

struct bctr_program *must_load_with(const struct bytecode *code,
				    const struct bctr_jit_options *options);
/* NULL, after reporting a skip, if that compiler is missing. */
struct bctr_program *load_object_with(const char *stem, int compiler,
				      const struct bctr_jit_options *options);
struct bctr_profile *must_read(const struct bctr_program *program,
			       enum bctr_profile_mode mode);

/* The same function on up to MAX_THREADS threads, which are then joined. */
void run_on_threads(int n, void *(*run)(void *), void *arg);

/*
 * Both ways give the same count for each function, block and edge, and neither
 * is an estimate. Returns the sum of the blocks' counts.
 */
uint64_t assert_modes_agree(const struct bctr_program *program,
			    const char *label);

#endif

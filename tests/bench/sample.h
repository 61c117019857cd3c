/* SPDX-License-Identifier: MIT */
/* One timing of one case, on fresh threads that are each pinned to a core. */
#ifndef BENCH_SAMPLE_H
#define BENCH_SAMPLE_H

#include "tests/bench/harness.h"

struct sample {
	double ns_per_round; /* of CPU time, averaged over the threads */
	double cpu_share; /* CPU time over wall time: 1 if nothing else ran */
	uint64_t rounds_run; /* on all threads, with the warm-up */
};

/* Whether their threads attach. Each leaves a block, until the next fold. */
extern bool samples_attach;

/* The cores that this process may run on. */
unsigned int count_cores(void);

/* Keeps this thread, and those that it starts, on one of them. */
void pin_to_core(unsigned int core);

/* Takes `n_threads` cores, starting from `first_core` and wrapping round. */
struct sample take_sample(const struct bench_case *what, uint64_t rounds,
			  unsigned int n_threads, unsigned int first_core);

#endif

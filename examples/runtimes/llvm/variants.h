/* SPDX-License-Identifier: MIT */
/* The builds of zlib that are timed. All go through the same JIT. */
#ifndef VARIANTS_H
#define VARIANTS_H

#include "jit.h"

enum {
	PLAIN,
	ARRAY,
	OURS,
	WEIGHTED,
	EARLY,
	CLANG_PLAIN,
	CLANG_ATOMIC,
	N_VARIANTS
};

struct variant {
	const char *name;
	struct jit jit;
	struct job *jobs[2];
};

extern struct variant variants[N_VARIANTS];

void load_variants(int n, const char *text_path);

/* The sums of all probes so far. */
uint64_t array_sum(void);
uint64_t our_sum(void);

#endif

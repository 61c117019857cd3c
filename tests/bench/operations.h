/* SPDX-License-Identifier: MIT */
/* What the scaling section times. Each builds on those before it. */
#ifndef BENCH_OPERATIONS_H
#define BENCH_OPERATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* There is a gauge, and a labelled cell, for every ten counters. */
struct size {
	size_t threads, counters;
};

struct operation {
	const char *name;
	void (*run)(const struct size *size);
	bool repeatable;
};

extern const struct operation operations[];
extern const size_t n_operations;

#endif

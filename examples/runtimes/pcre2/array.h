/* SPDX-License-Identifier: MIT */
/* The rival: a static array, with a row for each live pattern. */
#ifndef PCRE2_ARRAY_H
#define PCRE2_ARRAY_H

#include <stddef.h>
#include <stdint.h>

enum count {
	CALLS,
	STARTS,
	STEPS,
	MATCHES,
	N_COUNTS
};

/* A cache line each, so that threads on different patterns share nothing. */
struct row {
	uint64_t counts[N_COUNTS];
	char *name;
	struct row *next_free;
} __attribute__((aligned(64)));

/* When the array is full, patterns share the row of those that were freed. */
struct row *row_new(const char *name, size_t length);
void row_free(struct row *row);

#endif

/* SPDX-License-Identifier: MIT */
/* The examples as native code. The build renames each entry to NAME_entry. */
#ifndef EXAMPLE_LIST_H
#define EXAMPLE_LIST_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t example_fn(void *mem, uint64_t len);

struct example {
	const char *name;
	example_fn *entry;
};

extern const struct example examples[];
extern const size_t n_examples;

#endif

/* SPDX-License-Identifier: MIT */
/* Rows that are derived from a family's counts and its description. */
#ifndef LIB_SCOPE_SHAPE_H
#define LIB_SCOPE_SHAPE_H

#include <benchctr/snapshot.h>

/*
 * Calls `add` with each row. It fills in a row's group and delta itself, and
 * its file if that is NULL. `shape` is aligned to 8, and may be damaged.
 */
int bctr_shape_rows(const void *shape, size_t size, const uint64_t *counts,
		    size_t n, int (*add)(struct bctr_counter *row, void *arg),
		    void *arg);

#endif

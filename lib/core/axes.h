/* SPDX-License-Identifier: MIT */
/*
 * The rows and columns of a family that has two dimensions, and the sums of its
 * columns. Those are the cells of another family, and each reader adds them up
 * for itself, so that the host pays for one count.
 */
#ifndef LIB_CORE_AXES_H
#define LIB_CORE_AXES_H

#include "lib/core/counters.h"
#include "lib/store/layout.h"

struct axes {
	bctr_id first;
	uint32_t rows, columns, stride;
	atomic_bool is_published; /* to readers outside */
	struct store_name *labels[]; /* the rows', then the columns' */
};

/* Some cells that count for one other: first, first + stride, ... below end. */
struct column {
	bctr_id first, end;
	uint32_t stride;
};

#define for_each_in_column(id, column)                       \
	for (bctr_id id = (column).first; id < (column).end; \
	     id += (column).stride)

extern atomic_bool bctr_has_column_sums;

/* It is empty unless `id` is the sum of one. */
struct column bctr_column_of(bctr_id id);

/* The next id after this one that is a column's sum, or else `end`. */
bctr_id bctr_next_column_sum(bctr_id id, bctr_id end);

#define for_each_column_sum(id, end)                                \
	for (bctr_id id = bctr_next_column_sum(0, end); id < (end); \
	     id = bctr_next_column_sum(id, end))

#endif

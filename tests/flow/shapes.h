/* SPDX-License-Identifier: MIT */
/* Graphs of any size, for the tests and the benchmark. */
#ifndef TESTS_FLOW_SHAPES_H
#define TESTS_FLOW_SHAPES_H

#include <benchctr/flow.h>

enum shape {
	RING, /* one loop through every block */
	NEST, /* loops inside one another, half as deep as there are blocks */
	IRREDUCIBLE_NEST, /* with an edge from the entry into each of them */
	LADDER, /* a chain with an edge each way, entered at both ends */
	SMALL_LOOPS, /* a row of loops, each with a call on one arm */
	N_SHAPES
};

extern const char *const shape_names[N_SHAPES];

/* `n` is a multiple of 4. NULL on failure. */
struct bctr_graph *build_shape(enum shape shape, uint32_t n);

/* How many of its edges retreat. None does so from a covered block. */
uint32_t count_retreating(enum shape shape, uint32_t n);

#endif

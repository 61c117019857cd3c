// SPDX-License-Identifier: MIT
#include "tests/flow/shapes.h"

const char *const shape_names[N_SHAPES] = {
	[RING] = "one loop",
	[NEST] = "deep nest",
	[IRREDUCIBLE_NEST] = "irreducible nest",
	[LADDER] = "irreducible ladder",
	[SMALL_LOOPS] = "small loops",
};

/* Each shape is a chain, and one more edge from some of its blocks. */
static uint32_t second_successor(enum shape shape, uint32_t block, uint32_t n)
{
	switch (shape) {
	case RING:
		return block == n - 1 ? 0 : BCTR_FLOW_NONE;
	case LADDER:
		return (block ? block : n) - 1;
	case SMALL_LOOPS:
		if (block % 4 == 1)
			return block + 2;
		return block % 4 == 3 ? block - 3 : BCTR_FLOW_NONE;
	default:
		return block >= n / 2 ? n - 1 - block : BCTR_FLOW_NONE;
	}
}

struct bctr_graph *build_shape(enum shape shape, uint32_t n)
{
	struct bctr_graph *graph;
	int err = bctr_graph_new(n, &graph);

	for (uint32_t block = 0; err >= 0 && block < n; block++) {
		uint32_t second = second_successor(shape, block, n);

		if (block + 1 < n)
			err = bctr_graph_add_edge(graph, block, block + 1, 0);
		if (err >= 0 && second != BCTR_FLOW_NONE)
			err = bctr_graph_add_edge(graph, block, second, 0);
		if (err >= 0 && shape == IRREDUCIBLE_NEST && block >= n / 2)
			err = bctr_graph_add_edge(graph, 0, block, 0);
		if (err >= 0 && shape == SMALL_LOOPS && block % 4 == 2)
			err = bctr_graph_set_covered(graph, block);
	}
	if (err >= 0)
		return graph;
	bctr_graph_free(graph);
	return NULL;
}

uint32_t count_retreating(enum shape shape, uint32_t n)
{
	if (shape == RING)
		return 1;
	if (shape == LADDER)
		return n - 1;
	return shape == SMALL_LOOPS ? n / 4 : n / 2;
}

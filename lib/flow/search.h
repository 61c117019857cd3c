/* SPDX-License-Identifier: MIT */
/*
 * A graph renumbered by a depth-first search, which every analysis works on.
 *
 * A *node* is a block that the search reached, numbered in the order of first
 * visits, and an *arc* is an edge between nodes. So a node's descendants are
 * the range of numbers after it, and a pass over the nodes reads memory in
 * order however the generator numbered its blocks.
 */
#ifndef LIB_FLOW_SEARCH_H
#define LIB_FLOW_SEARCH_H

#include "lib/flow/graph.h"
#include "lib/flow/scratch.h"

struct arc {
	uint32_t to;
	uint32_t edge;
};

/* The arrays are by node, unless they say otherwise. */
struct search {
	uint32_t n_nodes;
	uint32_t n_arcs;
	uint32_t *node_of; /* by block; NONE if it was not reached */
	uint32_t *block_of;
	uint32_t *parent; /* NONE for a root */
	uint32_t *last_descendant;
	uint32_t *postorder; /* the nodes, in the order of their last visits */
	bool *covered;
	uint32_t *first_arc; /* and one more, where the last node's end */
	struct arc *arcs;
};

enum search_extent {
	FROM_ENTRY,
	ALL_BLOCKS
};

/* The arrays last as long as `scratch`. */
int bctr_search_graph(const struct bctr_graph *graph, enum search_extent extent,
		      struct scratch *scratch, struct search *search);

static inline const struct arc *arcs_of(const struct search *search,
					uint32_t node)
{
	return search->arcs + search->first_arc[node];
}

#define for_each_arc(name, search, node)                           \
	for (const struct arc *(name) = arcs_of(search, node),     \
			      *end_ = arcs_of(search, (node) + 1); \
	     (name) < end_; (name)++)

/* Did it go to a node that was on the search's stack? */
static inline bool is_retreating(const struct search *search, uint32_t from,
				 uint32_t to)
{
	return to <= from && from <= search->last_descendant[to];
}

#endif

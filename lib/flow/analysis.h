/* SPDX-License-Identifier: MIT */
/* What can be learnt from a search. The caller's arrays are by node. */
#ifndef LIB_FLOW_ANALYSIS_H
#define LIB_FLOW_ANALYSIS_H

#include "lib/flow/search.h"

/* A node's immediate dominator has a lower number. The entry's is NONE. */
int bctr_find_dominators(const struct search *search, uint32_t *idom);

/*
 * Numbers the strongly connected components, and returns their count. Given
 * `polled`, by edge, it leaves out those edges and the covered nodes, whose
 * component is NONE.
 */
int bctr_find_components(const struct search *search, const uint8_t *polled,
			 uint32_t *component);

/* Sets on_cycle[node] for the nodes that can reach themselves. */
int bctr_find_cyclic(const struct search *search, bool *on_cycle);

enum loop_kind {
	ALL_LOOPS,
	NATURAL_LOOPS /* only those whose header dominates them */
};

/* A node's place among the loops. A loop goes by its header's number. */
struct nesting {
	uint32_t loop; /* the innermost, so a header's own; or NONE */
	uint32_t depth; /* how many loops hold the node */
	/* These are for headers. */
	uint32_t parent;
	bool irreducible;
};

int bctr_find_nesting(const struct search *search, enum loop_kind kind,
		      struct nesting *nesting);

#endif

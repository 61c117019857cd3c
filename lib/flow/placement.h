/* SPDX-License-Identifier: MIT */
#ifndef LIB_FLOW_PLACEMENT_H
#define LIB_FLOW_PLACEMENT_H

#include "lib/flow/search.h"

struct bctr_placement {
	struct scratch arrays;
	struct bctr_placed_poll *polls;
	uint32_t *poll_of; /* by edge */
	uint32_t n_polls;
	/* Of its graph. */
	uint32_t n_blocks;
	uint32_t n_edges;
};

/* Marks in `polled`, by edge, those that a known strategy polls. */
int bctr_choose_polled(const struct bctr_graph *graph,
		       enum bctr_strategy strategy, uint8_t *polled);

/* The first half of `path`: what it polls in natural loops. */
int bctr_poll_paths(const struct search *search, uint8_t *polled);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * A graph as a circulation: as much leaves each *vertex* as enters it.
 *
 * A block is two vertices, its head and its end, with a *link* between them, so
 * that a probe can go in a block as well as on an edge. Returns and abandoned
 * frames link to one more vertex, the outside, which links to the entry.
 */
#ifndef LIB_FLOW_PROBES_H
#define LIB_FLOW_PROBES_H

#include "lib/flow/search.h"

#include <benchctr/probe.h>

#define OUTSIDE 0

struct link {
	struct bctr_probe place; /* the probe that would count it */
	uint32_t from, to;
};

/* The link that is the last of a vertex's to be unknown. */
struct step {
	uint32_t link, vertex;
};

struct bctr_probes {
	struct scratch arrays;
	struct link *links;
	uint32_t *probed; /* the links off the tree */
	struct step *steps; /* those on it, from its leaves inwards */
	uint32_t n_links, n_probes, n_vertices;
	/* Of its graph. */
	uint32_t n_blocks, n_edges;
};

/*
 * Fills in `probed` and `steps`. The tree takes the dearest links that it can,
 * and none whose cost is negative.
 */
int bctr_span_links(struct bctr_probes *probes, const double *costs,
		    struct scratch *scratch);

#endif

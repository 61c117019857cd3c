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

/* In place of a probe: all that is left over at one end of the link. */
#define REST_AT_FROM 0xffffffffu
#define REST_AT_TO 0xfffffffeu

/* Finds the count of one link. Stores hold these, so the layout is fixed. */
struct step {
	uint32_t source; /* the probe whose value it is, or REST_AT_* */
	uint32_t from, to;
	uint32_t result; /* the count that it adds to, or NONE */
};

/* Results go in this order: the entries, each block, each edge. */
#define FIRST_BLOCK_RESULT 1

struct bctr_probes {
	struct scratch arrays;
	struct bctr_probe *list;
	struct step *steps; /* one for each link */
	uint32_t n_probes, n_steps, n_vertices;
	/* Of its graph. */
	uint32_t n_blocks, n_edges;
	struct registration *registration; /* lib/profile/ has it in `arrays` */
};

/* The links of a graph, while its probes are chosen. */
struct links {
	struct link *list;
	double *costs;
	uint32_t n;
};

/* Appends the link's step, and returns the number of its new probe. */
uint32_t bctr_probe_link(struct bctr_probes *probes, const struct link *link);
void bctr_add_step(struct bctr_probes *probes, const struct link *link,
		   uint32_t source);

/*
 * Two ways to choose the probes and steps. The spanning tree takes the dearest
 * links that it can, and none whose cost is negative.
 */
int bctr_span_links(struct bctr_probes *probes, const struct links *links,
		    struct scratch *scratch);
int bctr_count_directly(struct bctr_probes *probes, const struct links *links,
			struct scratch *scratch);

/*
 * Adds to `results`. `surplus` has a zero for each vertex. Returns a vertex at
 * which a link came out negative, and was taken for 0, or else OUTSIDE.
 */
uint32_t bctr_take_steps(const struct step *steps, uint32_t n,
			 const uint64_t *values, uint64_t *surplus,
			 uint64_t *results);

/* bctr_probes_derive(). *odd_block is where it does not add up, or NONE. */
int bctr_derive(const struct bctr_probes *probes, const uint64_t *values,
		uint64_t *block_counts, uint64_t *edge_counts,
		uint64_t *entries, uint32_t *odd_block);

#endif

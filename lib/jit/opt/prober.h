/* SPDX-License-Identifier: MIT */
/* A function while its probes are placed: what probe.c shares. */
#ifndef LIB_JIT_OPT_PROBER_H
#define LIB_JIT_OPT_PROBER_H

#include "lib/jit/opt/opt.h"

struct weighed_edge {
	struct edge *edge;
	uint32_t from;
	double weight; /* a guess at how often it is taken */
	bool needs_detour; /* to be counted, unless it gets the landing */
};

/* How control gets to a block. */
struct arrivals {
	double falling; /* the weight that falls in from the block before */
	uint32_t heaviest; /* of the edges that need a detour, or NONE */
	uint32_t n_edges;
};

/* The arrays go by the numbers of blocks and edges in the graph. */
struct prober {
	struct unit *unit;
	struct function *function;
	struct bctr_graph *graph;
	struct weighed_edge *edges;
	struct arrivals *arrivals;
	uint8_t *abandons;
	double *block_costs, *edge_costs;
};

/* Fills in the costs with how often each place may run in a call. */
int bctr_jit_guess_weights(const struct prober *prober);

/* Expects `edge` and `from` in each edge. Fills in the rest, and the costs. */
int bctr_jit_price_probes(const struct prober *prober);

/* Once the probes are placed, marks the edges that get a landing. */
void bctr_jit_choose_landings(const struct prober *prober);

#endif

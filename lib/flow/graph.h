/* SPDX-License-Identifier: MIT */
/* A graph as its generator built it. */
#ifndef LIB_FLOW_GRAPH_H
#define LIB_FLOW_GRAPH_H

#include <benchctr/flow.h>
#include <stdbool.h>

#define NONE BCTR_FLOW_NONE

/* The strings follow it. Either may be NULL. */
struct block_source {
	const char *label, *file;
	uint32_t line;
};

struct graph_block {
	struct block_source *source; /* or NULL */
	double weight;
	/* Its edges are a list, in the order that they were added. */
	uint32_t first_edge;
	uint32_t last_edge;
	uint32_t handler;
	bool handler_known;
	bool covered;
};

struct graph_edge {
	uint32_t from;
	uint32_t to;
	uint32_t next; /* from the same block, or NONE */
	uint32_t flags;
	double weight;
};

struct bctr_graph {
	struct graph_block *blocks;
	struct graph_edge *edges;
	uint32_t n_blocks, block_room;
	uint32_t n_edges, edge_room;
	bool is_weighed; /* an earlier profile has given the weights */
};

#endif

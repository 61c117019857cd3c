// SPDX-License-Identifier: MIT
/* The depth-first search. Its stack is the chain of parents. */
#include "lib/flow/search.h"

struct searcher {
	const struct bctr_graph *graph;
	struct search *search;
	uint32_t n_finished;
	/* By node: the arc to follow next. */
	uint32_t *cursor;
};

/* Until the search has followed an arc, its `to` is a block. */
static uint32_t add_node(struct searcher *searcher, uint32_t block,
			 uint32_t parent)
{
	const struct bctr_graph *graph = searcher->graph;
	struct search *search = searcher->search;
	uint32_t node = search->n_nodes++;

	search->node_of[block] = node;
	search->block_of[node] = block;
	search->parent[node] = parent;
	search->covered[node] = graph->blocks[block].covered;
	searcher->cursor[node] = search->n_arcs;
	for (uint32_t edge = graph->blocks[block].first_edge; edge != NONE;
	     edge = graph->edges[edge].next)
		search->arcs[search->n_arcs++] =
			(struct arc){ graph->edges[edge].to, edge };
	search->first_arc[node + 1] = search->n_arcs;
	return node;
}

static void search_from(struct searcher *searcher, uint32_t root)
{
	struct search *search = searcher->search;
	uint32_t node = add_node(searcher, root, NONE);

	while (node != NONE) {
		struct arc *arc;

		if (searcher->cursor[node] == search->first_arc[node + 1]) {
			search->last_descendant[node] = search->n_nodes - 1;
			search->postorder[searcher->n_finished++] = node;
			node = search->parent[node];
			continue;
		}
		arc = &search->arcs[searcher->cursor[node]++];
		if (search->node_of[arc->to] == NONE)
			node = add_node(searcher, arc->to, node);
		arc->to = search->node_of[arc->to];
	}
}

int bctr_search_graph(const struct bctr_graph *graph, enum search_extent extent,
		      struct scratch *scratch, struct search *search)
{
	struct searcher searcher = { .graph = graph, .search = search };
	uint32_t n = graph->n_blocks;
	uint32_t n_roots = extent == ALL_BLOCKS ? n : 1;

	*search = (struct search){
		.node_of = bctr_scratch_nones(scratch, n),
		.block_of = scratch_new(scratch, uint32_t, n),
		.parent = scratch_new(scratch, uint32_t, n),
		.last_descendant = scratch_new(scratch, uint32_t, n),
		.postorder = scratch_new(scratch, uint32_t, n),
		.covered = scratch_new(scratch, bool, n),
		.first_arc = scratch_new(scratch, uint32_t, n + 1),
		.arcs = scratch_new(scratch, struct arc, graph->n_edges),
	};
	searcher.cursor = scratch_new(scratch, uint32_t, n);
	if (scratch->failed)
		return scratch_error(scratch);
	for (uint32_t root = 0; root < n_roots; root++) {
		if (search->node_of[root] == NONE)
			search_from(&searcher, root);
	}
	return 0;
}

// SPDX-License-Identifier: MIT
/* The public analyses that fill an array: they turn nodes back into blocks. */
#include "lib/flow/analysis.h"

#include <string.h>

typedef int query_fn(const struct bctr_graph *graph,
		     const struct search *search, struct scratch *scratch,
		     void *result);

static int run_query(const struct bctr_graph *graph, enum search_extent extent,
		     query_fn *query, void *result)
{
	struct scratch scratch = { 0 };
	struct search search;
	int err;

	if (!graph || !result)
		return bctr_fail_null(graph ? "the array" : "the graph");
	err = bctr_search_graph(graph, extent, &scratch, &search);
	if (!err)
		err = query(graph, &search, &scratch, result);
	bctr_scratch_free(&scratch);
	return err;
}

static void fill_with_none(const struct bctr_graph *graph, uint32_t *by_block)
{
	memset(by_block, 0xff, graph->n_blocks * sizeof(*by_block));
}

static int query_dominators(const struct bctr_graph *graph,
			    const struct search *search,
			    struct scratch *scratch, void *result)
{
	uint32_t *by_block = result, *block_of = search->block_of;
	uint32_t *idom = scratch_new(scratch, uint32_t, search->n_nodes);
	int err = scratch_error(scratch) ?: bctr_find_dominators(search, idom);

	if (err)
		return err;
	fill_with_none(graph, by_block);
	for (uint32_t node = 1; node < search->n_nodes; node++)
		by_block[block_of[node]] = block_of[idom[node]];
	return 0;
}

int bctr_graph_dominators(const struct bctr_graph *graph, uint32_t *idom)
{
	return run_query(graph, FROM_ENTRY, query_dominators, idom);
}

static int query_components(const struct bctr_graph *graph,
			    const struct search *search,
			    struct scratch *scratch, void *result)
{
	uint32_t *by_block = result;
	uint32_t *component = scratch_new(scratch, uint32_t, search->n_nodes);
	int count = scratch_error(scratch) ?:
			    bctr_find_components(search, NULL, component);

	for (uint32_t node = 0; count > 0 && node < search->n_nodes; node++)
		by_block[search->block_of[node]] = component[node];
	return count;
}

int bctr_graph_components(const struct bctr_graph *graph, uint32_t *component)
{
	return run_query(graph, ALL_BLOCKS, query_components, component);
}

static int query_recursive(const struct bctr_graph *graph,
			   const struct search *search, struct scratch *scratch,
			   void *result)
{
	uint8_t *can_recurse = result;
	bool *on_cycle = scratch_new(scratch, bool, search->n_nodes);
	int err = scratch_error(scratch) ?: bctr_find_cyclic(search, on_cycle);
	int count = 0;

	if (err)
		return err;
	for (uint32_t node = 0; node < search->n_nodes; node++) {
		can_recurse[search->block_of[node]] = on_cycle[node];
		count += on_cycle[node];
	}
	return count;
}

int bctr_graph_find_recursive(const struct bctr_graph *graph,
			      uint8_t *can_recurse)
{
	return run_query(graph, ALL_BLOCKS, query_recursive, can_recurse);
}

/*
 * What dominates one block of a nest from outside it dominates them all, so
 * they all come to the same load, however many ways lead in.
 */
static int query_base_loads(const struct bctr_graph *graph,
			    const struct search *search,
			    struct scratch *scratch, void *result)
{
	uint32_t *load_in = result, *block_of = search->block_of;
	uint32_t *idom = scratch_new(scratch, uint32_t, search->n_nodes);
	bool *on_cycle = scratch_new(scratch, bool, search->n_nodes);
	int err = scratch_error(scratch) ?: bctr_find_dominators(search, idom);

	if (!err)
		err = bctr_find_cyclic(search, on_cycle);
	if (err)
		return err;
	fill_with_none(graph, load_in);
	load_in[0] = on_cycle[0] ? BCTR_FLOW_PROLOGUE : 0;
	for (uint32_t node = 1; node < search->n_nodes; node++)
		load_in[block_of[node]] =
			on_cycle[node] ? load_in[block_of[idom[node]]] :
					 block_of[node];
	return 0;
}

int bctr_graph_base_loads(const struct bctr_graph *graph, uint32_t *load_in)
{
	return run_query(graph, FROM_ENTRY, query_base_loads, load_in);
}

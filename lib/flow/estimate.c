// SPDX-License-Identifier: MIT
/*
 * A static guess at how often things run. Each loop makes a fixed number of
 * trips, its exits share what entered it, and the other edges of a block share
 * the rest evenly.
 *
 * But in a *chain* of tests that skip to one place, as in `a && b && c`, what
 * passed the first mostly passes the others. If each halved the flow, a long
 * chain would seem cold, and get a probe after every test. The last is what
 * decides, unless the chain is in a loop, whose trips mostly do their work.
 */
#include "lib/flow/analysis.h"

#include <benchctr/probe.h>
#include <string.h>

#define TRIPS 8
#define MAX_WEIGHT 1e100 /* however deep the loops */
#define EXCEPTION_SHARE 1e-3
#define LATER_TEST_ODDS 0.125

/* The tests, or nodes with two common edges, that lead to a node. */
struct chain {
	uint32_t n_tests, n_weighed;
};

struct estimator {
	const struct bctr_graph *graph;
	struct search search;
	struct nesting *nesting;
	uint32_t *n_exits; /* by header */
	struct chain *chains; /* by the node that they skip to */
	double *block_weights, *edge_weights;
};

static bool is_exception(const struct estimator *es, const struct arc *arc)
{
	return es->graph->edges[arc->edge].flags & BCTR_EDGE_EXCEPTION;
}

/* Going deeper counts as staying, which saves a walk up the nest. */
static bool leaves_loop(const struct estimator *es, uint32_t node,
			const struct arc *arc)
{
	const struct nesting *from = &es->nesting[node];
	const struct nesting *to = &es->nesting[arc->to];

	return to->loop != from->loop && to->depth <= from->depth;
}

static double *weight_of(const struct estimator *es, uint32_t node)
{
	return &es->block_weights[es->search.block_of[node]];
}

/* The weight of an edge that is seldom taken, or -1 for any other. */
static double rare_weight(const struct estimator *es, uint32_t node,
			  const struct arc *arc)
{
	uint32_t header = es->nesting[node].loop;
	double most = *weight_of(es, node) / 2, weight;

	if (is_exception(es, arc))
		return *weight_of(es, node) * EXCEPTION_SHARE;
	if (!leaves_loop(es, node, arc))
		return -1;
	weight = *weight_of(es, header) / TRIPS / es->n_exits[header];
	return weight < most ? weight : most;
}

static bool is_test(const struct estimator *es, uint32_t node)
{
	uint32_t n_common = 0;

	for_each_arc(arc, &es->search, node)
		n_common += !is_exception(es, arc) &&
			    !leaves_loop(es, node, arc);
	return n_common == 2;
}

static double odds_of(const struct estimator *es, uint32_t node,
		      const struct arc *arc)
{
	const struct chain *chain = &es->chains[arc->to];
	bool decides = chain->n_weighed + 1 == chain->n_tests &&
		       !es->nesting[node].depth;

	return chain->n_weighed && !decides ? LATER_TEST_ODDS : 1;
}

static void share_out(const struct estimator *es, uint32_t node)
{
	double whole = *weight_of(es, node), left = whole, all_odds = 0;
	bool tests = is_test(es, node);

	for_each_arc(arc, &es->search, node) {
		double weight = rare_weight(es, node, arc);

		if (weight < 0)
			all_odds += tests ? odds_of(es, node, arc) : 1;
		else
			left -= weight;
	}
	if (left < whole / TRIPS)
		left = whole / TRIPS;
	for_each_arc(arc, &es->search, node) {
		double weight = rare_weight(es, node, arc);

		if (weight < 0)
			weight = left / all_odds *
				 (tests ? odds_of(es, node, arc) : 1);
		es->edge_weights[arc->edge] = weight;
		if (!is_retreating(&es->search, node, arc->to))
			*weight_of(es, arc->to) += weight;
	}
	for_each_arc(arc, &es->search, node)
		es->chains[arc->to].n_weighed += tests;
}

static void estimate(const struct estimator *es)
{
	const struct search *search = &es->search;

	for (uint32_t node = 0; node < search->n_nodes; node++) {
		bool tests = is_test(es, node);

		for_each_arc(arc, search, node) {
			es->chains[arc->to].n_tests += tests;
			if (!is_exception(es, arc) &&
			    leaves_loop(es, node, arc))
				es->n_exits[es->nesting[node].loop]++;
		}
	}

	*weight_of(es, 0) = 1;
	for (uint32_t i = search->n_nodes; i--;) {
		uint32_t node = search->postorder[i];

		if (es->nesting[node].loop == node &&
		    *weight_of(es, node) < MAX_WEIGHT)
			*weight_of(es, node) *= TRIPS;
		share_out(es, node);
	}
}

static int copy_weights(const struct bctr_graph *graph, double *block_weights,
			double *edge_weights)
{
	for (uint32_t block = 0; block < graph->n_blocks; block++)
		block_weights[block] = graph->blocks[block].weight;
	for (uint32_t edge = 0; edge < graph->n_edges; edge++)
		edge_weights[edge] = graph->edges[edge].weight;
	return 0;
}

int bctr_graph_estimate(const struct bctr_graph *graph, double *block_weights,
			double *edge_weights)
{
	struct estimator es = { .graph = graph,
				.block_weights = block_weights,
				.edge_weights = edge_weights };
	struct scratch scratch = { 0 };
	int err;

	if (!graph)
		return bctr_fail_null("the graph");
	if (!block_weights || (!edge_weights && graph->n_edges))
		return bctr_fail_null("the place for the weights");
	if (graph->is_weighed)
		return copy_weights(graph, block_weights, edge_weights);
	es.nesting = scratch_new(&scratch, struct nesting, graph->n_blocks);
	es.n_exits = scratch_new(&scratch, uint32_t, graph->n_blocks);
	es.chains = scratch_new(&scratch, struct chain, graph->n_blocks);
	err = bctr_search_graph(graph, FROM_ENTRY, &scratch, &es.search) ?:
		      bctr_find_nesting(&es.search, ALL_LOOPS, es.nesting);
	if (!err) {
		memset(block_weights, 0, graph->n_blocks * sizeof(double));
		for (uint32_t edge = 0; edge < graph->n_edges; edge++)
			edge_weights[edge] = 0;
		estimate(&es);
	}
	bctr_scratch_free(&scratch);
	return err;
}

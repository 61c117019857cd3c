// SPDX-License-Identifier: MIT
/* Placing probes: lists every place where one could go, with its cost. */
#include "lib/flow/probes.h"
#include "lib/base/sized.h"

#include <math.h>
#include <stdlib.h>

#define SPLIT_PRICE 2 /* of a probe that needs a block, and a jump back */
#define NEVER_ON_TREE (-1.0)
#define ALL_ABANDONS (BCTR_ABANDON_AT_HEAD | BCTR_ABANDON_WITHIN)

struct linker {
	const struct bctr_graph *graph;
	struct bctr_probe_options options;
	struct bctr_probes *probes;
	struct search search;
	struct links links;
};

static uint32_t head_of(uint32_t node)
{
	return 1 + 2 * node;
}

static uint32_t end_of(uint32_t node)
{
	return 2 + 2 * node;
}

static int check_costs(const double *costs, uint32_t n, const char *what)
{
	for (uint32_t i = 0; i < n; i++)
		if (!(costs[i] >= 0))
			return bctr_fail(
				EINVAL,
				"probe options: the cost of %s %u is %g", what,
				i, costs[i]);
	return 0;
}

static int check_probe_options(const struct bctr_graph *graph,
			       const struct bctr_probe_options *options)
{
	for (uint32_t i = 0; options->abandons && i < graph->n_blocks; i++)
		if (options->abandons[i] & ~ALL_ABANDONS)
			return bctr_fail(
				EINVAL,
				"probe options: abandons[%u] has unknown flags",
				i);
	if (!options->block_costs && !options->edge_costs)
		return 0;
	if (!options->block_costs || (!options->edge_costs && graph->n_edges))
		return bctr_fail(
			EINVAL,
			"probe options: give both block_costs and edge_costs, or neither");
	return check_costs(options->block_costs, graph->n_blocks, "block") ?:
		       check_costs(options->edge_costs, graph->n_edges, "edge") ?:
		       check_costs(&options->entry_cost, 1, "entry to block");
}

/* An edge that needs no split is in series with a block, which then wins. */
static int estimate_costs(struct linker *linker, struct scratch *scratch)
{
	const struct bctr_graph *graph = linker->graph;
	double *blocks = scratch_new(scratch, double, graph->n_blocks);
	double *edges = scratch_new(scratch, double, graph->n_edges);
	int err = scratch_error(scratch) ?:
			  bctr_graph_estimate(graph, blocks, edges);

	for (uint32_t edge = 0; edge < graph->n_edges && !err; edge++)
		edges[edge] *= SPLIT_PRICE;
	linker->options.block_costs = blocks;
	linker->options.edge_costs = edges;
	linker->options.entry_cost = 1;
	return err;
}

static void add_link(struct linker *linker, struct bctr_probe place,
		     uint32_t from, uint32_t to, double cost)
{
	struct links *links = &linker->links;

	links->costs[links->n] = cost;
	links->list[links->n++] = (struct link){ place, from, to };
}

static struct bctr_probe in_block(enum bctr_probe_position position,
				  uint32_t block)
{
	return (struct bctr_probe){ position, block, NONE, 0 };
}

/* Returns whether any of the node's edges is an ordinary one. */
static bool link_edges(struct linker *linker, uint32_t node)
{
	bool goes_on = false;

	for_each_arc(arc, &linker->search, node) {
		struct bctr_probe place = { BCTR_PROBE_THROWN, NONE, arc->edge,
					    0 };
		double cost = INFINITY;

		if (!(linker->graph->edges[arc->edge].flags &
		      BCTR_EDGE_EXCEPTION)) {
			place.position = BCTR_PROBE_ON_EDGE;
			cost = linker->options.edge_costs[arc->edge];
			goes_on = true;
		}
		add_link(linker, place, end_of(node), head_of(arc->to), cost);
	}
	return goes_on;
}

static void link_node(struct linker *linker, uint32_t node)
{
	const struct bctr_probe_options *options = &linker->options;
	uint32_t block = linker->search.block_of[node];
	unsigned int abandons = options->abandons ? options->abandons[block] :
						    0;

	if (!link_edges(linker, node))
		add_link(linker, in_block(BCTR_PROBE_ON_RETURN, block),
			 end_of(node), OUTSIDE, options->block_costs[block]);
	add_link(linker, in_block(BCTR_PROBE_IN_BLOCK, block), head_of(node),
		 end_of(node), options->block_costs[block]);
	if (abandons & BCTR_ABANDON_AT_HEAD)
		add_link(linker, in_block(BCTR_PROBE_ABANDONED_AT_HEAD, block),
			 head_of(node), OUTSIDE, NEVER_ON_TREE);
	if (abandons & BCTR_ABANDON_WITHIN)
		add_link(linker, in_block(BCTR_PROBE_ABANDONED_WITHIN, block),
			 end_of(node), OUTSIDE, NEVER_ON_TREE);
}

static int place_probes(struct linker *linker, struct scratch *scratch)
{
	struct bctr_probes *probes = linker->probes;
	struct search *search = &linker->search;
	int err = bctr_search_graph(linker->graph, FROM_ENTRY, scratch, search);
	size_t most_links;

	if (!err && !linker->options.block_costs)
		err = estimate_costs(linker, scratch);
	if (err)
		return err;
	most_links =
		1 + search->n_arcs +
		(linker->options.abandons ? 4 : 2) * (size_t)search->n_nodes;
	linker->links.list = scratch_new(scratch, struct link, most_links);
	linker->links.costs = scratch_new(scratch, double, most_links);
	probes->list =
		scratch_new(&probes->arrays, struct bctr_probe, most_links);
	probes->steps = scratch_new(&probes->arrays, struct step, most_links);
	err = scratch_error(&probes->arrays) ?: scratch_error(scratch);
	if (err)
		return err;

	probes->n_blocks = linker->graph->n_blocks;
	probes->n_edges = linker->graph->n_edges;
	probes->n_vertices = head_of(search->n_nodes);
	add_link(linker, in_block(BCTR_PROBE_ON_ENTRY, NONE), OUTSIDE,
		 head_of(0), linker->options.entry_cost);
	for (uint32_t node = 0; node < search->n_nodes; node++)
		link_node(linker, node);
	if (linker->options.flags & BCTR_PROBES_DIRECT)
		return bctr_count_directly(probes, &linker->links, scratch);
	return bctr_span_links(probes, &linker->links, scratch);
}

int bctr_probes_new(const struct bctr_graph *graph,
		    const struct bctr_probe_options *given,
		    struct bctr_probes **result)
{
	struct linker linker = { .graph = graph };
	struct scratch scratch = { 0 };
	int err;

	if (!result)
		return bctr_fail_null("the place for the probes");
	*result = NULL;
	if (!graph)
		return bctr_fail_null("the graph");
	err = bctr_read_sized(&linker.options, given, entry_cost, "probe options") ?:
		      bctr_check_flags(linker.options.flags, BCTR_PROBES_DIRECT, linker.options.reserved, "probe options") ?:
		      check_probe_options(graph, &linker.options);
	if (err)
		return err;
	linker.probes = calloc(1, sizeof(*linker.probes));
	if (!linker.probes)
		return bctr_fail_memory("a graph's probes");
	err = place_probes(&linker, &scratch);
	bctr_scratch_free(&scratch);
	if (err)
		bctr_probes_free(linker.probes);
	else
		*result = linker.probes;
	return err;
}

void bctr_probes_free(struct bctr_probes *probes)
{
	if (probes)
		bctr_scratch_free(&probes->arrays);
	free(probes);
}

uint32_t bctr_probes_count(const struct bctr_probes *probes)
{
	return probes ? probes->n_probes : 0;
}

const struct bctr_probe *bctr_probes_get(const struct bctr_probes *probes,
					 uint32_t probe)
{
	if (!probes || probe >= probes->n_probes)
		return NULL;
	return &probes->list[probe];
}

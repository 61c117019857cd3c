// SPDX-License-Identifier: MIT
/*
 * Dominators, after Lengauer and Tarjan, with path compression alone. That is
 * O(m log n) on any graph, where the iterative methods are quadratic on some.
 */
#include "lib/flow/analysis.h"

struct dominator_vertex {
	uint32_t semi; /* its semidominator */
	/* In the forest of finished nodes; NONE until it is linked. */
	uint32_t ancestor;
	/* The node of least `semi` from here to just below `ancestor`. */
	uint32_t best;
	/* The list of nodes whose semidominator this is. */
	uint32_t bucket;
	uint32_t next_in_bucket;
};

struct dominator_finder {
	const struct search *search;
	struct dominator_vertex *vertices;
	uint32_t *first_source; /* by node, and one more: into `sources` */
	uint32_t *sources;
	uint32_t *path;
};

static void list_sources(struct dominator_finder *finder)
{
	const struct search *search = finder->search;
	uint32_t *first = finder->first_source;

	for (uint32_t i = 0; i < search->n_arcs; i++)
		first[search->arcs[i].to]++;
	for (uint32_t node = 0; node < search->n_nodes; node++)
		first[node + 1] += first[node];
	for (uint32_t node = 0; node < search->n_nodes; node++) {
		for_each_arc(arc, search, node)
			finder->sources[--first[arc->to]] = node;
	}
}

/* The node of least `semi` on the way to the root of its tree. */
static uint32_t best_above(struct dominator_finder *finder, uint32_t node)
{
	struct dominator_vertex *vertices = finder->vertices;
	uint32_t length = 0;

	if (vertices[node].ancestor == NONE)
		return node;
	for (uint32_t at = node;
	     vertices[vertices[at].ancestor].ancestor != NONE;
	     at = vertices[at].ancestor)
		finder->path[length++] = at;
	while (length--) {
		struct dominator_vertex *below =
			&vertices[finder->path[length]];
		const struct dominator_vertex *above =
			&vertices[below->ancestor];

		if (vertices[above->best].semi < vertices[below->best].semi)
			below->best = above->best;
		below->ancestor = above->ancestor;
	}
	return vertices[node].best;
}

static void find_semidominator(struct dominator_finder *finder, uint32_t node)
{
	struct dominator_vertex *vertices = finder->vertices,
				*vertex = &vertices[node];

	for (uint32_t i = finder->first_source[node];
	     i < finder->first_source[node + 1]; i++) {
		uint32_t best = best_above(finder, finder->sources[i]);

		if (vertices[best].semi < vertex->semi)
			vertex->semi = vertices[best].semi;
	}
	vertex->next_in_bucket = vertices[vertex->semi].bucket;
	vertices[vertex->semi].bucket = node;
}

/* Each node gets its dominator, or a node that has the same one. */
static void empty_bucket(struct dominator_finder *finder, uint32_t semi,
			 uint32_t *idom)
{
	struct dominator_vertex *vertices = finder->vertices;

	for (uint32_t node = vertices[semi].bucket; node != NONE;
	     node = vertices[node].next_in_bucket) {
		uint32_t best = best_above(finder, node);

		idom[node] = vertices[best].semi < semi ? best : semi;
	}
	vertices[semi].bucket = NONE;
}

static void find_all_dominators(struct dominator_finder *finder, uint32_t *idom)
{
	const struct search *search = finder->search;
	struct dominator_vertex *vertices = finder->vertices;

	list_sources(finder);
	for (uint32_t node = 0; node < search->n_nodes; node++)
		vertices[node] = (struct dominator_vertex){ node, NONE, node,
							    NONE, NONE };
	for (uint32_t node = search->n_nodes - 1; node > 0; node--) {
		find_semidominator(finder, node);
		vertices[node].ancestor = search->parent[node];
		empty_bucket(finder, search->parent[node], idom);
	}
	idom[0] = NONE;
	for (uint32_t node = 1; node < search->n_nodes; node++) {
		if (idom[node] != vertices[node].semi)
			idom[node] = idom[idom[node]];
	}
}

int bctr_find_dominators(const struct search *search, uint32_t *idom)
{
	struct scratch scratch = { 0 };
	uint32_t n = search->n_nodes;
	struct dominator_finder finder = {
		.search = search,
		.vertices = scratch_new(&scratch, struct dominator_vertex, n),
		.first_source = scratch_new(&scratch, uint32_t, n + 1),
		.sources = scratch_new(&scratch, uint32_t, search->n_arcs),
		.path = scratch_new(&scratch, uint32_t, n),
	};
	int err = scratch_error(&scratch);

	if (!err)
		find_all_dominators(&finder, idom);
	bctr_scratch_free(&scratch);
	return err;
}

// SPDX-License-Identifier: MIT
/* The dearest spanning tree of the links, by Kruskal's method. */
#include "lib/flow/probes.h"

#include <stdlib.h>

struct candidate {
	double cost;
	uint32_t link;
	uint32_t is_in_block;
};

struct spanning_vertex {
	/* The sets of vertices that the tree joins so far. */
	uint32_t leader; /* itself, for the one that stands for its set */
	uint32_t rank;
	/* Its links on the tree: how many, and their numbers' exclusive or. */
	uint32_t degree;
	uint32_t links;
};

/* Of equals, a block is the one to leave for a probe: it splits nothing. */
static int dearest_first(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	if (a->cost != b->cost)
		return a->cost > b->cost ? -1 : 1;
	if (a->is_in_block != b->is_in_block)
		return a->is_in_block ? 1 : -1;
	return (a->link > b->link) - (a->link < b->link);
}

static uint32_t find_leader(struct spanning_vertex *vertices, uint32_t vertex)
{
	while (vertices[vertex].leader != vertex) {
		uint32_t *leader = &vertices[vertex].leader;

		vertex = *leader = vertices[*leader].leader;
	}
	return vertex;
}

/* Returns false if the tree joins them already. */
static bool join(struct spanning_vertex *vertices, uint32_t from, uint32_t to)
{
	struct spanning_vertex *a = &vertices[find_leader(vertices, from)];
	struct spanning_vertex *b = &vertices[find_leader(vertices, to)];

	if (a == b)
		return false;
	if (a->rank < b->rank) {
		a->leader = b->leader;
	} else {
		b->leader = a->leader;
		a->rank += a->rank == b->rank;
	}
	return true;
}

static void grow_tree(const struct bctr_probes *probes,
		      const struct links *links,
		      const struct candidate *candidates,
		      struct spanning_vertex *vertices, bool *is_on_tree)
{
	for (uint32_t i = 0; i < probes->n_vertices; i++)
		vertices[i].leader = i;
	for (uint32_t i = 0; i < links->n; i++) {
		uint32_t number = candidates[i].link;
		const struct link *link = &links->list[number];

		if (candidates[i].cost < 0 ||
		    !join(vertices, link->from, link->to))
			continue;
		is_on_tree[number] = true;
		vertices[link->from].degree++;
		vertices[link->from].links ^= number;
		vertices[link->to].degree++;
		vertices[link->to].links ^= number;
	}
}

/* Takes off leaves until only the outside is left. */
static void order_steps(struct bctr_probes *probes, const struct links *links,
			struct spanning_vertex *vertices)
{
	for (uint32_t i = 0; i < probes->n_vertices; i++) {
		uint32_t leaf = i;

		while (leaf != OUTSIDE && vertices[leaf].degree == 1) {
			uint32_t number = vertices[leaf].links;
			const struct link *link = &links->list[number];

			bctr_add_step(probes, link,
				      link->from == leaf ? REST_AT_FROM :
							   REST_AT_TO);
			vertices[leaf].degree = 0;
			leaf = link->from == leaf ? link->to : link->from;
			vertices[leaf].degree--;
			vertices[leaf].links ^= number;
		}
	}
}

int bctr_span_links(struct bctr_probes *probes, const struct links *links,
		    struct scratch *scratch)
{
	uint32_t n = links->n;
	struct candidate *candidates =
		scratch_new(scratch, struct candidate, n);
	struct spanning_vertex *vertices = scratch_new(
		scratch, struct spanning_vertex, probes->n_vertices);
	bool *is_on_tree = scratch_new(scratch, bool, n);
	int err = scratch_error(scratch);

	if (err)
		return err;

	for (uint32_t i = 0; i < n; i++)
		candidates[i] =
			(struct candidate){ links->costs[i], i,
					    links->list[i].place.position ==
						    BCTR_PROBE_IN_BLOCK };
	qsort(candidates, n, sizeof(*candidates), dearest_first);
	grow_tree(probes, links, candidates, vertices, is_on_tree);
	for (uint32_t i = 0; i < n; i++)
		if (!is_on_tree[i])
			bctr_probe_link(probes, &links->list[i]);
	order_steps(probes, links, vertices);
	return 0;
}

// SPDX-License-Identifier: MIT
/* Graph search: breadth first, from several roots of a random sparse graph. */
#include "example.h"

#define MAX_DEGREE 7
#define ROOTS 8
#define UNSEEN UINT32_MAX

struct graph {
	uint32_t n_nodes;
	uint32_t *first_edge; /* by node, and one more for the end */
	uint32_t *targets; /* by edge */
	uint32_t *distance; /* by node */
	uint32_t *queue;
};

static void make_edges(const struct graph *graph)
{
	uint32_t n_edges = 0;
	uint64_t seed = 5;

	for (uint32_t node = 0; node < graph->n_nodes; node++) {
		uint32_t degree = 1 + random_below(&seed, MAX_DEGREE);

		graph->first_edge[node] = n_edges;
		while (degree--)
			graph->targets[n_edges++] =
				random_below(&seed, graph->n_nodes);
	}
	graph->first_edge[graph->n_nodes] = n_edges;
}

/* Returns the sum of the distances to the nodes that it reaches. */
static uint64_t search(const struct graph *graph, uint32_t root)
{
	uint32_t *distance = graph->distance, *tail = graph->queue;
	uint64_t total = 0;

	memset(distance, 0xff, graph->n_nodes * sizeof(*distance));
	distance[root] = 0;
	*tail++ = root;
	for (const uint32_t *head = graph->queue; head < tail; head++) {
		const uint32_t *edge =
			graph->targets + graph->first_edge[*head];
		const uint32_t *end =
			graph->targets + graph->first_edge[*head + 1];
		uint32_t here = distance[*head];

		BCTR_COUNT("bfs", "nodes", 1);
		BCTR_COUNT("bfs", "edges", end - edge);
		total += here;
		for (; edge < end; edge++) {
			if (distance[*edge] == UNSEEN) {
				distance[*edge] = here + 1;
				*tail++ = *edge;
			}
		}
	}
	return total;
}

uint64_t entry(void *mem, uint64_t len)
{
	struct graph graph;
	uint64_t sum = 0;

	if (len < MIN_MEMORY)
		return 0;
	graph.n_nodes = (len / sizeof(uint32_t) - 1) / (3 + MAX_DEGREE);
	graph.distance = mem;
	graph.queue = graph.distance + graph.n_nodes;
	graph.first_edge = graph.queue + graph.n_nodes;
	graph.targets = graph.first_edge + graph.n_nodes + 1;
	make_edges(&graph);
	for (uint32_t root = 0; root < ROOTS; root++)
		sum = mix(sum, search(&graph, root));
	return sum;
}

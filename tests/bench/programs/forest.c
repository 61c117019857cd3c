// SPDX-License-Identifier: MIT
/* A cheapest spanning forest: a Shell sort of the edges, then union-find. */
#include "examples/bpf/example.h"

struct link {
	uint32_t cost;
	uint16_t from, to;
};

static void sort_links(struct link *links, uint32_t n)
{
	for (uint32_t gap = n / 3; gap; gap = gap == 2 ? 1 : gap * 5 / 11) {
		for (uint32_t i = gap; i < n; i++) {
			struct link link = links[i];
			uint32_t at = i;

			for (; at >= gap && links[at - gap].cost > link.cost;
			     at -= gap)
				links[at] = links[at - gap];
			links[at] = link;
		}
	}
}

/* A root holds minus the size of its tree. */
static int root_of(int *parents, int node)
{
	int root = node;

	while (parents[root] >= 0)
		root = parents[root];
	while (node != root) {
		int next = parents[node];

		parents[node] = root;
		node = next;
	}
	return root;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint32_t n_links = len / 64, n_nodes = n_links / 4;
	struct link *links = mem;
	int *parents = (int *)(links + n_links);
	uint64_t state = 16, sum = 0;

	memset(parents, -1, n_nodes * sizeof(*parents));
	for (uint32_t i = 0; i < n_links; i++) {
		links[i].cost = next_random(&state);
		links[i].from = random_below(&state, n_nodes);
		links[i].to = random_below(&state, n_nodes);
	}
	sort_links(links, n_links);
	for (uint32_t i = 0; i < n_links; i++) {
		int a = root_of(parents, links[i].from);
		int b = root_of(parents, links[i].to);
		int larger = parents[a] < parents[b] ? a : b;

		if (a == b)
			continue;
		parents[larger] = parents[a] + parents[b];
		parents[a + b - larger] = larger;
		sum = mix(sum, links[i].cost);
	}
	return sum;
}

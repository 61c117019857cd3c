// SPDX-License-Identifier: MIT
/*
 * For llvm.py. Reads graphs, each as its numbers of blocks, edges and calls and
 * then a source, target and weight per edge. Prints each block's frequency.
 */
#include <benchctr/frequency.h>
#include <inttypes.h>
#include <stdlib.h>

#define MAX_SIZE 1024

/* The input's end reads as 0. */
static uint64_t read_number(void)
{
	char word[24];

	return scanf("%23s", word) == 1 ? strtoull(word, NULL, 10) : 0;
}

static int answer(uint32_t n_blocks)
{
	static bctr_freq frequencies[MAX_SIZE];
	static bctr_prob weights[MAX_SIZE];
	uint32_t n_edges = read_number();
	bctr_freq calls = read_number();
	struct bctr_graph *graph;
	int err;

	if (n_blocks > MAX_SIZE || n_edges > MAX_SIZE)
		return -1;
	err = bctr_graph_new(n_blocks, &graph);
	for (uint32_t edge = 0; err >= 0 && edge < n_edges; edge++) {
		uint32_t from = read_number(), to = read_number();

		weights[edge] = read_number();
		err = bctr_graph_add_edge(graph, from, to, 0);
	}
	/* The graphs are reducible, so a side entry is a failure too. */
	if (err >= 0)
		err = bctr_graph_frequencies(graph, weights, calls,
					     frequencies);
	for (uint32_t block = 0; !err && block < n_blocks; block++)
		printf("%" PRIu64 "\n", frequencies[block]);
	bctr_graph_free(graph);
	return err;
}

int main(void)
{
	for (uint32_t n_blocks; (n_blocks = read_number());) {
		if (answer(n_blocks))
			return 1;
	}
	return 0;
}

// SPDX-License-Identifier: MIT
/*
 * Guesses how often each block and edge runs. bctr_graph_estimate() sees only
 * the graph's shape, and this adds what the branches test.
 */
#include "lib/jit/opt/prober.h"

#include <benchctr/frequency.h>
#include <stdlib.h>

#define EQUAL_CHANCE 0.11
#define CALLS (1 << 24) /* as frequencies are whole numbers */

/* Expects the estimate in the costs. Where that has a view, it stands. */
static double chance_of(const struct prober *prober, uint32_t number)
{
	const struct weighed_edge *weighed = &prober->edges[number];
	const struct block *from = &prober->function->blocks[weighed->from];
	const struct op *last = &prober->unit->ops[from->end - 1];
	double whole = prober->block_costs[weighed->from];
	double chance = whole > 0 ? prober->edge_costs[number] / whole : 0.5;
	bool is_taken = weighed->edge == &from->exits[EXIT_TAKEN];

	if (chance != 0.5 || last->kind != OP_BRANCH || !seems_lopsided(last))
		return chance < 1 ? chance : 1;
	return is_taken == (last->cond == COND_EQ) ? EQUAL_CHANCE :
						     1 - EQUAL_CHANCE;
}

static int spread(const struct prober *prober, bctr_prob *chances,
		  bctr_freq *frequencies)
{
	uint32_t n_edges = bctr_graph_edge_count(prober->graph);
	int err;

	for (uint32_t i = 0; i < n_edges; i++)
		chances[i] = BCTR_PROB_ONE * chance_of(prober, i);
	err = bctr_graph_frequencies(prober->graph, chances, CALLS,
				     frequencies);
	if (err < 0)
		return err;
	/* None is 0, so that even cold code has its colder edges. */
	for (uint32_t i = 0; i < prober->function->n_blocks; i++)
		prober->block_costs[i] = ((double)frequencies[i] + 1) / CALLS;
	for (uint32_t i = 0; i < n_edges; i++)
		prober->edge_costs[i] =
			prober->block_costs[prober->edges[i].from] *
			chances[i] / BCTR_PROB_ONE;
	return 0;
}

int bctr_jit_guess_weights(const struct prober *prober)
{
	size_t n_edges = bctr_graph_edge_count(prober->graph);
	bctr_prob *chances = calloc(n_edges + 1, sizeof(*chances));
	bctr_freq *frequencies =
		calloc(prober->function->n_blocks, sizeof(*frequencies));
	int err;

	if (chances && frequencies)
		err = bctr_graph_estimate(prober->graph, prober->block_costs, prober->edge_costs) ?:
			      spread(prober, chances, frequencies);
	else
		err = fail_memory();
	free(frequencies);
	free(chances);
	return err;
}

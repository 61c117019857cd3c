// SPDX-License-Identifier: MIT
/* Every analysis of a graph. */
#include "tests/torture/faults/scenario.h"

#include <inttypes.h>

#define BLOCKS 7
#define EDGES ARRAY_SIZE(edges)

/* Enough that an analysis maps its arrays. */
#define MANY_BLOCKS 530000

/* A loop in a loop, and one with two ways in. */
static const uint32_t edges[][2] = { { 0, 1 }, { 1, 2 }, { 2, 2 }, { 2, 3 },
				     { 3, 1 }, { 3, 4 }, { 3, 5 }, { 4, 5 },
				     { 5, 4 }, { 5, 6 } };

#define NOTE_EACH(array)                                  \
	for (size_t i_ = 0; i_ < ARRAY_SIZE(array); i_++) \
	note("%g ", (double)(array)[i_])

static void analyse(const struct bctr_graph *graph)
{
	double block_weights[BLOCKS], edge_weights[EDGES];
	bctr_freq frequencies[BLOCKS];
	uint32_t numbers[BLOCKS];
	uint8_t recursive[BLOCKS];
	struct bctr_loops *loops;

	TRY(bctr_graph_dominators(graph, numbers));
	NOTE_EACH(numbers);
	TRY(bctr_graph_components(graph, numbers));
	NOTE_EACH(numbers);
	TRY(bctr_graph_base_loads(graph, numbers));
	NOTE_EACH(numbers);
	TRY(bctr_graph_find_recursive(graph, recursive));
	NOTE_EACH(recursive);
	TRY(bctr_graph_frequencies(graph, NULL, 1000, frequencies));
	NOTE_EACH(frequencies);
	TRY(bctr_graph_estimate(graph, block_weights, edge_weights));
	NOTE_EACH(edge_weights);
	TRY(bctr_loops_find(graph, &loops));
	for (uint32_t block = 0; block < BLOCKS; block++)
		note("%u ", bctr_loops_of_block(loops, block));
	bctr_loops_free(loops);
}

static void place_polls(const struct bctr_graph *graph,
			enum bctr_strategy strategy)
{
	struct bctr_placement *placement;
	uint8_t polled[EDGES];

	TRY(bctr_placement_new(
		graph, OPTIONS(bctr_placement_options, .strategy = strategy),
		&placement));
	for (uint32_t edge = 0; edge < EDGES; edge++)
		polled[edge] = bctr_placement_poll_of_edge(placement, edge) !=
			       BCTR_FLOW_NONE;
	TRY(bctr_graph_verify_polls(graph, polled, NULL));
	TRY(bctr_graph_write_dot(graph, fresh_stream(),
				 OPTIONS(bctr_dot_options,
					 .placement = placement)));
	note("%s", stream_text());
	bctr_placement_free(placement);
}

static void place_probes(const struct bctr_graph *graph)
{
	const uint64_t values[EDGES] = { 9, 8, 7, 6, 5, 4 };
	struct bctr_probes *probes;
	struct bctr_scope *scope;
	uint64_t counts[EDGES];

	TRY(bctr_probes_new(graph, NULL, &probes));
	TRY(bctr_probes_derive(probes, values, NULL, counts, NULL));
	NOTE_EACH(counts);
	bctr_probes_free(probes);

	TRY(bctr_scope_new("graphs", "function", NULL, &scope));
	TRY(bctr_probes_register(scope, graph, NULL, &probes));
	TRY(bctr_probes_read(probes, NULL, counts, NULL));
	NOTE_EACH(counts);
	bctr_probes_free(probes);
	TRY(bctr_scope_release(scope));
}

static int read_from_start(FILE *file, struct bctr_snapshot **weights)
{
	rewind(file);
	return bctr_weights_read(file, weights);
}

/* By a run that passed each probe once, and by way of a file. */
static void weigh(struct bctr_graph *graph)
{
	double block_weights[BLOCKS], edge_weights[EDGES];
	const struct bctr_probe *probe;
	struct bctr_snapshot *weights;
	struct bctr_probes *probes;
	struct bctr_scope *scope;
	FILE *file = tmpfile();

	TRY(bctr_scope_new("graphs", "earlier", NULL, &scope));
	TRY(bctr_probes_register(scope, graph, NULL, &probes));
	for (uint32_t i = 0; (probe = bctr_probes_get(probes, i)); i++)
		bctr_add(probe->id, 1);
	bctr_probes_free(probes);
	TRY(bctr_weights_take(scope, &weights));
	TRY(bctr_scope_release(scope));
	CHECK(file && !bctr_weights_write(weights, file));
	bctr_snapshot_free(weights);

	TRY(read_from_start(file, &weights));
	TRY(bctr_graph_weigh(graph, weights, "graphs", "earlier"));
	TRY(bctr_graph_estimate(graph, block_weights, edge_weights));
	NOTE_EACH(edge_weights);
	bctr_snapshot_free(weights);
	fclose(file);
}

void scenario_graphs(void)
{
	struct bctr_graph *graph;

	TRY(bctr_graph_new(BLOCKS - 1, &graph));
	TRY(bctr_graph_add_block(graph));
	for (size_t i = 0; i < EDGES; i++)
		TRY(bctr_graph_add_edge(graph, edges[i][0], edges[i][1], 0));
	TRY(bctr_graph_set_covered(graph, 2));
	TRY(bctr_graph_describe(graph, 2, "call", "a.c", 1));
	analyse(graph);
	place_polls(graph, BCTR_STRATEGY_UNCOVERED);
	place_polls(graph, BCTR_STRATEGY_BACK_EDGE);
	place_polls(graph, BCTR_STRATEGY_PATH);
	place_probes(graph);
	weigh(graph);
	bctr_graph_free(graph);
}

void scenario_large_graph(void)
{
	struct bctr_graph *graph;

	CHECK(!bctr_graph_new(MANY_BLOCKS, &graph));
	TRY(bctr_graph_verify_polls(graph, NULL, NULL));
	bctr_graph_free(graph);
}

// SPDX-License-Identifier: MIT
/* Probes: walks through random graphs count both ways, and must agree. */
#include "tests/flow/shapes.h"
#include "tests/support/support.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define NONE BCTR_FLOW_NONE
#define MAX_BLOCKS 12
#define MAX_EDGES 30
#define POSITIONS (BCTR_PROBE_ABANDONED_WITHIN + 1)
#define GRAPHS 3000
#define WALKS 20
#define MAX_STEPS 200
#define LARGE 200000

struct sample {
	uint64_t random;
	struct bctr_graph *graph;
	uint32_t n_blocks, n_edges;
	struct {
		uint32_t from, to;
		bool is_exception;
	} edges[MAX_EDGES];
	uint8_t abandons[MAX_BLOCKS];
	double block_costs[MAX_BLOCKS], edge_costs[MAX_EDGES];
};

/* How often each place was passed, by position and by block or edge. */
struct passes {
	uint64_t at[POSITIONS][MAX_EDGES];
};

static uint32_t below(struct sample *sample, uint32_t limit)
{
	return (next_random(&sample->random) >> 32) * limit >> 32;
}

static void make_sample(struct sample *sample, uint64_t seed)
{
	*sample = (struct sample){ .random = seed };
	sample->n_blocks = 1 + below(sample, MAX_BLOCKS);
	sample->n_edges = below(sample, 2 * sample->n_blocks + 6);
	if (bctr_graph_new(sample->n_blocks, &sample->graph))
		ck_abort_msg("%s", bctr_last_error());
	for (uint32_t i = 0; i < sample->n_blocks; i++) {
		sample->abandons[i] = below(sample, 2) ? below(sample, 4) : 0;
		sample->block_costs[i] = below(sample, 10);
	}
	for (uint32_t i = 0; i < sample->n_edges; i++) {
		sample->edges[i].from = below(sample, sample->n_blocks);
		sample->edges[i].to = below(sample, sample->n_blocks);
		sample->edges[i].is_exception = !below(sample, 4);
		sample->edge_costs[i] = below(sample, 10);
		bctr_graph_add_edge(sample->graph, sample->edges[i].from,
				    sample->edges[i].to,
				    sample->edges[i].is_exception ?
					    BCTR_EDGE_EXCEPTION :
					    0);
	}
}

/* NONE to return. */
static uint32_t choose_edge(struct sample *sample, uint32_t block)
{
	uint32_t choices[MAX_EDGES + 1], n = 0;
	bool returns = true;

	for (uint32_t i = 0; i < sample->n_edges; i++) {
		if (sample->edges[i].from != block)
			continue;
		choices[n++] = i;
		returns &= sample->edges[i].is_exception;
	}
	if (returns)
		choices[n++] = NONE;
	return choices[below(sample, n)];
}

static bool abandons(struct sample *sample, uint32_t block, unsigned int where)
{
	return sample->abandons[block] & where && !below(sample, 6);
}

/* Returns false if the frame is still live. */
static bool walk(struct sample *sample, struct passes *passes)
{
	uint32_t block = 0;

	passes->at[BCTR_PROBE_ON_ENTRY][0]++;
	for (int step = 0; step < MAX_STEPS; step++) {
		uint32_t edge = choose_edge(sample, block);

		if (abandons(sample, block, BCTR_ABANDON_AT_HEAD))
			return ++passes->at[BCTR_PROBE_ABANDONED_AT_HEAD]
					   [block];
		passes->at[BCTR_PROBE_IN_BLOCK][block]++;
		if (abandons(sample, block, BCTR_ABANDON_WITHIN))
			return ++passes->at[BCTR_PROBE_ABANDONED_WITHIN][block];
		if (edge == NONE)
			return ++passes->at[BCTR_PROBE_ON_RETURN][block];
		passes->at[sample->edges[edge].is_exception ?
				   BCTR_PROBE_THROWN :
				   BCTR_PROBE_ON_EDGE][edge]++;
		block = sample->edges[edge].to;
	}
	return false;
}

static void check_counts(const struct sample *sample,
			 const struct bctr_probes *probes,
			 const struct passes *passes, int seed)
{
	uint64_t values[MAX_EDGES + 4 * MAX_BLOCKS], entries;
	uint64_t blocks[MAX_BLOCKS], edges[MAX_EDGES];
	const struct bctr_probe *probe;

	for (uint32_t i = 0; (probe = bctr_probes_get(probes, i)); i++) {
		uint32_t where = probe->edge == NONE ? probe->block :
						       probe->edge;

		values[i] =
			passes->at[probe->position][where == NONE ? 0 : where];
	}
	if (bctr_probes_derive(probes, values, blocks, edges, &entries) ||
	    entries != passes->at[BCTR_PROBE_ON_ENTRY][0])
		ck_abort_msg("seed %d: the entries differ", seed);
	for (uint32_t i = 0; i < sample->n_blocks; i++)
		if (blocks[i] != passes->at[BCTR_PROBE_IN_BLOCK][i])
			ck_abort_msg("seed %d: block %u differs", seed, i);
	for (uint32_t i = 0; i < sample->n_edges; i++)
		if (edges[i] != passes->at[BCTR_PROBE_ON_EDGE][i] +
					passes->at[BCTR_PROBE_THROWN][i])
			ck_abort_msg("seed %d: edge %u differs", seed, i);
}

/* With the estimate, with costs of the caller's, and directly. */
START_TEST(walks_give_the_derived_counts)
{
	unsigned int positions_seen = 0;

	for (int seed = _i * GRAPHS; seed < (_i + 1) * GRAPHS; seed++) {
		struct passes passes = { 0 };
		struct bctr_probes *probes;
		struct sample sample;
		const struct bctr_probe_options options = {
			.size = sizeof(options),
			.abandons = sample.abandons,
			.block_costs = _i ? sample.block_costs : NULL,
			.edge_costs = _i ? sample.edge_costs : NULL,
			.entry_cost = seed % 10,
			.flags = _i == 2 ? BCTR_PROBES_DIRECT : 0,
		};

		make_sample(&sample, seed);
		if (bctr_probes_new(sample.graph, &options, &probes))
			ck_abort_msg("seed %d: %s", seed, bctr_last_error());
		bctr_graph_free(sample.graph);
		for (int i = 0; i < WALKS; i++) {
			struct passes more = passes;

			if (walk(&sample, &more))
				passes = more;
		}
		check_counts(&sample, probes, &passes, seed);
		for (uint32_t i = 0; i < bctr_probes_count(probes); i++)
			positions_seen |=
				1u << bctr_probes_get(probes, i)->position;
		bctr_probes_free(probes);
	}
	if (_i == 2)
		positions_seen ^= 1u << BCTR_PROBE_ON_RETURN |
				  1u << BCTR_PROBE_ABANDONED_AT_HEAD |
				  1u << BCTR_PROBE_ABANDONED_WITHIN;
	ck_assert_uint_eq(positions_seen, (1u << POSITIONS) - 1);
}
END_TEST

/* 0 -> 1 -> 2 or 3 -> 4 -> 1 or 5. */
static struct bctr_graph *loop_with_two_arms(void)
{
	static const uint32_t ends[][2] = { { 0, 1 }, { 1, 2 }, { 1, 3 },
					    { 2, 4 }, { 3, 4 }, { 4, 1 },
					    { 4, 5 } };
	struct bctr_graph *graph;

	assert_ok(bctr_graph_new(6, &graph));
	for (size_t i = 0; i < ARRAY_SIZE(ends); i++)
		bctr_graph_add_edge(graph, ends[i][0], ends[i][1], 0);
	return graph;
}

START_TEST(estimate_follows_the_loop)
{
	static const double want_blocks[] = { 1, 8, 4, 4, 8, 1 };
	static const double want_edges[] = { 1, 4, 4, 4, 4, 7, 1 };
	struct bctr_graph *graph = loop_with_two_arms();
	double blocks[6], edges[7];

	assert_ok(bctr_graph_estimate(graph, blocks, edges));
	ck_assert_mem_eq(blocks, want_blocks, sizeof(blocks));
	ck_assert_mem_eq(edges, want_edges, sizeof(edges));
	bctr_graph_free(graph);
}
END_TEST

/* Blocks 0 to 3 each go on, or skip to 5. With _i, 5 goes back to 0. */
START_TEST(estimate_gets_through_a_chain_of_tests)
{
	double blocks[7], edges[11], skips[4];
	struct bctr_graph *graph;

	assert_ok(bctr_graph_new(ARRAY_SIZE(blocks), &graph));
	for (uint32_t i = 0; i < 4; i++)
		bctr_graph_add_edge(graph, i, 5, 0);
	for (uint32_t i = 0; i < 6; i++)
		bctr_graph_add_edge(graph, i, i + 1, 0);
	if (_i)
		bctr_graph_add_edge(graph, 5, 0, 0);
	assert_ok(bctr_graph_estimate(graph, blocks, edges));
	for (int i = 0; i < 4; i++)
		skips[i] = edges[i] / blocks[i];
	ck_assert(skips[0] == 0.5);
	ck_assert(skips[1] < 0.2 && skips[2] < 0.2);
	ck_assert(_i ? skips[3] < 0.2 : skips[3] == 0.5);
	ck_assert(blocks[5] > 0.999 * blocks[0] &&
		  blocks[5] < 1.001 * blocks[0]);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(probes_go_where_they_are_cheapest)
{
	static const double blocks[] = { 2, 100, 99, 1, 100, 2 };
	static const double edges[] = { 2, 99, 1, 99, 1, 98, 2 };
	const struct bctr_probe_options options = { .size = sizeof(options),
						    .block_costs = blocks,
						    .edge_costs = edges,
						    .entry_cost = 1 };
	struct bctr_graph *graph = loop_with_two_arms();
	struct bctr_probes *probes;
	uint64_t counts[6];

	assert_ok(bctr_probes_new(graph, &options, &probes));
	ck_assert_uint_eq(bctr_probes_count(probes), 3);
	ck_assert_int_eq(bctr_probes_get(probes, 0)->position,
			 BCTR_PROBE_ON_ENTRY);
	ck_assert_uint_eq(bctr_probes_get(probes, 1)->edge, 5);
	ck_assert_uint_eq(bctr_probes_get(probes, 2)->block, 3);

	/* Values that were read at different moments. */
	assert_ok(bctr_probes_derive(probes, (uint64_t[]){ 1, 2, 5 }, counts,
				     NULL, NULL));
	ck_assert_uint_eq(counts[1], 3);
	ck_assert_uint_eq(counts[2], 0);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(bad_options_are_refused)
{
	double blocks[6] = { 0 }, edges[7] = { [4] = NAN };
	struct bctr_probe_options options = { .size = sizeof(options),
					      .block_costs = blocks };
	struct bctr_graph *graph = loop_with_two_arms();
	struct bctr_probes *probes;

	assert_fails(bctr_probes_new(graph, &options, &probes), EINVAL, "both");
	options.edge_costs = edges;
	assert_fails(bctr_probes_new(graph, &options, &probes), EINVAL,
		     "edge 4");
	blocks[2] = -1;
	assert_fails(bctr_probes_new(graph, &options, &probes), EINVAL,
		     "block 2");
	options.abandons = (uint8_t[6]){ [5] = 4 };
	assert_fails(bctr_probes_new(graph, &options, &probes), EINVAL,
		     "abandons[5]");
	assert_fails(bctr_probes_new(NULL, NULL, &probes), EINVAL, "NULL");
	ck_assert_ptr_null(probes);
	bctr_graph_free(graph);
}
END_TEST

/* So deep that recursion or a quadratic step would never finish. */
START_TEST(large_graph_gets_a_probe_for_each_cycle)
{
	struct bctr_graph *graph = build_shape(_i, LARGE);
	uint32_t n_edges = bctr_graph_edge_count(graph), n_returns = LARGE,
		 from;
	uint64_t *values = calloc(n_edges + LARGE, sizeof(*values));
	bool *goes_on = calloc(LARGE, sizeof(*goes_on));
	struct bctr_probes *probes;
	uint64_t entries = 1;

	for (uint32_t i = 0; !bctr_graph_edge(graph, i, &from, NULL); i++) {
		n_returns -= !goes_on[from];
		goes_on[from] = true;
	}
	assert_ok(bctr_probes_new(graph, NULL, &probes));
	ck_assert_uint_eq(bctr_probes_count(probes),
			  n_edges + n_returns + 1 - LARGE);
	assert_ok(bctr_probes_derive(probes, values, NULL, NULL, &entries));
	ck_assert_uint_eq(entries, 0);
	bctr_probes_free(probes);
	bctr_graph_free(graph);
	free(goes_on);
	free(values);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, walks_give_the_derived_counts, 0, 3);
	tcase_add_test(tests, estimate_follows_the_loop);
	tcase_add_loop_test(tests, estimate_gets_through_a_chain_of_tests, 0,
			    2);
	tcase_add_test(tests, probes_go_where_they_are_cheapest);
	tcase_add_test(tests, bad_options_are_refused);
	tcase_add_loop_test(tests, large_graph_gets_a_probe_for_each_cycle, 0,
			    N_SHAPES);
}

// SPDX-License-Identifier: MIT
/* Random graphs are walked twice, the second time by the first's profile. */
#include "tests/support/support.h"

#include <stdlib.h>

#define MAX_BLOCKS 14
#define MAX_EDGES (3 * MAX_BLOCKS)
#define N_VERTICES (2 * MAX_BLOCKS + 1)
#define OUTSIDE (N_VERTICES - 1)
#define GRAPHS 300
#define WALKS 20
#define MAX_STEPS 100

struct sample {
	struct bctr_graph *graph;
	uint32_t n_blocks;
	/* By block. A block's first edge leads forward. */
	uint32_t first_edge[MAX_BLOCKS + 1], favourite[MAX_BLOCKS];
	uint32_t to[MAX_EDGES];
};

struct run {
	struct bctr_scope *scope;
	uint64_t blocks[MAX_BLOCKS], edges[MAX_EDGES];
	uint64_t hits;
};

static uint32_t below(uint64_t *random, uint32_t limit)
{
	return (next_random(random) >> 32) * limit >> 32;
}

/* No two edges join the same blocks, as they would share a row. */
static void make_sample(struct sample *sample, uint64_t random)
{
	uint32_t n = 2 + below(&random, MAX_BLOCKS - 1), n_edges = 0;

	sample->n_blocks = n;
	assert_ok(bctr_graph_new(n, &sample->graph));
	for (uint32_t i = 0; i < n; i++) {
		bool returns = i == n - 1 || (i && !below(&random, 8));
		uint32_t targets = 0;

		sample->first_edge[i] = n_edges;
		for (int way = 0; way < 3 && !returns; way++) {
			uint32_t to = way ? below(&random, n) :
					    i + 1 + below(&random, n - i - 1);

			if (targets & 1u << to)
				continue;
			targets |= 1u << to;
			sample->to[n_edges++] = to;
			bctr_graph_add_edge(sample->graph, i, to, 0);
		}
		sample->favourite[i] =
			below(&random, n_edges - sample->first_edge[i]);
	}
	sample->first_edge[n] = n_edges;
}

static void pass(struct run *run, const struct bctr_probes *probes,
		 enum bctr_probe_position position, uint32_t index)
{
	bctr_id id = bctr_probes_id(probes, position, index);

	bctr_add(id, 1);
	run->hits += id != 0;
}

static void walk(const struct sample *sample, const struct bctr_probes *probes,
		 uint64_t *random, struct run *run)
{
	uint32_t block = 0;

	pass(run, probes, BCTR_PROBE_ON_ENTRY, 0);
	for (int step = 0;; step++) {
		uint32_t edge = sample->first_edge[block];
		uint32_t n_ways = sample->first_edge[block + 1] - edge;

		pass(run, probes, BCTR_PROBE_IN_BLOCK, block);
		run->blocks[block]++;
		if (!n_ways)
			break;
		if (step < MAX_STEPS)
			edge += below(random, 4) ? sample->favourite[block] :
						   below(random, n_ways);
		pass(run, probes, BCTR_PROBE_ON_EDGE, edge);
		run->edges[edge]++;
		block = sample->to[edge];
	}
	pass(run, probes, BCTR_PROBE_ON_RETURN, block);
}

/* The same walks each time. Every probe has one price. */
static struct run count_exactly(const struct sample *sample)
{
	double block_costs[MAX_BLOCKS], edge_costs[MAX_EDGES];
	BCTR_SIZED(bctr_probe_options, options, .block_costs = block_costs,
		   .edge_costs = edge_costs, .entry_cost = 1);
	struct run run = { 0 }, derived = { 0 };
	struct bctr_probes *probes;
	uint64_t random = 1, entries;

	assert_ok(bctr_graph_estimate(sample->graph, block_costs, edge_costs));
	assert_ok(bctr_scope_new("jit", "f", NULL, &run.scope));
	assert_ok(bctr_probes_register(run.scope, sample->graph, &options,
				       &probes));
	for (int i = 0; i < WALKS; i++)
		walk(sample, probes, &random, &run);
	assert_ok(bctr_probes_read(probes, derived.blocks, derived.edges,
				   &entries));
	ck_assert_uint_eq(entries, WALKS);
	ck_assert(!memcmp(derived.blocks, run.blocks, sizeof(run.blocks)));
	ck_assert(!memcmp(derived.edges, run.edges, sizeof(run.edges)));
	bctr_probes_free(probes);
	return run;
}

/* All the flow, less that on the heaviest tree, which Prim's method finds. */
static uint64_t fewest_hits(const struct sample *sample, const struct run *run)
{
	uint64_t heaviest[N_VERTICES][N_VERTICES] = { [OUTSIDE][0] = WALKS };
	uint64_t best[N_VERTICES] = { 0 }, sum = WALKS;
	bool is_on_tree[N_VERTICES] = { 0 };

	for (uint32_t i = 0; i < sample->n_blocks; i++) {
		uint32_t edge = sample->first_edge[i];
		size_t head = (size_t)2 * i, end = head + 1;

		sum += heaviest[head][end] = run->blocks[i];
		if (edge == sample->first_edge[i + 1])
			sum += heaviest[end][OUTSIDE] = run->blocks[i];
		for (; edge < sample->first_edge[i + 1]; edge++)
			sum += heaviest[end][(size_t)2 * sample->to[edge]] =
				run->edges[edge];
	}
	for (int round = 0; round < N_VERTICES; round++) {
		int next = -1;

		for (int i = 0; i < N_VERTICES; i++)
			if (!is_on_tree[i] &&
			    (next < 0 || best[i] > best[next]))
				next = i;
		is_on_tree[next] = true;
		sum -= best[next];
		for (int i = 0; i < N_VERTICES; i++) {
			if (heaviest[next][i] > best[i])
				best[i] = heaviest[next][i];
			if (heaviest[i][next] > best[i])
				best[i] = heaviest[i][next];
		}
	}
	return sum;
}

static struct bctr_snapshot *end_run(const struct run *run)
{
	struct bctr_snapshot *weights;

	assert_ok(bctr_weights_take(run->scope, &weights));
	assert_ok(bctr_scope_release(run->scope));
	return weights;
}

START_TEST(own_profile_gives_the_fewest_hits)
{
	int n_improved = 0;

	for (int seed = 0; seed < GRAPHS; seed++) {
		struct bctr_snapshot *weights;
		struct run first, second;
		struct sample sample;

		make_sample(&sample, seed);
		first = count_exactly(&sample);
		weights = end_run(&first);
		ck_assert_int_eq(bctr_graph_weigh(sample.graph, weights, "jit",
						  "f"),
				 BCTR_FIT_WHOLE);
		bctr_snapshot_free(weights);
		second = count_exactly(&sample);
		ck_assert_uint_eq(second.hits, fewest_hits(&sample, &second));
		n_improved += second.hits < first.hits;
		assert_ok(bctr_scope_release(second.scope));
		bctr_graph_free(sample.graph);
	}
	ck_assert_int_gt(n_improved, GRAPHS / 2);
}
END_TEST

/* Its rows, with counts that are 0, tiny, huge, or as they were. */
static struct bctr_snapshot *garble(struct bctr_snapshot *weights,
				    uint64_t random)
{
	const struct bctr_snapshot *scope = bctr_snapshot_scope(weights, 0);
	struct bctr_snapshot *garbled, *share;
	const struct bctr_counter *row;

	assert_ok(bctr_snapshot_new(bctr_snapshot_get_info(weights), &garbled));
	assert_ok(bctr_snapshot_add_scope(
		garbled, bctr_snapshot_get_scope_info(scope), &share));
	for (size_t i = 0; (row = bctr_snapshot_counter(scope, i)); i++) {
		const uint64_t totals[] = { 0, 1, UINT64_MAX, row->total };
		struct bctr_counter copy = *row;

		copy.total = totals[below(&random, ARRAY_SIZE(totals))];
		assert_ok(bctr_snapshot_add_counter(share, &copy));
	}
	bctr_snapshot_free(weights);
	return garbled;
}

/* That of another graph, and then a garbled one of its own. */
START_TEST(wrong_profile_leaves_counts_exact)
{
	int n_partial = 0;

	for (int seed = 0; seed < GRAPHS; seed++) {
		struct sample sample, other;
		struct bctr_snapshot *weights;
		struct run run;
		int fit;

		make_sample(&sample, seed);
		make_sample(&other, _i ? seed : seed + GRAPHS);
		run = count_exactly(&other);
		weights = _i ? garble(end_run(&run), seed) : end_run(&run);
		fit = bctr_graph_weigh(sample.graph, weights, NULL, NULL);
		ck_assert_int_ge(fit, BCTR_FIT_NONE);
		n_partial += fit == BCTR_FIT_PART;
		assert_ok(bctr_scope_release(count_exactly(&sample).scope));
		bctr_snapshot_free(weights);
		bctr_graph_free(sample.graph);
		bctr_graph_free(other.graph);
	}
	ck_assert_int_gt(n_partial, GRAPHS / 4);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, own_profile_gives_the_fewest_hits);
	tcase_add_loop_test(tests, wrong_profile_leaves_counts_exact, 0, 2);
}

// SPDX-License-Identifier: MIT
/* Frequencies from probabilities, where the answer is known without LLVM. */
#include "tests/flow/shapes.h"
#include "tests/support/support.h"

#include <errno.h>
#include <stdlib.h>

#define CALLS UINT64_C(1000000)
#define LARGE 200000

struct weighted_edge {
	uint32_t from, to;
	bctr_prob weight;
};

static bctr_freq found[LARGE + 1];

/* Returns the number of side entries. */
static int propagate(uint32_t n_blocks, const struct weighted_edge *edges,
		     size_t n_edges, bctr_freq calls)
{
	bctr_prob weights[256];
	struct bctr_graph *graph;
	int result;

	assert_ok(bctr_graph_new(n_blocks, &graph));
	for (size_t i = 0; i < n_edges; i++) {
		ck_assert_int_eq(bctr_graph_add_edge(graph, edges[i].from,
						     edges[i].to, 0),
				 i);
		weights[i] = edges[i].weight;
	}
	result = bctr_graph_frequencies(graph, weights, calls, found);
	ck_assert_int_ge(result, 0);
	bctr_graph_free(graph);
	return result;
}

/* The arguments after `side_entries` are each block's runs in 100 calls. */
#define assert_expects(edges, side_entries, ...)                     \
	do {                                                         \
		const bctr_freq runs_[] = { __VA_ARGS__ };           \
		ck_assert_int_eq(propagate(ARRAY_SIZE(runs_), edges, \
					   ARRAY_SIZE(edges), 100),  \
				 side_entries);                      \
		for (size_t i_ = 0; i_ < ARRAY_SIZE(runs_); i_++)    \
			ck_assert_uint_eq(found[i_], runs_[i_]);     \
	} while (0)

START_TEST(branches_and_loops)
{
	const struct weighted_edge diamond[] = {
		{ 0, 1, 3 }, { 0, 2, 1 }, { 1, 3, 7 }, { 2, 3, 0 }, { 4, 3, 1 }
	};
	const struct weighted_edge entry_loops[] = { { 0, 0, 9 }, { 0, 1, 1 } };
	const struct weighted_edge never[] = { { 0, 1, 0 }, { 0, 2, 1 } };

	assert_expects(diamond, 0, 100, 75, 25, 100, 0);
	assert_expects(entry_loops, 0, 1000, 100);
	assert_expects(never, 0, 100, 0, 100);
}
END_TEST

START_TEST(endless_loops)
{
	const struct weighted_edge exit_never_taken[] = { { 0, 0, 1 },
							  { 0, 1, 0 } };
	/* A third of the outer loop's trips get stuck, and a third return. */
	const struct weighted_edge trap[] = {
		{ 0, 0, 1 }, { 0, 1, 1 }, { 0, 2, 1 }, { 1, 1, 1 }
	};
	const struct weighted_edge trap_inside[] = {
		{ 0, 0, 1 }, { 0, 1, 1 }, { 0, 2, 1 }, { 1, 1, 1 }, { 1, 0, 0 }
	};

	assert_expects(exit_never_taken, 0, 409600, 0);
	assert_expects(trap, 0, 150, 204800, 50);
	assert_expects(trap_inside, 0, 150, 204800, 50);
}
END_TEST

START_TEST(a_side_entry_goes_to_the_header)
{
	const struct weighted_edge edges[] = {
		{ 0, 1, 1 }, { 0, 2, 1 }, { 1, 2, 1 }, { 2, 1, 9 }, { 2, 3, 1 }
	};

	assert_expects(edges, 1, 100, 1000, 1000, 100);
}
END_TEST

/* One minus the chance of going round again is 0 here, in a double. */
START_TEST(a_rare_exit_loses_no_precision)
{
	const bctr_prob often = (1u << 30) - 1;
	const struct weighted_edge edges[] = {
		{ 0, 0, often }, { 0, 1, 1 }, { 1, 0, often }, { 1, 2, 1 }
	};

	propagate(3, edges, ARRAY_SIZE(edges), 1);
	ck_assert_double_eq_tol((double)found[0] / 0x1p60, 1, 1e-12);
	ck_assert_uint_eq(found[1], 1u << 30);
	ck_assert_uint_eq(found[2], 1);
}
END_TEST

/* Whatever the shape, each call ends in one block that has no successor. */
START_TEST(random_graphs_keep_their_flow)
{
	unsigned int n_irreducible = 0;
	uint64_t seed = 6;

	for (int trial = 0; trial < 300; trial++) {
		uint32_t n = 3 + next_random(&seed) % 40, n_edges = 0;
		struct weighted_edge edges[128];
		double inflow[64] = { CALLS * CALLS }, weights[64] = { 0 };
		bool irreducible;

		for (uint32_t from = 0; from < n - 2; from++) {
			for (uint32_t i = next_random(&seed) % 2; i < 2; i++) {
				uint32_t to = i ? from + 1 :
						  next_random(&seed) % n;

				edges[n_edges] = (struct weighted_edge){
					from, to, 1 + next_random(&seed) % 9
				};
				weights[from] += edges[n_edges++].weight;
			}
		}
		irreducible = propagate(n, edges, n_edges, CALLS * CALLS);
		n_irreducible += irreducible;
		ck_assert_double_eq_tol((double)(found[n - 1] + found[n - 2]),
					CALLS * CALLS, 2);
		for (struct weighted_edge *e = edges; e < edges + n_edges; e++)
			inflow[e->to] += (double)found[e->from] * e->weight /
					 weights[e->from];
		for (uint32_t block = 0; !irreducible && block < n; block++)
			ck_assert_double_eq_tol(inflow[block], found[block],
						4 + inflow[block] * 1e-12);
	}
	ck_assert(n_irreducible > 50 && n_irreducible < 250);
}
END_TEST

START_TEST(large_graphs)
{
	struct bctr_graph *graph = build_shape(_i, LARGE);
	int last = bctr_graph_add_block(graph), side_entries;

	bctr_graph_add_edge(graph, LARGE - 1, last, 0);
	side_entries = bctr_graph_frequencies(graph, NULL, CALLS, found);
	ck_assert_int_eq(side_entries > 0,
			 _i == IRREDUCIBLE_NEST || _i == LADDER);
	ck_assert_uint_eq(found[last], CALLS);
	if (_i == NEST) {
		ck_assert_uint_eq(found[0], 2 * CALLS);
		ck_assert_uint_eq(found[9], 1024 * CALLS);
		ck_assert_uint_eq(found[LARGE / 2], BCTR_FREQ_MAX);
	}
	bctr_graph_free(graph);
}
END_TEST

START_TEST(bad_arguments)
{
	struct bctr_graph *graph = build_shape(RING, 4);

	assert_fails(bctr_graph_frequencies(NULL, NULL, 1, found), EINVAL,
		     "the graph");
	assert_fails(bctr_graph_frequencies(graph, NULL, 1, NULL), EINVAL,
		     "frequencies");
	bctr_graph_free(graph);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, branches_and_loops);
	tcase_add_test(tests, endless_loops);
	tcase_add_test(tests, a_side_entry_goes_to_the_header);
	tcase_add_test(tests, a_rare_exit_loses_no_precision);
	tcase_add_test(tests, random_graphs_keep_their_flow);
	tcase_add_loop_test(tests, large_graphs, 0, N_SHAPES);
	tcase_add_test(tests, bad_arguments);
}

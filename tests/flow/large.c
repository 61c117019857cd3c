// SPDX-License-Identifier: MIT
/* Graphs so deep that recursion or a quadratic step would never finish. */
#include "tests/flow/naive.h"
#include "tests/flow/shapes.h"

#include <errno.h>

#define N 1000000

static uint32_t by_block[N + 1];

START_TEST(a_million_blocks)
{
	struct bctr_graph *graph = build_shape(_i, N);
	uint32_t n_loops = count_retreating(_i, N);
	struct bctr_placement *placement =
		must_place(graph, BCTR_STRATEGY_UNCOVERED, 0);
	struct bctr_loops *loops;

	ck_assert_uint_eq(bctr_placement_poll_count(placement), n_loops);
	bctr_placement_free(placement);
	bctr_placement_free(must_place(graph, BCTR_STRATEGY_PATH, 0));

	assert_ok(bctr_loops_find(graph, &loops));
	ck_assert_ptr_null(bctr_loops_get(loops, n_loops));
	ck_assert_uint_eq(bctr_loops_get(loops, n_loops - 1)->depth,
			  _i == SMALL_LOOPS ? 1 : n_loops);
	bctr_loops_free(loops);
	bctr_graph_free(graph);
}
END_TEST

START_TEST(a_cycle_of_a_million_blocks)
{
	struct bctr_graph *graph = build_shape(RING, N);

	assert_fails(bctr_graph_verify_polls(graph, NULL, by_block), ELOOP,
		     "1000000 blocks never polls: 0 -> 1 -> 2");
	assert_contains(bctr_last_error(), " -> ... -> 0");
	ck_assert(by_block[N - 1] == N - 1 && by_block[N] == NONE);
	assert_ok(bctr_graph_dominators(graph, by_block));
	ck_assert_uint_eq(by_block[N - 1], N - 2);
	assert_ok(bctr_graph_base_loads(graph, by_block));
	ck_assert_uint_eq(by_block[N - 1], BCTR_FLOW_PROLOGUE);
	ck_assert_int_eq(bctr_graph_components(graph, by_block), 1);
	bctr_graph_free(graph);
}
END_TEST

/*
 * `path` polls the innermost loop on its way in, and the sweep on its way back.
 */
START_TEST(path_skips_loops_deeper_than_64)
{
	uint32_t depth = 64 + 2 * _i, from, to;
	struct bctr_graph *graph = build_shape(NEST, 2 * depth);
	struct bctr_placement *placement =
		must_place(graph, BCTR_STRATEGY_PATH, 0);

	for (uint32_t e = 0; !bctr_graph_edge(graph, e, &from, &to); e++) {
		bool polled = bctr_placement_poll_of_edge(placement, e) != NONE;

		if (depth == 64)
			ck_assert_int_eq(polled, from == 63);
		else if (from < to)
			ck_assert_int_eq(polled, from == 63);
		else
			ck_assert_int_eq(polled, to >= 64);
	}
	bctr_placement_free(placement);
	bctr_graph_free(graph);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_million_blocks, 0, N_SHAPES);
	tcase_add_test(tests, a_cycle_of_a_million_blocks);
	tcase_add_loop_test(tests, path_skips_loops_deeper_than_64, 0, 2);
}

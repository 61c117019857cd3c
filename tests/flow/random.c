// SPDX-License-Identifier: MIT
/* Every analysis against its definition, on seeded random graphs. */
#include "tests/flow/naive.h"

#include <errno.h>

#define N_SEEDS 4000

static uint64_t seed;

/* Check records each assertion that passes, which is too slow here. */
#define expect(condition)                                                   \
	do {                                                                \
		if (!(condition))                                           \
			ck_abort_msg("seed %d: %s", (int)seed, #condition); \
	} while (0)

static void check_strategies(const struct small *small,
			     const struct bctr_graph *graph)
{
	for (int strategy = 0; bctr_strategy_name(strategy); strategy++) {
		set polled = library_polls(small, strategy);

		expect(polled == naive_polls(small, strategy));
		expect(strategy == BCTR_STRATEGY_NONE ||
		       !naive_has_cycle(small, polled));
	}
}

static void check_verdict(const struct small *small,
			  const struct bctr_graph *graph, set polls)
{
	set allowed = naive_reachable(small) & ~small->covered;
	uint32_t cycle[MAX_BLOCKS + 1];
	uint8_t polled[MAX_EDGES];
	bool bad = naive_has_cycle(small, polls);

	for (uint32_t e = 0; e < MAX_EDGES; e++)
		polled[e] = HAS(polls, e);
	expect(bctr_graph_verify_polls(graph, polled, cycle) ==
	       (bad ? -ELOOP : 0));
	expect(bad == (cycle[0] != NONE));
	for (uint32_t i = 0; cycle[i] != NONE; i++) {
		uint32_t next = cycle[i + 1] == NONE ? cycle[0] : cycle[i + 1];

		expect(!polled[cycle[i]] && HAS(allowed, small->to[cycle[i]]));
		expect(small->to[cycle[i]] == small->from[next]);
	}
}

/* A placement less one poll is the closest call that there is. */
static void check_verifier(const struct small *small,
			   const struct bctr_graph *graph)
{
	set enough = naive_polls(small, BCTR_STRATEGY_PATH);
	uint64_t state = ~seed;

	check_verdict(small, graph, 0);
	check_verdict(small, graph, next_random(&state));
	for (uint32_t e = 0; e < small->n_edges; e++) {
		if (HAS(enough, e))
			check_verdict(small, graph, enough & ~ONLY(e));
	}
}

static bool is_on_cycle(const struct small *small, uint32_t block)
{
	return HAS(naive_reach(small, block, EVERYTHING, EVERYTHING), block);
}

static void check_dominators(const struct small *small,
			     const struct bctr_graph *graph)
{
	uint32_t idom[MAX_BLOCKS], load_in[MAX_BLOCKS];
	set reachable = naive_reachable(small);

	assert_ok(bctr_graph_dominators(graph, idom));
	assert_ok(bctr_graph_base_loads(graph, load_in));
	for (uint32_t b = 0; b < small->n_blocks; b++) {
		uint32_t load = BCTR_FLOW_PROLOGUE;
		set chain = 0;

		if (!HAS(reachable, b)) {
			expect(idom[b] == NONE && load_in[b] == NONE);
			continue;
		}
		for (uint32_t a = b; a != NONE; a = idom[a]) {
			chain |= ONLY(a);
			if (load == BCTR_FLOW_PROLOGUE &&
			    !is_on_cycle(small, a))
				load = a;
		}
		for (uint32_t a = 0; a < small->n_blocks; a++)
			expect(HAS(chain, a) == naive_dominates(small, a, b));
		expect(load_in[b] == load);
	}
}

static set component_of(const struct small *small, uint32_t block, set blocks)
{
	set ahead = naive_reach(small, block, blocks, EVERYTHING), members = 0;

	for (uint32_t b = 0; b < small->n_blocks; b++) {
		if (HAS(ahead, b) &&
		    HAS(naive_reach(small, b, blocks, EVERYTHING), block))
			members |= ONLY(b);
	}
	return members;
}

static void check_components(const struct small *small,
			     const struct bctr_graph *graph)
{
	uint32_t component[MAX_BLOCKS];
	uint8_t recursive[MAX_BLOCKS];
	int count = bctr_graph_components(graph, component);
	int n_recursive = bctr_graph_find_recursive(graph, recursive);
	set numbers = 0;

	for (uint32_t a = 0; a < small->n_blocks; a++) {
		set members = component_of(small, a, EVERYTHING) | ONLY(a);

		for (uint32_t b = 0; b < small->n_blocks; b++)
			expect(HAS(members, b) ==
			       (component[a] == component[b]));
		expect(recursive[a] == is_on_cycle(small, a));
		n_recursive -= recursive[a];
		numbers |= ONLY(component[a]);
	}
	expect(n_recursive == 0 && numbers == ONLY(count) - 1);
	for (uint32_t e = 0; e < small->n_edges; e++)
		expect(component[small->to[e]] <= component[small->from[e]]);
}

static unsigned int n_irreducible;

/*
 * Checks the loops just inside `parent`, whose blocks but for its header are
 * these.
 */
static void check_loops_in(const struct small *small,
			   const struct bctr_loops *loops, uint32_t parent,
			   uint32_t depth, set blocks)
{
	set reachable = naive_reachable(small), rest = blocks;
	const struct bctr_loop *loop;

	for (uint32_t i = 0; (loop = bctr_loops_get(loops, i)); i++) {
		set body = component_of(small, loop->header, rest);
		set inside = body & ~ONLY(loop->header);
		bool side_entry = false;

		if (loop->parent != parent)
			continue;
		for (uint32_t e = 0; e < small->n_edges; e++)
			side_entry |= HAS(reachable & ~body, small->from[e]) &&
				      HAS(inside, small->to[e]);
		n_irreducible += side_entry;
		expect(loop->flags == (side_entry ? BCTR_LOOP_IRREDUCIBLE : 0));
		expect(loop->n_blocks == (uint32_t)__builtin_popcountll(body));
		expect(loop->depth == depth && (parent == NONE || parent < i));
		expect(bctr_loops_of_block(loops, loop->header) == i);
		check_loops_in(small, loops, i, depth + 1, inside);
		rest &= ~body;
	}
	for (uint32_t b = 0; b < small->n_blocks; b++) {
		expect(!HAS(rest, b) ||
		       bctr_loops_of_block(loops, b) == parent);
		expect(!HAS(naive_reach(small, b, rest, EVERYTHING), b));
	}
}

static void check_loops(const struct small *small,
			const struct bctr_graph *graph)
{
	struct bctr_loops *loops;

	assert_ok(bctr_loops_find(graph, &loops));
	check_loops_in(small, loops, NONE, 1, naive_reachable(small));
	bctr_loops_free(loops);
	/* Or the graphs are too tame to show much. */
	expect(seed < N_SEEDS - 1 || n_irreducible > N_SEEDS / 10);
}

static void (*const checks[])(const struct small *,
			      const struct bctr_graph *) = {
	check_strategies, check_verifier, check_dominators,
	check_components, check_loops,
};

START_TEST(agrees_with_the_definition)
{
	for (seed = 0; seed < N_SEEDS; seed++) {
		struct small small = random_small(seed);
		struct bctr_graph *graph = build_small(&small);

		checks[_i](&small, graph);
		bctr_graph_free(graph);
	}
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, agrees_with_the_definition, 0,
			    ARRAY_SIZE(checks));
}

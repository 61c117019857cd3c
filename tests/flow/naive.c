// SPDX-License-Identifier: MIT
#include "tests/flow/naive.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))

/* Odd seeds keep to a spine with short jumps, so that loops nest. */
struct small random_small(uint64_t seed)
{
	bool spine = seed & 1;
	uint32_t n = 1 + next_random(&seed) % MAX_BLOCKS;
	uint32_t covered_in_8 = next_random(&seed) % 4;
	struct small small = { .n_blocks = n };

	small.n_edges = n - 1 + next_random(&seed) % (n + 4);
	for (uint32_t e = 0; e < small.n_edges; e++) {
		uint32_t from = next_random(&seed) % n;
		uint32_t to = next_random(&seed) % n;

		if (spine && e + 1 < n) {
			from = e;
			to = e + 1;
		} else if (spine && to > from) {
			to = MIN(to, from + 2);
		}
		small.from[e] = from;
		small.to[e] = to;
		small.exceptions |= (set)(next_random(&seed) % 6 == 0) << e;
	}
	for (uint32_t b = 0; b < n; b++)
		small.covered |= (set)(next_random(&seed) % 8 < covered_in_8)
				 << b;
	return small;
}

struct bctr_graph *build_small(const struct small *small)
{
	struct bctr_graph *graph;
	int err = bctr_graph_new(small->n_blocks, &graph);

	for (uint32_t e = 0; err >= 0 && e < small->n_edges; e++)
		err = bctr_graph_add_edge(
			graph, small->from[e], small->to[e],
			HAS(small->exceptions, e) ? BCTR_EDGE_EXCEPTION : 0);
	for (uint32_t b = 0; err >= 0 && b < small->n_blocks; b++) {
		if (HAS(small->covered, b))
			err = bctr_graph_set_covered(graph, b);
	}
	ck_assert_int_ge(err, 0);
	return graph;
}

struct bctr_placement *must_place(const struct bctr_graph *graph,
				  enum bctr_strategy strategy, uint32_t flags)
{
	struct bctr_placement_options options = { sizeof(options), strategy,
						  flags };
	struct bctr_placement *placement;

	assert_ok(bctr_placement_new(graph, &options, &placement));
	return placement;
}

set library_polls(const struct small *small, enum bctr_strategy strategy)
{
	struct bctr_graph *graph = build_small(small);
	struct bctr_placement *placement = must_place(graph, strategy, 0);
	set polled = 0;

	bctr_graph_free(graph);
	for (uint32_t e = 0; e < small->n_edges; e++)
		polled |=
			(set)(bctr_placement_poll_of_edge(placement, e) != NONE)
			<< e;
	bctr_placement_free(placement);
	return polled;
}

set naive_reach(const struct small *small, uint32_t start, set blocks,
		set edges)
{
	set reached = 0, before;

	do {
		before = reached;
		for (uint32_t e = 0; e < small->n_edges; e++) {
			if (HAS(edges, e) &&
			    HAS((reached | ONLY(start)) & blocks,
				small->from[e]))
				reached |= ONLY(small->to[e]) & blocks;
		}
	} while (reached != before);
	return reached;
}

set naive_reachable(const struct small *small)
{
	return ONLY(0) | naive_reach(small, 0, EVERYTHING, EVERYTHING);
}

bool naive_dominates(const struct small *small, uint32_t a, uint32_t b)
{
	return a == b ||
	       !HAS(ONLY(0) | naive_reach(small, 0, ~ONLY(a), EVERYTHING), b);
}

bool naive_has_cycle(const struct small *small, set polled)
{
	set blocks = naive_reachable(small) & ~small->covered;

	for (uint32_t b = 0; b < small->n_blocks; b++) {
		if (HAS(naive_reach(small, b, blocks, ~polled), b))
			return true;
	}
	return false;
}

static set find_retreating(const struct small *small, uint32_t block, set stack,
			   set *seen)
{
	set found = 0;

	stack |= ONLY(block);
	*seen |= ONLY(block);
	for (uint32_t e = 0; e < small->n_edges; e++) {
		if (small->from[e] != block)
			continue;
		if (HAS(stack, small->to[e]))
			found |= ONLY(e);
		else if (!HAS(*seen, small->to[e]))
			found |= find_retreating(small, small->to[e], stack,
						 seen);
	}
	return found;
}

struct paths {
	const struct small *small;
	set retreating, polled;
	/* Of the natural loops, by header. */
	set body[MAX_BLOCKS], latches[MAX_BLOCKS];
};

static void find_natural_loop(struct paths *paths, uint32_t header)
{
	const struct small *small = paths->small;
	set reachable = naive_reachable(small),
	    *latches = &paths->latches[header];

	for (uint32_t e = 0; e < small->n_edges; e++) {
		if (small->to[e] == header && HAS(reachable, small->from[e]) &&
		    naive_dominates(small, header, small->from[e]))
			*latches |= ONLY(small->from[e]);
	}
	if (*latches)
		paths->body[header] = *latches | ONLY(header);
	for (uint32_t b = 0; *latches && b < small->n_blocks; b++) {
		if (naive_reach(small, b, reachable & ~ONLY(header),
				EVERYTHING) &
		    *latches)
			paths->body[header] |= ONLY(b);
	}
}

/* Tries every route. */
static bool is_hopeful(const struct paths *paths, uint32_t header,
		       uint32_t block, bool met)
{
	const struct small *small = paths->small;

	met |= HAS(small->covered, block);
	if (met && HAS(paths->latches[header], block))
		return true;
	for (uint32_t e = 0; e < small->n_edges; e++) {
		if (small->from[e] == block && !HAS(paths->retreating, e) &&
		    HAS(paths->body[header], small->to[e]) &&
		    is_hopeful(paths, header, small->to[e],
			       met || HAS(paths->polled, e)))
			return true;
	}
	return false;
}

static bool in_inner_loop(const struct paths *paths, uint32_t header, set ends)
{
	for (uint32_t b = 0; b < paths->small->n_blocks; b++) {
		if (b != header && HAS(paths->body[header], b) &&
		    (paths->body[b] & ends) == ends)
			return true;
	}
	return false;
}

static set walk(const struct paths *paths, uint32_t header, uint32_t block,
		set *seen)
{
	const struct small *small = paths->small;
	set polls = 0;

	*seen |= ONLY(block);
	for (uint32_t e = 0; e < small->n_edges; e++) {
		uint32_t to = small->to[e];

		if (small->from[e] != block || HAS(paths->polled, e) ||
		    !HAS(paths->body[header] & ~small->covered, to))
			continue;
		if (to == header ||
		    (!is_hopeful(paths, header, to, false) &&
		     !in_inner_loop(paths, header, ONLY(block) | ONLY(to))))
			polls |= ONLY(e);
		else if (!HAS(*seen, to))
			polls |= walk(paths, header, to, seen);
	}
	return polls;
}

/* An inner loop is smaller than the one round it. */
static set poll_paths(const struct small *small, set retreating)
{
	struct paths paths = { .small = small, .retreating = retreating };

	for (uint32_t b = 0; b < small->n_blocks; b++)
		find_natural_loop(&paths, b);
	for (int size = 1; size <= MAX_BLOCKS; size++) {
		for (uint32_t b = 0; b < small->n_blocks; b++) {
			set seen = 0;

			if (__builtin_popcountll(paths.body[b]) == size &&
			    !HAS(small->covered, b))
				paths.polled |= walk(&paths, b, b, &seen);
		}
	}
	return paths.polled;
}

set naive_polls(const struct small *small, enum bctr_strategy strategy)
{
	set seen = 0, retreating = find_retreating(small, 0, 0, &seen);
	set early = strategy == BCTR_STRATEGY_PATH ?
			    poll_paths(small, retreating) :
			    0;
	set polled = early;

	for (uint32_t e = 0; e < small->n_edges; e++) {
		uint32_t from = small->from[e], to = small->to[e];

		if (!HAS(retreating, e) || HAS(small->covered, from))
			continue;
		if (strategy == BCTR_STRATEGY_BACK_EDGE ||
		    HAS(naive_reach(small, to, ~small->covered, ~early), from))
			polled |= ONLY(e);
	}
	return strategy == BCTR_STRATEGY_NONE ? 0 : polled;
}

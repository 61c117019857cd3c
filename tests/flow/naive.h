/* SPDX-License-Identifier: MIT */
/* Small graphs, and the slow answers that the definitions give for them. */
#ifndef TESTS_FLOW_NAIVE_H
#define TESTS_FLOW_NAIVE_H

#include "tests/support/support.h"

#define NONE BCTR_FLOW_NONE
#define MAX_BLOCKS 24
#define MAX_EDGES 64

/* A set of blocks or of edges. */
typedef uint64_t set;

#define ONLY(n) ((set)1 << (n))
#define EVERYTHING (~(set)0)
#define HAS(members, n) ((members) >> (n)&1)

struct small {
	uint32_t n_blocks, n_edges;
	uint32_t from[MAX_EDGES], to[MAX_EDGES];
	set covered, exceptions;
};

struct small random_small(uint64_t seed);
struct bctr_graph *build_small(const struct small *small);
struct bctr_placement *must_place(const struct bctr_graph *graph,
				  enum bctr_strategy strategy, uint32_t flags);
set library_polls(const struct small *small, enum bctr_strategy strategy);

/* Where one step or more leads from `start`, by these blocks and edges. */
set naive_reach(const struct small *small, uint32_t start, set blocks,
		set edges);
set naive_reachable(const struct small *small);
bool naive_dominates(const struct small *small, uint32_t a, uint32_t b);
bool naive_has_cycle(const struct small *small, set polled);
set naive_polls(const struct small *small, enum bctr_strategy strategy);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Control flow graphs, and where in them to poll. Any code generator can use
 * this: it knows no instructions, and nothing of the rest of the library.
 *
 * Blocks and edges are numbered from 0 in the order that they are added, and
 * block 0 is the entry. Calls that take a const graph may run on many threads
 * at once. Their results are copies, which outlive the graph.
 */
#ifndef BENCHCTR_FLOW_H
#define BENCHCTR_FLOW_H

#include <benchctr/common.h>
#ifndef BCTR_NO_LIBC_
#include <stdio.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* No block, loop or poll. */
#define BCTR_FLOW_NONE 0xffffffffu
/* In place of a block: the code that runs once, before block 0. */
#define BCTR_FLOW_PROLOGUE 0xfffffffeu

/* Graphs */

struct bctr_graph;

/* The graph starts with `n_blocks` blocks, at least one, and no edges. */
BCTR_API int bctr_graph_new(uint32_t n_blocks, struct bctr_graph **graph);
BCTR_API void bctr_graph_free(struct bctr_graph *graph);

/* Returns the block's number. */
BCTR_API int bctr_graph_add_block(struct bctr_graph *graph);

/* It leads to a handler, and cannot be split to hold a poll. */
#define BCTR_EDGE_EXCEPTION 0x1u

/*
 * Returns the edge's number. A block's successors are searched in the order of
 * their edges. Two edges may join the same blocks.
 */
BCTR_API int bctr_graph_add_edge(struct bctr_graph *graph, uint32_t from,
				 uint32_t to, uint32_t flags);

/* The block holds a call that is a safepoint, and every pass makes the call. */
BCTR_API int bctr_graph_set_covered(struct bctr_graph *graph, uint32_t block);

/*
 * Where an exception in the block goes, or BCTR_FLOW_NONE. It adds no edge, and
 * only decides which edges share a poll. Unless set, it is the target of the
 * block's first exception edge.
 */
BCTR_API int bctr_graph_set_handler(struct bctr_graph *graph, uint32_t block,
				    uint32_t handler);

/*
 * How a profile shows the block. Blocks with the same label are copies of one,
 * as in an unrolled loop, and share a row. With no label it is "#" and its
 * number, and with no file it is in its scope's. Both are any bytes.
 */
BCTR_API int bctr_graph_describe(struct bctr_graph *graph, uint32_t block,
				 const char *label, const char *file,
				 uint32_t line);

BCTR_API uint32_t bctr_graph_block_count(const struct bctr_graph *graph);
BCTR_API uint32_t bctr_graph_edge_count(const struct bctr_graph *graph);

/* The ends of an edge. Either pointer may be NULL. */
BCTR_API int bctr_graph_edge(const struct bctr_graph *graph, uint32_t edge,
			     uint32_t *from, uint32_t *to);

/* Analyses. Each array has one element per block. */

/* Immediate dominators: BCTR_FLOW_NONE for the entry and unreachable blocks. */
BCTR_API int bctr_graph_dominators(const struct bctr_graph *graph,
				   uint32_t *idom);

/*
 * Numbers the strongly connected components, so that no edge leads to a higher
 * number, and returns how many there are. Unreachable blocks take part.
 */
BCTR_API int bctr_graph_components(const struct bctr_graph *graph,
				   uint32_t *component);

/*
 * For a call graph, with a block per function and an edge per call: 1 for each
 * function that can call itself, directly or not, and else 0. Returns how many
 * can. Unreachable blocks take part, so it matters not which is block 0.
 */
BCTR_API int bctr_graph_find_recursive(const struct bctr_graph *graph,
				       uint8_t *can_recurse);

/*
 * For a generator that has no register to spare for the base: the block at
 * whose head to load it, or the poll word's address, for use in each block.
 * That is the block's nearest dominator in no loop, which may be itself, and
 * BCTR_FLOW_PROLOGUE if it has none. BCTR_FLOW_NONE if it is unreachable.
 */
BCTR_API int bctr_graph_base_loads(const struct bctr_graph *graph,
				   uint32_t *load_in);

/* Loops */

/* It can be entered elsewhere than at its header. */
#define BCTR_LOOP_IRREDUCIBLE 0x1u

/* The library owns this, and may add fields at its end. */
struct bctr_loop {
	uint32_t header; /* its first block in depth-first order */
	uint32_t parent; /* the loop round it, or BCTR_FLOW_NONE */
	uint32_t depth; /* 1 if it has no parent */
	uint32_t n_blocks; /* with those of its inner loops */
	uint32_t flags; /* BCTR_LOOP_* */
};

struct bctr_loops;

/*
 * A loop is a strongly connected set of reachable blocks, and its inner loops
 * are those that remain without its header. Parents have the lower numbers.
 */
BCTR_API int bctr_loops_find(const struct bctr_graph *graph,
			     struct bctr_loops **loops);
BCTR_API void bctr_loops_free(struct bctr_loops *loops);

/* NULL past the last. */
BCTR_API const struct bctr_loop *bctr_loops_get(const struct bctr_loops *loops,
						uint32_t loop);

/* The innermost loop that holds the block, or BCTR_FLOW_NONE. */
BCTR_API uint32_t bctr_loops_of_block(const struct bctr_loops *loops,
				      uint32_t block);

/* Placing polls */

enum bctr_strategy {
	BCTR_STRATEGY_UNCOVERED, /* back edges of loops that can avoid a call */
	BCTR_STRATEGY_NONE, /* no poll at all: such code may never stop */
	BCTR_STRATEGY_BACK_EDGE, /* back edges from blocks that are not covered
				  */
	BCTR_STRATEGY_PATH /* where the last chance of a call is given up */
};

/* "uncovered", "none", "back-edge" or "path", and NULL past the last. */
BCTR_API const char *bctr_strategy_name(enum bctr_strategy strategy);
BCTR_API int bctr_strategy_parse(const char *name,
				 enum bctr_strategy *strategy);

/* The function can recurse, so it polls on entry. */
#define BCTR_PLACE_RECURSIVE 0x1u

struct bctr_placement_options {
	size_t size;
	enum bctr_strategy strategy;
	uint32_t flags; /* BCTR_PLACE_* */
};

enum bctr_poll_position {
	/* A new block, which its edges go to, and which goes on to `target`. */
	BCTR_POLL_ON_EDGES,
	/* At the head of `target`, a handler: all that enters it polls. */
	BCTR_POLL_AT_HEAD,
	/* In the prologue: edges to block 0 do not pass it. */
	BCTR_POLL_ON_ENTRY
};

/* The library owns this, and may add fields at its end. */
struct bctr_placed_poll {
	enum bctr_poll_position position;
	uint32_t target; /* the block that runs after it */
	uint32_t handler; /* of the code round it, or BCTR_FLOW_NONE */
	uint32_t n_edges; /* the polled edges that share it */
};

struct bctr_placement;

/* Chooses the polls and, unless the strategy is `none`, verifies them. */
BCTR_API int bctr_placement_new(const struct bctr_graph *graph,
				const struct bctr_placement_options *options,
				struct bctr_placement **placement);
BCTR_API void bctr_placement_free(struct bctr_placement *placement);

BCTR_API uint32_t
bctr_placement_poll_count(const struct bctr_placement *placement);

/* NULL past the last. They go by target, after any poll on entry. */
BCTR_API const struct bctr_placed_poll *
bctr_placement_poll(const struct bctr_placement *placement, uint32_t poll);

/* The number of the edge's poll, or BCTR_FLOW_NONE if it is not polled. */
BCTR_API uint32_t bctr_placement_poll_of_edge(
	const struct bctr_placement *placement, uint32_t edge);

/*
 * The one rule: without polled edges and covered blocks, the reachable graph
 * has no cycle. `polled` has a byte per edge, or is NULL for no polls. A breach
 * gives -ELOOP, and the error lists the cycle. Unless it is NULL, `cycle` has
 * room for one more than the block count, and gets the cycle's edges in order,
 * then BCTR_FLOW_NONE.
 */
BCTR_API int bctr_graph_verify_polls(const struct bctr_graph *graph,
				     const uint8_t *polled, uint32_t *cycle);

/* Graphviz */

struct bctr_dot_options {
	size_t size;
	const char *title;
	/* Its polled edges are marked. It must be of this graph. */
	const struct bctr_placement *placement;
	/*
	 * Plain UTF-8 text to show under a block's number, or NULL. It need
	 * last only until the next call.
	 */
	const char *(*label)(uint32_t block, void *arg);
	void *arg;
};

#ifndef BCTR_NO_LIBC_
/* Writes one digraph, and flushes. */
BCTR_API int bctr_graph_write_dot(const struct bctr_graph *graph, FILE *stream,
				  const struct bctr_dot_options *options);
#endif

#ifdef BCTR_DISABLE
#include <benchctr/disabled/flow.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

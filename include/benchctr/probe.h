/* SPDX-License-Identifier: MIT */
/*
 * Where in a graph to count. As much flows out of a block as flows in, so the
 * counts on a spanning tree follow from those off it. With the hot edges on the
 * tree, a few cold counters, the *probes*, give the count of every block and
 * edge. Like <benchctr/flow.h>, this knows nothing of instructions.
 *
 * A block returns if it has no edges, or none but exception edges.
 */
#ifndef BENCHCTR_PROBE_H
#define BENCHCTR_PROBE_H

#include <benchctr/flow.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Guesses from the graph's loops how often each block and edge runs in one
 * call, and fills an array for each. What is unreachable gets 0. After
 * bctr_graph_weigh() it goes by the earlier profile.
 */
BCTR_API int bctr_graph_estimate(const struct bctr_graph *graph,
				 double *block_weights, double *edge_weights);

/*
 * Where a frame can end without returning: it is cancelled, or an exception
 * leaves the function.
 */
#define BCTR_ABANDON_AT_HEAD 0x1u /* after an edge, before its block counts */
#define BCTR_ABANDON_WITHIN 0x2u /* at a call, say */

/*
 * Count every block, and derive nothing. That costs more, but no count is too
 * high while a frame is live, and the counts check the graph.
 */
#define BCTR_PROBES_DIRECT 0x1u

struct bctr_probe_options {
	size_t size;
	/* By block: BCTR_ABANDON_*. NULL if every frame returns. */
	const uint8_t *abandons;
	/*
	 * What a probe would cost in each block, on each edge and on entry: how
	 * often it would run, times its price there. Give both arrays, or
	 * neither for bctr_graph_estimate() with a price for splitting an edge.
	 */
	const double *block_costs;
	const double *edge_costs;
	double entry_cost;
	uint32_t flags; /* BCTR_PROBES_* */
	uint32_t reserved;
};

enum bctr_probe_position {
	/* In the generated code: */
	BCTR_PROBE_IN_BLOCK, /* at its head, after any poll there */
	BCTR_PROBE_ON_EDGE, /* before any poll; never an exception edge */
	BCTR_PROBE_ON_ENTRY, /* in the prologue: edges to block 0 pass it by */
	BCTR_PROBE_ON_RETURN, /* in the block, once it is sure to return */
	/* In the runtime, which adds one as it: */
	BCTR_PROBE_THROWN, /* takes this exception edge */
	BCTR_PROBE_ABANDONED_AT_HEAD, /* abandons a frame at the block's head */
	BCTR_PROBE_ABANDONED_WITHIN /* abandons a frame later in the block */
};

/* The library owns this, and may add fields at its end. */
struct bctr_probe {
	enum bctr_probe_position position;
	uint32_t block; /* or BCTR_FLOW_NONE, if it is on an edge or on entry */
	uint32_t edge; /* or BCTR_FLOW_NONE */
	bctr_id id; /* its counter, if the probes are in a scope; else 0 */
};

struct bctr_probes;

/*
 * Chooses the fewest probes that will do, and of those the cheapest. A cost
 * that is negative or not a number gives -EINVAL.
 */
BCTR_API int bctr_probes_new(const struct bctr_graph *graph,
			     const struct bctr_probe_options *options,
			     struct bctr_probes **probes);
BCTR_API void bctr_probes_free(struct bctr_probes *probes);

BCTR_API uint32_t bctr_probes_count(const struct bctr_probes *probes);

/* NULL past the last. */
BCTR_API const struct bctr_probe *
bctr_probes_get(const struct bctr_probes *probes, uint32_t probe);

/*
 * From a value for each probe, fills in a count for each block and edge, and
 * how often the prologue was passed. Any of the three may be NULL.
 *
 * They are exact if no frame was live as the values were read. Otherwise they
 * are estimates, and one that comes out negative is given as 0.
 */
BCTR_API int bctr_probes_derive(const struct bctr_probes *probes,
				const uint64_t *values, uint64_t *block_counts,
				uint64_t *edge_counts, uint64_t *entries);

/* Profiles: probes that have their counters in a scope */

struct bctr_scope;

/*
 * As bctr_probes_new(), and gives each probe an id. Snapshots then have the
 * scope's rows `entries`, `blocks[LABEL]` and `edges[FROM->TO]`, also after the
 * graph and the probes are freed. A scope takes one graph.
 *
 * With a NULL scope, as of a group that is switched off, the ids are the sink.
 */
BCTR_API int bctr_probes_register(struct bctr_scope *scope,
				  const struct bctr_graph *graph,
				  const struct bctr_probe_options *options,
				  struct bctr_probes **probes);

/*
 * The id to add one to at a place, or else the sink, which takes no code. The
 * index is an edge's or a block's, as the position says, and 0 on entry.
 */
BCTR_API bctr_id bctr_probes_id(const struct bctr_probes *probes,
				enum bctr_probe_position position,
				uint32_t index);

/* A block's code, once that has its address. Its copies share the range. */
BCTR_API int bctr_probes_set_code(const struct bctr_probes *probes,
				  uint32_t block, const void *code,
				  size_t size);

/*
 * bctr_probes_derive() of the scope's counts. If they do not add up, it fills
 * in its estimates and gives -EDOM: a frame is live, or the graph is wrong.
 */
BCTR_API int bctr_probes_read(const struct bctr_probes *probes,
			      uint64_t *block_counts, uint64_t *edge_counts,
			      uint64_t *entries);

/* Weights: a snapshot whose profiles say where the next probes are cheapest */

struct bctr_snapshot;

enum bctr_fit {
	BCTR_FIT_NONE, /* no block or edge of the graph has a count */
	BCTR_FIT_PART, /* some counts are of another graph, or are missing */
	BCTR_FIT_WHOLE
};

/*
 * Has bctr_graph_estimate(), and so the probes, go by the rows of the scopes
 * with this group and name, summed. Either may be NULL for any. Rows go by
 * label, so call it once the graph is whole and described.
 *
 * Returns the fit. No weights can make a count wrong, or this call fail. With
 * BCTR_FIT_NONE, as for NULL weights, the graph is as if it was never weighed.
 */
BCTR_API int bctr_graph_weigh(struct bctr_graph *graph,
			      const struct bctr_snapshot *weights,
			      const char *group, const char *name);

/*
 * A snapshot of just this scope's profile, which costs less than a whole one.
 * It is empty for a NULL scope. Here and below, *weights is NULL after an
 * error, and else for bctr_snapshot_free().
 */
BCTR_API int bctr_weights_take(struct bctr_scope *scope,
			       struct bctr_snapshot **weights);

#ifndef BCTR_NO_LIBC_
/* Writes the profiles in any snapshot for a later run, and flushes. */
BCTR_API int bctr_weights_write(const struct bctr_snapshot *weights,
				FILE *stream);

/* Reads those back. Anything else gives -EBADMSG. */
BCTR_API int bctr_weights_read(FILE *stream, struct bctr_snapshot **weights);
#endif

#ifdef BCTR_DISABLE
#include <benchctr/disabled/probe.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

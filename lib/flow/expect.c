// SPDX-License-Identifier: MIT
/*
 * Frequencies from branch probabilities, in O(m log m) time.
 *
 * Loops are taken innermost first. One unit of flow leaves the header, and runs
 * through the body in topological order. What gets out of the loop is the
 * chance that a trip is the last, so its inverse is the number of trips. The
 * loop round it then sees a single node, whose arcs are those ways out. The
 * whole graph is a last loop, at depth 0, which makes one trip.
 *
 * The usual shortcut is one minus what returns to the header. That cancels, and
 * each level of a nest multiplies the error. Here nothing is ever subtracted.
 */
#include "lib/flow/analysis.h"
#include "lib/flow/stream.h"

#include <benchctr/frequency.h>

/* Far past any frequency, yet the product of two is finite. */
#define CEILING 1e150

/* The key of flow that an endless loop keeps: it leaves every other loop. */
#define KEY_LOST 0

struct expected_vertex {
	/* Its arcs, or the ways out of the loop that it heads. */
	uint32_t stream;
	uint32_t rank; /* in postorder, from 1 */
	/* The header of the loop round it or, for a header, round its loop. */
	uint32_t outer;
	/*
	 * For a header: one further out, to climb a nest in logarithmic time.
	 */
	uint32_t far_outer;
	uint32_t depth;
	double arrivals; /* in one trip of `outer` */
	double visits; /* for each arrival, and in the end for each call */
};

struct solver {
	struct search search;
	struct nesting *nesting;
	struct expected_vertex *vertices; /* by node, and then `whole` */
	uint32_t whole; /* stands for the header of the whole graph */
	struct strand *strands;
	uint32_t n_strands;
	uint32_t n_side_entries;
};

static bool is_header(const struct solver *solver, uint32_t node)
{
	return solver->nesting[node].loop == node;
}

static void place_nodes(struct solver *solver)
{
	struct expected_vertex *all = solver->vertices;
	uint32_t whole = solver->whole;

	all[whole] =
		(struct expected_vertex){ .far_outer = whole, .visits = 1 };
	for (uint32_t node = 0; node < whole; node++) {
		const struct nesting *place = &solver->nesting[node];
		uint32_t outer = is_header(solver, node) ? place->parent :
							   place->loop;
		uint32_t far, farther;

		all[solver->search.postorder[node]].rank = node + 1;
		all[node].outer = outer = outer == NONE ? whole : outer;
		all[node].depth = place->depth;
		all[node].visits = 1;
		/* Two leaps of one length join, as in skew binary numbers. */
		far = all[outer].far_outer;
		farther = all[far].far_outer;
		if (all[outer].depth + all[farther].depth == 2 * all[far].depth)
			all[node].far_outer = farther;
		else
			all[node].far_outer = outer;
	}
}

/* For the source of an arc into the loop, it is enough to descend from it. */
static bool comes_from_inside(const struct solver *solver, uint32_t from,
			      uint32_t header)
{
	return header == solver->whole ||
	       is_retreating(&solver->search, from, header);
}

/* The header of the outermost loop that the arc enters, or else its target. */
static uint32_t point_of_entry(const struct solver *solver, uint32_t from,
			       uint32_t to)
{
	const struct expected_vertex *all = solver->vertices;

	while (!comes_from_inside(solver, from, all[to].outer)) {
		if (comes_from_inside(solver, from, all[to].far_outer))
			to = all[to].outer;
		else
			to = all[to].far_outer;
	}
	return to;
}

/* Inner loops go first. In each, the body goes in order, then the back arcs. */
static uint64_t back_arc_key(const struct expected_vertex *header)
{
	return (uint64_t)header->depth << 32;
}

static uint32_t new_stream(struct solver *solver, uint64_t key, uint32_t to,
			   double flow)
{
	return start_stream(solver->strands, ++solver->n_strands, key, to,
			    flow);
}

static uint32_t stream_of_arc(struct solver *solver, uint32_t from, uint32_t to,
			      double flow)
{
	const struct expected_vertex *all = solver->vertices;
	uint32_t entry;

	if (is_retreating(&solver->search, from, to))
		return new_stream(solver, back_arc_key(&all[to]), to, flow);
	entry = point_of_entry(solver, from, to);
	solver->n_side_entries += entry != to;
	return new_stream(
		solver, back_arc_key(&all[all[entry].outer]) + all[entry].rank,
		entry, flow);
}

/* The flows need only be in proportion, as each use scales the stream. */
static uint32_t stream_of_node(struct solver *solver, uint32_t node,
			       const bctr_prob *weights)
{
	uint32_t stream = 0;
	bool weighted = false;

	for_each_arc(arc, &solver->search, node)
		weighted |= weights && weights[arc->edge];
	for_each_arc(arc, &solver->search, node) {
		double flow = weighted ? weights[arc->edge] : 1;

		stream = bctr_stream_merge(solver->strands, stream,
					   stream_of_arc(solver, node, arc->to,
							 flow));
	}
	return stream;
}

static uint32_t scaled(struct solver *solver, uint32_t stream, double total)
{
	if (stream)
		solver->strands[stream].total = total;
	return stream;
}

/* Sends one unit of flow through a loop's body. Returns where it ends up. */
static uint32_t make_trip(struct solver *solver,
			  const struct expected_vertex *header)
{
	struct strand *strands = solver->strands;
	uint32_t stream = scaled(solver, header->stream, 1);

	while (strands[stream].key > back_arc_key(header)) {
		struct expected_vertex *next =
			&solver->vertices[strands[stream].to];
		uint64_t key = strands[stream].key;

		while (strands[stream].key == key)
			next->arrivals += bctr_stream_pop(strands, &stream);
		stream = bctr_stream_merge(strands, stream,
					   scaled(solver, next->stream,
						  next->arrivals));
	}
	return stream;
}

static double capped(double value)
{
	return value < CEILING ? value : CEILING;
}

static void collapse_loop(struct solver *solver, struct expected_vertex *header)
{
	struct strand *strands = solver->strands;
	uint32_t ways_out = make_trip(solver, header);

	while (strands[ways_out].key == back_arc_key(header))
		bctr_stream_pop(strands, &ways_out);
	if (strands[ways_out].total > 0) {
		header->visits = capped(1 / strands[ways_out].total);
		header->stream = ways_out;
	} else {
		header->visits = BCTR_FREQ_ENDLESS_TRIPS;
		header->stream = new_stream(solver, KEY_LOST, NONE, 1);
	}
}

/* A header has a lower number than the rest of its loop. */
static void solve(struct solver *solver, const bctr_prob *weights)
{
	struct expected_vertex *all = solver->vertices,
			       *whole = &all[solver->whole];

	place_nodes(solver);
	for (uint32_t node = solver->whole; node--;) {
		all[node].stream = stream_of_node(solver, node, weights);
		if (is_header(solver, node))
			collapse_loop(solver, &all[node]);
	}
	whole->stream = new_stream(solver, all[0].rank, 0, 1);
	make_trip(solver, whole);
	for (struct expected_vertex *vertex = all; vertex < whole; vertex++)
		vertex->visits = capped(vertex->visits * vertex->arrivals *
					all[vertex->outer].visits);
}

static int prepare_to_expect(struct solver *solver,
			     const struct bctr_graph *graph,
			     struct scratch *scratch)
{
	struct search *search = &solver->search;
	int err = bctr_search_graph(graph, FROM_ENTRY, scratch, search);
	uint32_t n = search->n_nodes;

	if (err)
		return err;
	solver->whole = n;
	solver->nesting = scratch_new(scratch, struct nesting, n);
	solver->vertices = scratch_new(scratch, struct expected_vertex, n + 1);
	/* The empty stream, the arcs, a loss for each loop, and the call. */
	solver->strands =
		scratch_new(scratch, struct strand, 1 + search->n_arcs + n + 1);
	return scratch_error(scratch) ?:
		       bctr_find_nesting(search, ALL_LOOPS, solver->nesting);
}

static bctr_freq nearest_frequency(double value)
{
	if (value >= 0x1p64)
		return BCTR_FREQ_MAX;
	/* From 2^52 up, a double is whole already. */
	return (bctr_freq)(value < 0x1p52 ? value + 0.5 : value);
}

int bctr_graph_frequencies(const struct bctr_graph *graph,
			   const bctr_prob *probabilities, bctr_freq calls,
			   bctr_freq *frequencies)
{
	struct scratch scratch = { 0 };
	struct solver solver = { 0 };
	int err;

	if (!graph || !frequencies)
		return bctr_fail_null(graph ? "the place for the frequencies" :
					      "the graph");
	err = prepare_to_expect(&solver, graph, &scratch);
	if (!err)
		solve(&solver, probabilities);
	for (uint32_t block = 0; !err && block < graph->n_blocks; block++) {
		uint32_t node = solver.search.node_of[block];
		double visits = node == NONE ? 0 : solver.vertices[node].visits;

		frequencies[block] = nearest_frequency(visits * (double)calls);
	}
	bctr_scratch_free(&scratch);
	return err ?: (int)solver.n_side_entries;
}

// SPDX-License-Identifier: MIT
/* Placing polls: choose the edges, verify them, and share polls among them. */
#include "lib/flow/placement.h"
#include "lib/base/sized.h"

#include <stdlib.h>

struct sharer {
	const struct bctr_graph *graph;
	struct bctr_placement *placement;
	/* By block: a list of the polled edges into it. */
	uint32_t *first_in;
	uint32_t *next_in;
	/* By handler, and one more for no handler: its latest poll. */
	uint32_t *latest_poll;
};

static uint32_t add_poll(struct bctr_placement *placement,
			 enum bctr_poll_position position, uint32_t target,
			 uint32_t handler)
{
	placement->polls[placement->n_polls] = (struct bctr_placed_poll){
		.position = position,
		.target = target,
		.handler = handler,
	};
	return placement->n_polls++;
}

/* Targets are taken in turn, so only a handler's latest poll can serve. */
static uint32_t poll_for_edge(struct sharer *sharer, uint32_t edge)
{
	const struct bctr_graph *graph = sharer->graph;
	struct bctr_placement *placement = sharer->placement;
	uint32_t target = graph->edges[edge].to;
	uint32_t handler = graph->blocks[graph->edges[edge].from].handler;
	uint32_t *poll =
		&sharer->latest_poll[handler == NONE ? graph->n_blocks :
						       handler];

	if (*poll == NONE || placement->polls[*poll].target != target)
		*poll = add_poll(placement, BCTR_POLL_ON_EDGES, target,
				 handler);
	return *poll;
}

/* A poll at the head serves the plain edges too, or they would poll twice. */
static void share_polls_into(struct sharer *sharer, uint32_t target)
{
	const struct bctr_graph *graph = sharer->graph;
	struct bctr_placement *placement = sharer->placement;
	uint32_t at_head = NONE, edge;

	for (edge = sharer->first_in[target]; edge != NONE && at_head == NONE;
	     edge = sharer->next_in[edge]) {
		if (graph->edges[edge].flags & BCTR_EDGE_EXCEPTION)
			at_head = add_poll(placement, BCTR_POLL_AT_HEAD, target,
					   graph->blocks[target].handler);
	}
	for (edge = sharer->first_in[target]; edge != NONE;
	     edge = sharer->next_in[edge]) {
		uint32_t poll = at_head != NONE ? at_head :
						  poll_for_edge(sharer, edge);

		placement->poll_of[edge] = poll;
		placement->polls[poll].n_edges++;
	}
}

static int share_polls(const struct bctr_graph *graph, const uint8_t *polled,
		       bool on_entry, struct scratch *scratch,
		       struct bctr_placement *placement)
{
	struct scratch *kept = &placement->arrays;
	struct sharer sharer = {
		.graph = graph,
		.placement = placement,
		.first_in = bctr_scratch_nones(scratch, graph->n_blocks),
		.next_in = scratch_new(scratch, uint32_t, graph->n_edges),
		.latest_poll = bctr_scratch_nones(scratch, graph->n_blocks + 1),
	};
	uint32_t most_polls = on_entry;

	if (scratch->failed)
		return scratch_error(scratch);
	for (uint32_t edge = graph->n_edges; edge--;) {
		uint32_t *first = &sharer.first_in[graph->edges[edge].to];

		if (!polled[edge])
			continue;
		sharer.next_in[edge] = *first;
		*first = edge;
		most_polls++;
	}
	placement->polls =
		scratch_new(kept, struct bctr_placed_poll, most_polls);
	placement->poll_of = bctr_scratch_nones(kept, graph->n_edges);
	if (kept->failed)
		return scratch_error(kept);
	if (on_entry)
		add_poll(placement, BCTR_POLL_ON_ENTRY, 0, NONE);
	for (uint32_t block = 0; block < graph->n_blocks; block++)
		share_polls_into(&sharer, block);
	return 0;
}

static int place(const struct bctr_graph *graph,
		 const struct bctr_placement_options *options,
		 struct bctr_placement *placement)
{
	struct scratch scratch = { 0 };
	uint8_t *polled = scratch_new(&scratch, uint8_t, graph->n_edges);
	bool must_stop = options->strategy != BCTR_STRATEGY_NONE;
	bool on_entry = must_stop && (options->flags & BCTR_PLACE_RECURSIVE);
	int err = scratch_error(&scratch) ?:
			  bctr_choose_polled(graph, options->strategy, polled);

	if (!err && must_stop)
		err = bctr_graph_verify_polls(graph, polled, NULL);
	if (!err)
		err = share_polls(graph, polled, on_entry, &scratch, placement);
	placement->n_blocks = graph->n_blocks;
	placement->n_edges = graph->n_edges;
	bctr_scratch_free(&scratch);
	return err;
}

int bctr_placement_new(const struct bctr_graph *graph,
		       const struct bctr_placement_options *given,
		       struct bctr_placement **result)
{
	struct bctr_placement_options options;
	struct bctr_placement *placement;
	int err;

	if (!result)
		return bctr_fail_null("the place for the placement");
	*result = NULL;
	if (!graph)
		return bctr_fail_null("the graph");
	err = bctr_read_sized(&options, given, flags, "placement options") ?:
		      bctr_check_flags(options.flags, BCTR_PLACE_RECURSIVE, 0,
				       "placement options");
	if (err)
		return err;
	if (!bctr_strategy_name(options.strategy))
		return bctr_fail(EINVAL, "no poll strategy %d",
				 (int)options.strategy);
	placement = calloc(1, sizeof(*placement));
	if (!placement)
		return bctr_fail_memory("a placement");
	err = place(graph, &options, placement);
	if (err)
		bctr_placement_free(placement);
	else
		*result = placement;
	return err;
}

void bctr_placement_free(struct bctr_placement *placement)
{
	if (placement)
		bctr_scratch_free(&placement->arrays);
	free(placement);
}

uint32_t bctr_placement_poll_count(const struct bctr_placement *placement)
{
	return placement ? placement->n_polls : 0;
}

const struct bctr_placed_poll *
bctr_placement_poll(const struct bctr_placement *placement, uint32_t poll)
{
	if (!placement || poll >= placement->n_polls)
		return NULL;
	return &placement->polls[poll];
}

uint32_t bctr_placement_poll_of_edge(const struct bctr_placement *placement,
				     uint32_t edge)
{
	if (!placement || edge >= placement->n_edges)
		return NONE;
	return placement->poll_of[edge];
}

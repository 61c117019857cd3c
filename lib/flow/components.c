// SPDX-License-Identifier: MIT
/* Strongly connected components, after Tarjan, with a stack of our own. */
#include "lib/flow/analysis.h"

struct frame {
	uint32_t node;
	uint32_t next_arc;
	/* The lowest rank that it is known to reach. */
	uint32_t low;
};

struct component_finder {
	const struct search *search;
	const uint8_t *polled;
	uint32_t *component;
	uint32_t n_components;
	/* The nodes that were seen, and have no component yet. */
	uint32_t *open;
	uint32_t n_open;
	/* By node: 0 if unseen, its place in `open` from 1, or else NONE. */
	uint32_t *rank;
	struct frame *frames;
	uint32_t depth;
};

static void enter_vertex(struct component_finder *finder, uint32_t node)
{
	finder->open[finder->n_open++] = node;
	finder->rank[node] = finder->n_open;
	finder->frames[finder->depth++] = (struct frame){
		.node = node,
		.next_arc = finder->search->first_arc[node],
		.low = finder->n_open,
	};
}

static void lower(struct frame *frame, uint32_t rank)
{
	if (rank < frame->low)
		frame->low = rank;
}

static void leave_vertex(struct component_finder *finder)
{
	struct frame *frame = &finder->frames[--finder->depth];

	if (frame->low < finder->rank[frame->node]) {
		lower(frame - 1, frame->low);
		return;
	}
	while (finder->n_open >= frame->low) {
		uint32_t node = finder->open[--finder->n_open];

		finder->component[node] = finder->n_components;
		finder->rank[node] = NONE;
	}
	finder->n_components++;
}

static void find_from(struct component_finder *finder, uint32_t root)
{
	const struct search *search = finder->search;

	enter_vertex(finder, root);
	while (finder->depth) {
		struct frame *frame = &finder->frames[finder->depth - 1];
		const struct arc *arc;

		if (frame->next_arc == search->first_arc[frame->node + 1]) {
			leave_vertex(finder);
			continue;
		}
		arc = &search->arcs[frame->next_arc++];
		if (finder->polled && finder->polled[arc->edge])
			continue;
		if (finder->rank[arc->to])
			lower(frame, finder->rank[arc->to]);
		else
			enter_vertex(finder, arc->to);
	}
}

int bctr_find_components(const struct search *search, const uint8_t *polled,
			 uint32_t *component)
{
	struct scratch scratch = { 0 };
	uint32_t n = search->n_nodes;
	struct component_finder finder = {
		.search = search,
		.polled = polled,
		.component = component,
		.open = scratch_new(&scratch, uint32_t, n),
		.rank = scratch_new(&scratch, uint32_t, n),
		.frames = scratch_new(&scratch, struct frame, n),
	};
	int err = scratch_error(&scratch);

	for (uint32_t node = 0; !err && polled && node < n; node++) {
		if (search->covered[node])
			finder.rank[node] = component[node] = NONE;
	}
	for (uint32_t node = 0; !err && node < n; node++) {
		if (!finder.rank[node])
			find_from(&finder, node);
	}
	bctr_scratch_free(&scratch);
	return err ?: (int)finder.n_components;
}

int bctr_find_cyclic(const struct search *search, bool *on_cycle)
{
	struct scratch scratch = { 0 };
	uint32_t *component = scratch_new(&scratch, uint32_t, search->n_nodes);
	int err = scratch_error(&scratch) ?:
			  bctr_find_components(search, NULL, component);

	for (uint32_t node = 0; err >= 0 && node < search->n_nodes; node++) {
		on_cycle[node] = false;
		for_each_arc(arc, search, node)
			on_cycle[node] |= component[arc->to] == component[node];
	}
	bctr_scratch_free(&scratch);
	return err < 0 ? err : 0;
}

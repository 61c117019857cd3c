// SPDX-License-Identifier: MIT
/*
 * The `path` strategy polls where control gives up its last chance to meet a
 * covered block or a poll in this trip round a natural loop.
 *
 * Loops of one depth share no node, so one pass serves them all, and the
 * deepest go first. MAX_DEPTH bounds the passes, which keeps the time linear.
 */
#include "lib/flow/analysis.h"
#include "lib/flow/placement.h"

#define MAX_DEPTH 64

/* The best of a node's routes to a latch, by arcs that do not retreat. */
enum outlook {
	NO_ROUTE,
	BARE,
	HOPEFUL /* it meets a covered block or a poll */
};

/* A node, as the current pass sees it. */
struct place {
	uint32_t loop; /* its innermost loop that is no deeper than the pass */
	uint32_t inner; /* the loop just inside that one, or NONE */
	uint8_t depth; /* of `loop` */
	uint8_t outlook;
	bool walked;
};

struct placer {
	const struct search *search;
	const struct nesting *nesting;
	struct place *places;
	uint32_t *stack;
	uint8_t *polled;
};

/* Loops that are too deep count as part of the outermost one that is. */
static uint32_t start_places(struct placer *placer)
{
	struct place *places = placer->places;
	uint32_t deepest = 0;

	for (uint32_t node = 0; node < placer->search->n_nodes; node++) {
		const struct nesting *at = &placer->nesting[node];

		if (at->depth > MAX_DEPTH + 1)
			places[node] = places[at->loop == node ? at->parent :
								 at->loop];
		else
			places[node] = (struct place){ .loop = at->loop,
						       .inner = NONE,
						       .depth = at->depth };
		if (at->depth > deepest)
			deepest = at->depth;
	}
	return deepest < MAX_DEPTH ? deepest : MAX_DEPTH;
}

static enum outlook outlook_of(const struct placer *placer, uint32_t node)
{
	const struct search *search = placer->search;
	uint32_t header = placer->places[node].loop;
	enum outlook best = NO_ROUTE;

	for_each_arc(arc, search, node) {
		const struct place *next = &placer->places[arc->to];
		enum outlook outlook;

		if (arc->to == header)
			outlook = BARE;
		else if (next->loop != header || next->outlook == NO_ROUTE ||
			 is_retreating(search, node, arc->to))
			continue;
		else if (placer->polled[arc->edge])
			outlook = HOPEFUL;
		else
			outlook = next->outlook;
		if (outlook > best)
			best = outlook;
	}
	return best != NO_ROUTE && search->covered[node] ? HOPEFUL : best;
}

/* In postorder, an arc that does not retreat leads to a node that is done. */
static void survey(struct placer *placer, uint32_t depth)
{
	for (uint32_t i = 0; i < placer->search->n_nodes; i++) {
		uint32_t node = placer->search->postorder[i];
		struct place *place = &placer->places[node];

		if (place->depth < depth)
			continue;
		if (place->depth > depth) {
			place->inner = place->loop;
			place->loop = placer->nesting[place->loop].parent;
			place->depth = depth;
		}
		place->outlook = outlook_of(placer, node);
		place->walked = false;
	}
}

static bool in_one_inner_loop(const struct place *a, const struct place *b)
{
	return a->inner != NONE && a->inner == b->inner;
}

static void walk_loop(struct placer *placer, uint32_t header)
{
	const struct search *search = placer->search;
	uint32_t n_waiting = 0;

	placer->stack[n_waiting++] = header;
	while (n_waiting) {
		uint32_t node = placer->stack[--n_waiting];
		const struct place *place = &placer->places[node];

		for_each_arc(arc, search, node) {
			struct place *next = &placer->places[arc->to];

			if (next->loop != header || placer->polled[arc->edge] ||
			    search->covered[arc->to])
				continue;
			if (arc->to == header ||
			    (next->outlook != HOPEFUL &&
			     !in_one_inner_loop(place, next))) {
				placer->polled[arc->edge] = true;
			} else if (!next->walked) {
				next->walked = true;
				placer->stack[n_waiting++] = arc->to;
			}
		}
	}
}

static void poll_all_loops(struct placer *placer)
{
	const struct search *search = placer->search;

	for (uint32_t depth = start_places(placer); depth > 0; depth--) {
		survey(placer, depth);
		for (uint32_t node = 0; node < search->n_nodes; node++) {
			const struct place *place = &placer->places[node];

			if (place->loop == node && place->depth == depth &&
			    !search->covered[node])
				walk_loop(placer, node);
		}
	}
}

int bctr_poll_paths(const struct search *search, uint8_t *polled)
{
	struct scratch scratch = { 0 };
	uint32_t n = search->n_nodes;
	struct nesting *nesting = scratch_new(&scratch, struct nesting, n);
	struct placer placer = {
		.search = search,
		.nesting = nesting,
		.places = scratch_new(&scratch, struct place, n),
		.stack = scratch_new(&scratch, uint32_t, n),
		.polled = polled,
	};
	int err = scratch_error(&scratch) ?:
			  bctr_find_nesting(search, NATURAL_LOOPS, nesting);

	if (!err)
		poll_all_loops(&placer);
	bctr_scratch_free(&scratch);
	return err;
}

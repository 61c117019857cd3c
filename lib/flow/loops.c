// SPDX-License-Identifier: MIT
/* The public view of a graph's loops. */
#include "lib/flow/analysis.h"

#include <stdlib.h>

struct bctr_loops {
	struct scratch arrays;
	struct bctr_loop *loops;
	uint32_t *loop_of; /* by block */
	uint32_t n_loops;
	uint32_t n_blocks;
};

/* A header comes before all of its loop, so its number is known in time. */
static void describe_loop(struct bctr_loops *result,
			  const struct search *search,
			  const struct nesting *nesting)
{
	const uint32_t *block_of = search->block_of;
	uint32_t *loop_of = result->loop_of;
	struct bctr_loop *loops = result->loops;

	for (uint32_t node = 0; node < search->n_nodes; node++) {
		const struct nesting *place = &nesting[node];
		uint32_t block = block_of[node];

		if (place->loop == NONE)
			continue;
		if (place->loop == node) {
			struct bctr_loop *loop = &loops[result->n_loops];

			*loop = (struct bctr_loop){ .header = block,
						    .parent = NONE,
						    .depth = place->depth };
			if (place->parent != NONE)
				loop->parent = loop_of[block_of[place->parent]];
			if (place->irreducible)
				loop->flags = BCTR_LOOP_IRREDUCIBLE;
			loop_of[block] = result->n_loops++;
		} else {
			loop_of[block] = loop_of[block_of[place->loop]];
		}
		loops[loop_of[block]].n_blocks++;
	}
	for (uint32_t i = result->n_loops; i--;) {
		if (loops[i].parent != NONE)
			loops[loops[i].parent].n_blocks += loops[i].n_blocks;
	}
}

static int find_loops(const struct bctr_graph *graph, struct scratch *scratch,
		      struct bctr_loops *loops)
{
	struct nesting *nesting =
		scratch_new(scratch, struct nesting, graph->n_blocks);
	struct search search;
	uint32_t n_loops = 0;
	int err = bctr_search_graph(graph, FROM_ENTRY, scratch, &search) ?:
			  bctr_find_nesting(&search, ALL_LOOPS, nesting);

	if (err)
		return err;
	for (uint32_t node = 0; node < search.n_nodes; node++)
		n_loops += nesting[node].loop == node;
	loops->n_blocks = graph->n_blocks;
	loops->loops = scratch_new(&loops->arrays, struct bctr_loop, n_loops);
	loops->loop_of = bctr_scratch_nones(&loops->arrays, graph->n_blocks);
	err = scratch_error(&loops->arrays);
	if (!err)
		describe_loop(loops, &search, nesting);
	return err;
}

int bctr_loops_find(const struct bctr_graph *graph, struct bctr_loops **result)
{
	struct scratch scratch = { 0 };
	struct bctr_loops *loops;
	int err;

	if (!result)
		return bctr_fail_null("the place for the loops");
	*result = NULL;
	if (!graph)
		return bctr_fail_null("the graph");
	loops = calloc(1, sizeof(*loops));
	if (!loops)
		return bctr_fail_memory("a graph's loops");
	err = find_loops(graph, &scratch, loops);
	bctr_scratch_free(&scratch);
	if (err)
		bctr_loops_free(loops);
	else
		*result = loops;
	return err;
}

void bctr_loops_free(struct bctr_loops *loops)
{
	if (loops)
		bctr_scratch_free(&loops->arrays);
	free(loops);
}

const struct bctr_loop *bctr_loops_get(const struct bctr_loops *loops,
				       uint32_t loop)
{
	return loops && loop < loops->n_loops ? &loops->loops[loop] : NULL;
}

uint32_t bctr_loops_of_block(const struct bctr_loops *loops, uint32_t block)
{
	return loops && block < loops->n_blocks ? loops->loop_of[block] : NONE;
}

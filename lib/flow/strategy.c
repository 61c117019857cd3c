// SPDX-License-Identifier: MIT
/*
 * Which edges each strategy polls. Every cycle has a retreating edge, so a
 * strategy is safe if it polls those, less some that it knows to need none.
 */
#include "lib/flow/analysis.h"
#include "lib/flow/placement.h"

#include <string.h>

static int poll_back_edges(const struct search *search, uint8_t *polled)
{
	for (uint32_t node = 0; node < search->n_nodes; node++) {
		if (search->covered[node])
			continue;
		for_each_arc(arc, search, node)
			polled[arc->edge] =
				is_retreating(search, node, arc->to);
	}
	return 0;
}

static int poll_uncovered(const struct search *search, uint8_t *polled)
{
	struct scratch scratch = { 0 };
	uint32_t *component = scratch_new(&scratch, uint32_t, search->n_nodes);
	int err = scratch_error(&scratch) ?:
			  bctr_find_components(search, polled, component);

	for (uint32_t node = 0; err >= 0 && node < search->n_nodes; node++) {
		if (search->covered[node])
			continue;
		for_each_arc(arc, search, node) {
			if (is_retreating(search, node, arc->to) &&
			    component[arc->to] == component[node])
				polled[arc->edge] = true;
		}
	}
	bctr_scratch_free(&scratch);
	return err < 0 ? err : 0;
}

/* The sweep sees to irreducible loops, and to those that are too deep. */
static int poll_paths_and_sweep(const struct search *search, uint8_t *polled)
{
	return bctr_poll_paths(search, polled) ?:
						 poll_uncovered(search, polled);
}

static const struct strategy {
	const char *name;
	int (*choose)(const struct search *search, uint8_t *polled);
} strategies[] = {
	[BCTR_STRATEGY_UNCOVERED] = { "uncovered", poll_uncovered },
	[BCTR_STRATEGY_NONE] = { "none", NULL },
	[BCTR_STRATEGY_BACK_EDGE] = { "back-edge", poll_back_edges },
	[BCTR_STRATEGY_PATH] = { "path", poll_paths_and_sweep },
};

#define N_STRATEGIES (sizeof(strategies) / sizeof(strategies[0]))

const char *bctr_strategy_name(enum bctr_strategy strategy)
{
	return (size_t)strategy < N_STRATEGIES ? strategies[strategy].name :
						 NULL;
}

int bctr_strategy_parse(const char *name, enum bctr_strategy *strategy)
{
	if (!name || !strategy)
		return bctr_fail_null(name ? "the place for the strategy" :
					     "the strategy's name");
	for (size_t i = 0; i < N_STRATEGIES; i++) {
		if (!strcmp(name, strategies[i].name)) {
			*strategy = (enum bctr_strategy)i;
			return 0;
		}
	}
	return bctr_fail(
		EINVAL,
		"no poll strategy '%.60s'; use none, back-edge, uncovered or path",
		name);
}

int bctr_choose_polled(const struct bctr_graph *graph,
		       enum bctr_strategy strategy, uint8_t *polled)
{
	struct scratch scratch = { 0 };
	struct search search;
	int err;

	if (!strategies[strategy].choose)
		return 0;
	err = bctr_search_graph(graph, FROM_ENTRY, &scratch, &search) ?:
		      strategies[strategy].choose(&search, polled);
	bctr_scratch_free(&scratch);
	return err;
}

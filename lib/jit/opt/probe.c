// SPDX-License-Identifier: MIT
/*
 * BCTR_PROFILE_EDGES: asks <benchctr/probe.h> where to count. It does so after
 * unrolling, so a loop's trips share a probe as they share a poll.
 */
#include "lib/jit/opt/prober.h"

#include <stdlib.h>

static void survey(const struct prober *prober)
{
	uint32_t number = 0;

	for (uint32_t i = 0; i < prober->function->n_blocks; i++) {
		struct block *block = &prober->function->blocks[i];

		if (bctr_jit_can_abandon_in(prober->unit, block))
			prober->abandons[i] |= BCTR_ABANDON_WITHIN;
		for_each_exit(edge, block) {
			if (edge->is_polled)
				prober->abandons[edge->to] |=
					BCTR_ABANDON_AT_HEAD;
			prober->edges[number++] =
				(struct weighed_edge){ .edge = edge,
						       .from = i };
		}
	}
}

static uint32_t *cell_for(const struct prober *prober,
			  const struct bctr_probe *probe)
{
	struct function *function = prober->function;

	switch (probe->position) {
	case BCTR_PROBE_IN_BLOCK:
		return &function->blocks[probe->block].cells.probe;
	case BCTR_PROBE_ON_EDGE:
		return &prober->edges[probe->edge].edge->cells.probe;
	case BCTR_PROBE_ON_RETURN:
		return &function->blocks[probe->block].return_cell;
	case BCTR_PROBE_ABANDONED_AT_HEAD:
		return &function->blocks[probe->block].poll_cell;
	case BCTR_PROBE_ABANDONED_WITHIN:
		return &function->blocks[probe->block].call_cell;
	default: /* on entry, as there are no exception edges */
		return &function->cells.probe;
	}
}

static int place(const struct prober *prober, struct counted_function *counted)
{
	const struct bctr_probe_options options = {
		.size = sizeof(options),
		.abandons = prober->abandons,
		.block_costs = prober->block_costs,
		.edge_costs = prober->edge_costs,
		.entry_cost = 1,
	};
	struct profiler *profiler = prober->unit->program->profiler;
	const struct bctr_probe *probe;
	int err;

	survey(prober);
	err = bctr_jit_price_probes(prober) ?:
		      bctr_probes_new(prober->graph, &options,
				      &counted->probes);
	if (err)
		return err;

	counted->first_probe_cell = profiler->n_cells;
	for (uint32_t i = 0; (probe = bctr_probes_get(counted->probes, i)); i++)
		*cell_for(prober, probe) = profiler->n_cells++;
	bctr_jit_choose_landings(prober);
	profiler->n_probe_cells += bctr_probes_count(counted->probes);
	counted->n_copies = prober->function->n_blocks;
	for (uint32_t i = 0; i < counted->n_copies; i++)
		counted->origins[i] = prober->function->blocks[i].origin;
	return 0;
}

int bctr_jit_place_probes(struct unit *unit, struct function *function)
{
	struct counted_function *counted = counted_of(unit, function);
	struct prober prober = { .unit = unit, .function = function };
	size_t n = function->n_blocks;
	int err = bctr_jit_make_graph(function, &prober.graph);

	if (err)
		return err;
	counted->origins = calloc(n, sizeof(*counted->origins));
	prober.abandons = calloc(n, sizeof(*prober.abandons));
	prober.block_costs = calloc(n, sizeof(double));
	prober.edge_costs = calloc(N_EXITS * n, sizeof(double));
	prober.edges = calloc(N_EXITS * n, sizeof(*prober.edges));
	prober.arrivals = calloc(n, sizeof(*prober.arrivals));
	if (counted->origins && prober.abandons && prober.block_costs &&
	    prober.edge_costs && prober.edges && prober.arrivals)
		err = place(&prober, counted);
	else
		err = fail_memory();
	free(prober.arrivals);
	free(prober.edges);
	free(prober.edge_costs);
	free(prober.block_costs);
	free(prober.abandons);
	bctr_graph_free(prober.graph);
	return err;
}

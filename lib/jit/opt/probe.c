// SPDX-License-Identifier: MIT
/*
 * Describes each function to <benchctr/probe.h>, which says where to count.
 * BCTR_PROFILE_BLOCKS asks before unrolling, so a block's copies share a cell.
 * BCTR_PROFILE_EDGES asks after it, so a loop's trips share a probe.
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

static bctr_id *side_of(struct cell_pair *cells, bool is_direct)
{
	return is_direct ? &cells->direct : &cells->probe;
}

/* Direct counts have no probe on a return or an abandoned frame. */
static void take_cells(const struct prober *prober,
		       const struct bctr_probes *probes, bool is_direct)
{
	struct function *function = prober->function;

	*side_of(&function->cells, is_direct) =
		bctr_probes_id(probes, BCTR_PROBE_ON_ENTRY, 0);
	for (uint32_t i = 0; i < bctr_graph_edge_count(prober->graph); i++)
		*side_of(&prober->edges[i].edge->cells, is_direct) =
			bctr_probes_id(probes, BCTR_PROBE_ON_EDGE, i);
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		struct block *block = &function->blocks[i];

		*side_of(&block->cells, is_direct) =
			bctr_probes_id(probes, BCTR_PROBE_IN_BLOCK, i);
		block->return_cell =
			bctr_probes_id(probes, BCTR_PROBE_ON_RETURN, i);
		block->poll_cell =
			bctr_probes_id(probes, BCTR_PROBE_ABANDONED_AT_HEAD, i);
		block->call_cell =
			bctr_probes_id(probes, BCTR_PROBE_ABANDONED_WITHIN, i);
	}
}

static int describe(const struct prober *prober, struct counted_graph *counted)
{
	const struct function *function = prober->function;
	const struct bctr_profile_block *blocks =
		counted_of(prober->unit, function)->outline.blocks;
	BCTR_SIZED(bctr_scope_options, options,
		   .parent = prober->unit->program->profiler->scope,
		   .file = blocks->file, .line = blocks->line);
	char name[BCTR_MAX_NAME + 1];
	int err = 0;

	full_name(prober->unit->program, function->name, name);
	counted->n_copies = function->n_blocks;
	for (uint32_t i = 0; i < function->n_blocks && !err; i++) {
		const struct bctr_profile_block *block =
			&blocks[function->blocks[i].origin];
		char label[sizeof("+4294967295")];

		counted->origins[i] = block - blocks;
		snprintf(label, sizeof(label), BLOCK_LABEL, block->pc);
		err = bctr_graph_describe(prober->graph, i, label, block->file,
					  block->line);
	}
	return err   ?:
		       bctr_scope_new(PROFILE_GROUP, name, &options,
				      &counted->scope);
}

static int place(const struct prober *prober, struct counted_graph *counted,
		 bool is_direct)
{
	BCTR_SIZED(bctr_probe_options, options, .abandons = prober->abandons,
		   .block_costs = prober->block_costs,
		   .edge_costs = prober->edge_costs, .entry_cost = 1,
		   .flags = is_direct ? BCTR_PROBES_DIRECT : 0);
	int err;

	survey(prober);
	err = is_direct ? 0 : bctr_jit_price_probes(prober);
	err = err ?: describe(prober, counted);
	err = err   ?:
		      bctr_probes_register(counted->scope, prober->graph,
					   &options, &counted->probes);
	take_cells(prober, counted->probes, is_direct);
	if (!err && !is_direct)
		bctr_jit_choose_landings(prober);
	return err;
}

static int count(struct unit *unit, struct function *function,
		 struct counted_graph *counted, bool is_direct)
{
	struct prober prober = { .unit = unit, .function = function };
	size_t n = function->n_blocks;
	int err = bctr_jit_make_graph(function, &prober.graph);

	if (err)
		return err;
	counted->origins = calloc(n, sizeof(*counted->origins));
	prober.abandons = calloc(n, sizeof(*prober.abandons));
	prober.block_costs = calloc(n, sizeof(double));
	prober.edge_costs = calloc(max_edges(function), sizeof(double));
	prober.edges = calloc(max_edges(function), sizeof(*prober.edges));
	prober.arrivals = calloc(n, sizeof(*prober.arrivals));
	if (counted->origins && prober.abandons && prober.block_costs &&
	    prober.edge_costs && prober.edges && prober.arrivals)
		err = place(&prober, counted, is_direct);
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

int bctr_jit_count_directly(struct unit *unit, struct function *function)
{
	return count(unit, function, &counted_of(unit, function)->direct, true);
}

int bctr_jit_place_probes(struct unit *unit, struct function *function)
{
	return count(unit, function, &counted_of(unit, function)->derived,
		     false);
}

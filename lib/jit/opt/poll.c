// SPDX-License-Identifier: MIT
/* Asks <benchctr/flow.h> where to poll, and keeps the answer for the host. */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

static bool is_covered(const struct unit *unit, const struct block *block)
{
	for (uint32_t at = block->first; at < block->end; at++)
		if (unit->ops[at].kind == OP_CALL_CHECKED)
			return true;
	return false;
}

static void mark_polls(struct unit *unit, struct function *function,
		       const struct bctr_placement *placement)
{
	struct bctr_program_info *info = &unit->program->info;
	const struct bctr_placed_poll *first =
		bctr_placement_poll(placement, 0);
	uint32_t number = 0;

	function->polls_on_entry = first &&
				   first->position == BCTR_POLL_ON_ENTRY;
	info->n_entry_polls += function->polls_on_entry;
	info->n_polls += bctr_placement_poll_count(placement);

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for_each_exit(edge, &function->blocks[i]) {
			edge->is_polled = bctr_placement_poll_of_edge(
						  placement, number++) != NONE;
			info->n_polled_edges += edge->is_polled;
		}
	}
}

static int make_covered_graph(const struct unit *unit,
			      const struct function *function,
			      struct bctr_graph **graph)
{
	int err = bctr_jit_make_graph(function, graph);

	if (err)
		return err;
	for (uint32_t i = 0; i < function->n_blocks && !err; i++)
		if (is_covered(unit, &function->blocks[i]))
			err = bctr_graph_set_covered(*graph, i);
	if (err)
		bctr_graph_free(*graph);
	return err;
}

int bctr_jit_place_polls(struct unit *unit, struct function *function)
{
	struct bctr_placement_options options = {
		.size = sizeof(options),
		.strategy = unit->options.strategy,
		.flags = function->needs_entry_poll ? BCTR_PLACE_RECURSIVE : 0,
	};
	struct bctr_placement *placement;
	struct bctr_graph *graph;
	int err = make_covered_graph(unit, function, &graph);

	if (err)
		return err;
	err = bctr_placement_new(graph, &options, &placement);
	bctr_graph_free(graph);
	if (err)
		return err;
	mark_polls(unit, function, placement);
	bctr_placement_free(placement);
	return 0;
}

/* The passes since placement have changed the graph, and moved polls. */
int bctr_jit_verify_polls(struct unit *unit, struct function *function)
{
	struct bctr_graph *graph;
	uint32_t number = 0;
	uint8_t *polled;
	int err;

	if (unit->options.strategy == BCTR_STRATEGY_NONE)
		return 0;
	err = make_covered_graph(unit, function, &graph);
	if (err)
		return err;
	polled = calloc(max_edges(function), 1);
	for (uint32_t i = 0; i < function->n_blocks && polled; i++)
		for_each_exit(edge, &function->blocks[i])
			polled[number++] = edge->is_polled;
	err = polled ? bctr_graph_verify_polls(graph, polled, NULL) :
		       fail_memory();
	free(polled);
	bctr_graph_free(graph);
	return err;
}

static void list_edges(const struct unit *unit, const struct function *function,
		       struct bctr_polled_edge **next)
{
	const struct block *blocks = function->blocks;

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		uint32_t last = blocks[i].end - 1;

		last -= unit->insns[last].is_second_half;
		for_each_exit(edge, &blocks[i])
			if (edge->is_polled)
				*(*next)++ = (struct bctr_polled_edge){
					function->name, last,
					blocks[edge->to].first
				};
	}
}

int bctr_jit_list_polled_edges(struct unit *unit)
{
	struct bctr_program *program = unit->program;
	struct bctr_polled_edge *next =
		calloc(program->info.n_polled_edges + 1, sizeof(*next));

	if (!next)
		return fail_memory();
	program->polled_edges = next;
	for (uint32_t i = 0; i < unit->n_functions; i++)
		list_edges(unit, &unit->functions[i], &next);
	return 0;
}

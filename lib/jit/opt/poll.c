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
		for (int exit = 0; exit < N_EXITS; exit++) {
			struct edge *edge = &function->blocks[i].exits[exit];

			if (edge->to == NONE ||
			    bctr_placement_poll_of_edge(placement, number++) ==
				    NONE)
				continue;
			edge->is_polled = true;
			info->n_polled_edges++;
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
	polled = calloc(function->n_blocks, N_EXITS);
	for (uint32_t i = 0; i < function->n_blocks && polled; i++) {
		const struct edge *exits = function->blocks[i].exits;

		for (int exit = 0; exit < N_EXITS; exit++)
			if (exits[exit].to != NONE)
				polled[number++] = exits[exit].is_polled;
	}
	err = polled ? bctr_graph_verify_polls(graph, polled, NULL) :
		       fail_memory();
	free(polled);
	bctr_graph_free(graph);
	return err;
}

/* A name that the program owns, or NULL. */
static const char *keep_name(struct unit *unit, const struct function *function)
{
	struct bctr_program *program = unit->program;

	return program->function_names[program->n_function_names++] =
		       bctr_jit_function_name(unit, function);
}

static int list_edges(struct unit *unit, const struct function *function,
		      struct bctr_polled_edge **next)
{
	const struct block *blocks = function->blocks;
	const char *name = NULL;

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		for (int exit = 0; exit < N_EXITS; exit++) {
			const struct edge *edge = &blocks[i].exits[exit];
			uint32_t last = blocks[i].end - 1;

			if (!edge->is_polled)
				continue;
			if (!name)
				name = keep_name(unit, function);
			if (!name)
				return fail_memory();
			*(*next)++ = (struct bctr_polled_edge){
				name, last - unit->insns[last].is_second_half,
				blocks[edge->to].first
			};
		}
	}
	return 0;
}

int bctr_jit_list_polled_edges(struct unit *unit)
{
	struct bctr_program *program = unit->program;
	uint32_t n = program->info.n_polled_edges;
	struct bctr_polled_edge *next;
	int err = 0;

	if (!n)
		return 0;
	next = program->polled_edges = calloc(n, sizeof(*next));
	program->function_names =
		calloc(min_size(n, unit->n_functions), sizeof(char *));
	if (!next || !program->function_names)
		return fail_memory();
	for (uint32_t i = 0; i < unit->n_functions && !err; i++)
		err = list_edges(unit, &unit->functions[i], &next);
	return err;
}

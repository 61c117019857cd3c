// SPDX-License-Identifier: MIT
/*
 * BCTR_PROFILE_BLOCKS: a cell for each block, and for each edge that does not
 * always run as often as one of its ends. Nothing is derived, so no count waits
 * for a run to end. The copies that unrolling makes later share the cells.
 */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

static uint32_t new_cell(struct profiler *profiler, struct cell_pair *cells)
{
	profiler->n_direct_cells++;
	return cells->direct = profiler->n_cells++;
}

static bool always_leaves_by(const struct unit *unit, const struct block *block,
			     enum exit exit)
{
	return block->exits[!exit].to == NONE &&
	       !bctr_jit_can_abandon_in(unit, block);
}

static void count_exits(struct unit *unit, struct function *function,
			uint32_t number, const uint32_t *n_ways_in)
{
	struct counted_block *counted =
		&counted_of(unit, function)->blocks[number];
	struct block *block = &function->blocks[number];

	for (int exit = 0; exit < N_EXITS; exit++) {
		struct edge *edge = &block->exits[exit];
		uint32_t *cell = &counted->exit_cells[exit];

		if (edge->to == NONE)
			continue;
		if (always_leaves_by(unit, block, exit))
			*cell = block->cells.direct;
		else if (n_ways_in[edge->to] == 1 && !edge->is_polled)
			*cell = function->blocks[edge->to].cells.direct;
		else
			*cell = new_cell(unit->program->profiler, &edge->cells);
	}
}

int bctr_jit_count_directly(struct unit *unit, struct function *function)
{
	struct counted_function *counted = counted_of(unit, function);
	uint32_t *n_ways_in = calloc(function->n_blocks, sizeof(*n_ways_in));
	struct profiler *profiler = unit->program->profiler;

	if (!n_ways_in)
		return fail_memory();
	n_ways_in[0] = 1;
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		struct block *block = &function->blocks[i];

		if (!block->is_reachable)
			continue;
		counted->blocks[i].cell = new_cell(profiler, &block->cells);
		for_each_exit(edge, block)
			n_ways_in[edge->to]++;
	}
	counted->entry_cell = n_ways_in[0] == 1 ?
				      counted->blocks[0].cell :
				      new_cell(profiler, &function->cells);
	for (uint32_t i = 0; i < function->n_blocks; i++)
		if (function->blocks[i].is_reachable)
			count_exits(unit, function, i, n_ways_in);
	free(n_ways_in);
	return 0;
}

// SPDX-License-Identifier: MIT
/*
 * BCTR_PROFILE_BLOCKS: a cell for each block, and for each edge that does not
 * always run as often as one of its ends. Nothing is derived, so no count waits
 * for a run to end. The copies that unrolling makes later share the cells.
 */
#include "lib/jit/unit.h"

#include <stdlib.h>

static uint32_t new_cell(struct plan *plan, struct tally *tally)
{
	plan->n_direct_cells++;
	return tally->direct = plan->n_cells++;
}

static bool always_leaves_by(const struct unit *unit, const struct block *block,
			     enum exit exit)
{
	return block->exits[!exit].to == NONE &&
	       !bctr_jit_can_stop_in(unit, block);
}

static void count_exits(struct unit *unit, struct function *function,
			uint32_t number, const uint32_t *n_ways_in)
{
	struct planned_block *planned =
		&planned_of(unit, function)->blocks[number];
	struct block *block = &function->blocks[number];

	for (int exit = 0; exit < N_EXITS; exit++) {
		struct edge *edge = &block->exits[exit];
		uint32_t *cell = &planned->exit_cells[exit];

		if (edge->to == NONE)
			continue;
		if (always_leaves_by(unit, block, exit))
			*cell = block->tally.direct;
		else if (n_ways_in[edge->to] == 1 && !edge->is_polled)
			*cell = function->blocks[edge->to].tally.direct;
		else
			*cell = new_cell(unit->program->plan, &edge->tally);
	}
}

int bctr_jit_count_directly(struct unit *unit, struct function *function)
{
	struct planned_function *planned = planned_of(unit, function);
	uint32_t *n_ways_in = calloc(function->n_blocks, sizeof(*n_ways_in));
	struct plan *plan = unit->program->plan;

	if (!n_ways_in)
		return fail_memory();
	n_ways_in[0] = 1;
	for (uint32_t i = 0; i < function->n_blocks; i++) {
		struct block *block = &function->blocks[i];

		if (!block->is_reachable)
			continue;
		planned->blocks[i].cell = new_cell(plan, &block->tally);
		for (int exit = 0; exit < N_EXITS; exit++)
			if (block->exits[exit].to != NONE)
				n_ways_in[block->exits[exit].to]++;
	}
	planned->entry_cell = n_ways_in[0] == 1 ?
				      planned->blocks[0].cell :
				      new_cell(plan, &function->tally);
	for (uint32_t i = 0; i < function->n_blocks; i++)
		if (function->blocks[i].is_reachable)
			count_exits(unit, function, i, n_ways_in);
	free(n_ways_in);
	return 0;
}

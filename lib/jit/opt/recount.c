// SPDX-License-Identifier: MIT
/*
 * BCTR_PROFILE_EDGES: calls that end in the caller (shortcut.c) run no probe.
 * If a function has none but direct calls, a reader *recounts* it: those are
 * the calls that were reached, less the frames that were made.
 *
 * A call is reached as often as its block, less the frames that were abandoned
 * at the calls before it. A frame was entered, or abandoned in its prologue.
 * abandon.c counts both kinds, so a call that returns pays nothing.
 */
#include "lib/jit/effects.h"
#include "lib/jit/unit.h"
#include "lib/profile/profile.h"

#include <stdlib.h>

static void choose(struct unit *unit, struct function *function)
{
	struct planned_function *planned = planned_of(unit, function);
	const struct function *entry =
		&unit->functions[bctr_jit_function_at(unit, unit->entry)];

	planned->shortcut = bctr_jit_shortcut_of(unit, function);
	if (planned->shortcut != N_EXITS && function != entry &&
	    !unit->insns[function->first].slot)
		planned->prologue_cell = function->prologue_cell =
			unit->program->plan->n_cells++;
}

static bool is_recounted(const struct unit *unit, const struct op *op)
{
	return op->kind == OP_CALL &&
	       unit->functions[op->target].prologue_cell != NO_CELL;
}

/* Its calls as far as the last that is recounted, which needs no cell. */
static void list_sites(struct unit *unit, uint32_t function,
		       const struct block *block)
{
	struct plan *plan = unit->program->plan;
	uint32_t end = block->end;

	while (end > block->first && !is_recounted(unit, &unit->ops[end - 1]))
		end--;
	for (uint32_t at = block->first; at < end; at++) {
		const struct op *op = &unit->ops[at];

		if (can_stop_at(op))
			plan->sites[plan->n_sites++] = (struct call_site){
				.insn = op->insn,
				.function = function,
				.block = block->origin,
				.callee = is_recounted(unit, op) ? op->target :
								   NONE,
				.cell = at + 1 < end ? plan->n_cells++ :
						       NO_CELL,
			};
	}
}

int bctr_jit_plan_recount(struct unit *unit)
{
	struct plan *plan = unit->program->plan;
	uint32_t first_cell = plan->n_cells;
	size_t n_calls = 0;

	for (uint32_t at = 0; at < unit->n_insns; at++)
		n_calls += can_stop_at(&unit->ops[at]);
	plan->sites = calloc(n_calls + 1, sizeof(*plan->sites));
	if (!plan->sites)
		return fail_memory(unit);
	for (uint32_t i = 0; i < unit->n_functions; i++)
		choose(unit, &unit->functions[i]);
	for (uint32_t i = 0; i < unit->n_functions; i++) {
		const struct function *function = &unit->functions[i];

		for (uint32_t j = 0; j < function->n_blocks; j++)
			if (function->blocks[j].is_reachable)
				list_sites(unit, i, &function->blocks[j]);
	}
	plan->n_probe_cells += plan->n_cells - first_cell;
	return 0;
}

/* While runs are under way, the cells need not add up. */
static uint64_t less(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

static void add_shortcuts(struct profiled_function *function,
			  const struct planned_function *planned,
			  uint64_t n_reached, const uint64_t *values)
{
	struct bctr_profile_edge *edge = &function->edges[planned->shortcut];
	uint64_t n = less(n_reached, function->shown.entries +
					     values[planned->prologue_cell]);

	function->shown.entries += n;
	function->blocks[0].count += n;
	edge->count += n;
	function->blocks[edge->to].count += n;
}

bool bctr_jit_recount(struct bctr_profile *profile, const struct plan *plan,
		      const uint64_t *values)
{
	uint64_t *n_reached = calloc(plan->n_functions, sizeof(*n_reached));
	uint64_t n_abandoned = 0; /* so far in the block */

	if (!n_reached)
		return false;
	for (uint32_t i = 0; i < plan->n_sites; i++) {
		const struct call_site *site = &plan->sites[i];
		const struct profiled_function *caller =
			&profile->functions[site->function];

		if (site->callee != NONE)
			n_reached[site->callee] += less(
				caller->blocks[site->block].count, n_abandoned);
		n_abandoned = site->cell == NO_CELL ?
				      0 :
				      n_abandoned + values[site->cell];
	}
	for (uint32_t i = 0; i < plan->n_functions; i++)
		if (plan->functions[i].prologue_cell != NO_CELL)
			add_shortcuts(&profile->functions[i],
				      &plan->functions[i], n_reached[i],
				      values);
	free(n_reached);
	return true;
}

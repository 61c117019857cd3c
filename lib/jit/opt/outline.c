// SPDX-License-Identifier: MIT
/* Gives a profiled program its scope, and records its blocks as written. */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>

int bctr_jit_start_profiler(struct unit *unit)
{
	struct profiler *profiler = calloc(1, sizeof(*profiler));

	unit->program->profiler = profiler;
	if (profiler)
		profiler->functions =
			calloc(unit->n_functions, sizeof(*profiler->functions));
	if (!profiler || !profiler->functions)
		return fail_memory();
	profiler->n_functions = unit->n_functions;
	profiler->mode = unit->options.profile;
	profiler->hash = unit->hash;
	return bctr_scope_new(PROFILE_GROUP, unit->program->name ?: "program", NULL, &profiler->scope) ?:
		       bctr_scope_register(profiler->scope, "runs", &profiler->runs_begun) ?:
		       bctr_scope_register(profiler->scope, "runs_ended",
					   &profiler->runs_ended);
}

/* Takes and returns the last instruction at which a line began, or NULL. */
static const struct insn *outline_block(const struct unit *unit,
					const struct function *function,
					uint32_t number,
					struct profiled_function *outline,
					const struct insn *before)
{
	const struct insn *first = before, *last = before;
	const struct block *block = &function->blocks[number];
	struct bctr_profile_block *shown = &outline->blocks[number];

	shown->pc = block->first - function->first;
	shown->n_insns = block->end - block->first;
	shown->first_edge = outline->shown.n_edges;
	if (unit->insns[block->end - 1].is_trap)
		shown->flags = BCTR_PROFILE_BLOCK_TRAPS;
	for_each_exit(edge, block) {
		outline->edges[outline->shown.n_edges++] =
			(struct bctr_profile_edge){
				.from = number,
				.to = edge->to,
				.flags = edge != &block->exits[EXIT_NEXT] ?
						 BCTR_PROFILE_EDGE_JUMPS :
						 0,
			};
		shown->n_edges++;
	}
	/* A block in which no line begins goes on with the line before it. */
	for (uint32_t at = block->first; at < block->end; at++) {
		last = unit->insns[at].line ? &unit->insns[at] : last;
		first = first == before ? last : first;
	}
	shown->line = first ? first->line : 0;
	shown->file = first ? unit->program->sources + first->file : NULL;
	return last;
}

int bctr_jit_outline(struct unit *unit, struct function *function)
{
	struct profiled_function *outline =
		&counted_of(unit, function)->outline;
	const struct insn *line = NULL;

	outline->blocks = calloc(function->n_blocks, sizeof(*outline->blocks));
	outline->edges = calloc(max_edges(function), sizeof(*outline->edges));
	if (!outline->blocks || !outline->edges)
		return fail_memory();
	outline->shown.name = function->name;
	outline->shown.first_insn = function->first;
	outline->shown.n_blocks = function->n_blocks;
	for (uint32_t i = 0; i < function->n_blocks; i++)
		line = outline_block(unit, function, i, outline, line);
	return 0;
}

// SPDX-License-Identifier: MIT
/*
 * Tells perf of each function, as "FUNCTION [PROGRAM]", since many programs
 * have an `entry`. A function's cold code follows it, so one range holds all.
 * If it has a scope, that does the telling.
 */
#include "lib/jit/emit/emit.h"

#include <benchctr/perf_map.h>

static int name_range(const struct bctr_program *program, size_t start,
		      size_t end, const char *function)
{
	char name[BCTR_MAX_NAME + 1];

	full_name(program, function, name);
	return bctr_perf_map_add(program->code.start + start, end - start,
				 name);
}

/* A failing map has said so itself, and is no reason to refuse a program. */
void bctr_jit_name_code(const struct unit *unit, const uint32_t *starts)
{
	const struct bctr_program *program = unit->program;
	bool is_mapping = bctr_perf_map_is_enabled() &&
			  !name_range(program, 0, starts[0], "bctr_jit_gate");

	for (uint32_t i = 0; i < unit->n_functions; i++) {
		struct bctr_scope *scope =
			program->profiler ?
				scope_of(&program->profiler->functions[i]) :
				NULL;
		size_t end = i + 1 < unit->n_functions ?
				     starts[i + 1] :
				     program->info.code_size;

		if (scope)
			bctr_scope_set_code(scope,
					    program->code.start + starts[i],
					    end - starts[i]);
		else if (is_mapping)
			is_mapping = !name_range(program, starts[i], end,
						 unit->functions[i].name);
	}
}

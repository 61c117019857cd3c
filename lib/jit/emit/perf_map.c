// SPDX-License-Identifier: MIT
/*
 * Tells perf of each function, as "FUNCTION [PROGRAM]", since many programs
 * have an `entry`. A function's cold code follows it, so one range holds all.
 */
#include "lib/jit/emit/emit.h"

#include <benchctr/counter.h>
#include <benchctr/perf_map.h>
#include <stdio.h>
#include <string.h>

static int name_range(const struct bctr_program *program, size_t start,
		      size_t end, const char *function)
{
	char name[BCTR_MAX_NAME + 1];

	if (program->name)
		snprintf(name, sizeof(name), "%s [%s]", function,
			 basename(program->name));
	else
		snprintf(name, sizeof(name), "%s", function);
	return bctr_perf_map_add(program->code.start + start, end - start,
				 name);
}

/* A failing map has said so itself, and is no reason to refuse a program. */
void bctr_jit_name_code(const struct unit *unit, const uint32_t *starts)
{
	const struct bctr_program *program = unit->program;
	int err;

	if (!bctr_perf_map_is_enabled())
		return;
	err = name_range(program, 0, starts[0], "bctr_jit_gate");
	for (uint32_t i = 0; i < unit->n_functions && !err; i++) {
		size_t end = i + 1 < unit->n_functions ?
				     starts[i + 1] :
				     program->info.code_size;

		err = name_range(program, starts[i], end,
				 unit->functions[i].name);
	}
}

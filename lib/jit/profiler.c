// SPDX-License-Identifier: MIT
/* A profiler after the load: naming the targets of calls, and its end. */
#include "lib/jit/profiler.h"

#include <inttypes.h>
#include <stdlib.h>

uint32_t bctr_jit_function_with(const struct bctr_program *program,
				uint64_t key)
{
	uint64_t offset = key - program->first_function;
	uint64_t slot = offset / sizeof(*program->table);

	if (offset % sizeof(*program->table) || slot >= program->n_slots)
		return NONE;
	return program->profiler->slot_functions[slot];
}

const char *bctr_jit_name_target(uint64_t key, char *buf, size_t cap, void *arg)
{
	const struct bctr_program *program = arg;
	const struct helper *helper = bctr_jit_find_helper(program, key);
	uint32_t function = bctr_jit_function_with(program, key);

	if (function != NONE)
		return program->profiler->functions[function]
			.outline.shown.name;
	if (!helper)
		return NULL;
	if (program->profiler->helper_names[helper - program->helpers])
		return program->profiler
			->helper_names[helper - program->helpers];
	snprintf(buf, cap, "helper_%" PRIu64, key);
	return buf;
}

static void free_graph(const struct counted_graph *counted)
{
	bctr_scope_release(counted->scope);
	bctr_probes_free(counted->probes);
	free(counted->origins);
}

static void free_function(const struct counted_function *function)
{
	free_graph(&function->direct);
	free_graph(&function->derived);
	free(function->outline.blocks);
	free(function->outline.edges);
}

void bctr_jit_free_profiler(struct bctr_program *program)
{
	struct profiler *profiler = program->profiler;

	if (!profiler)
		return;
	/* A release labels the targets, so all scopes go before any name. */
	for (uint32_t i = 0; i < profiler->n_functions; i++)
		free_function(&profiler->functions[i]);
	bctr_scope_release(profiler->scope);
	for (size_t i = 0; profiler->helper_names && i < program->n_helpers;
	     i++)
		free(profiler->helper_names[i]);
	free(profiler->helper_names);
	free(profiler->slot_functions);
	free(profiler->calls);
	free(profiler->functions);
	free(profiler->abandon_points);
	free(profiler);
}

// SPDX-License-Identifier: MIT
/* A profile: its making, and its public view. */
#include "lib/listing/profile.h"

#include <stdlib.h>
#include <string.h>

struct bctr_profile *bctr_profile_new(enum bctr_profile_mode mode,
				      uint32_t n_functions, const char *sources,
				      size_t sources_size)
{
	struct bctr_profile *profile =
		calloc(1, sizeof(*profile) + sources_size);

	if (profile)
		profile->functions =
			calloc(n_functions, sizeof(*profile->functions));
	if (!profile || !profile->functions) {
		free(profile);
		return NULL;
	}
	profile->info.mode = mode;
	profile->info.n_functions = n_functions;
	if (sources_size)
		memcpy(profile->sources, sources, sources_size);
	return profile;
}

static void *copy_of(const void *bytes, size_t size)
{
	void *copy = malloc(size + 1);

	return copy ? memcpy(copy, bytes, size) : NULL;
}

bool bctr_profile_copy_outline(const struct bctr_profile *profile,
			       struct profiled_function *function,
			       const struct profiled_function *outline,
			       const char *sources)
{
	struct bctr_profile_function *shown = &function->shown;

	*shown = outline->shown;
	shown->name = strdup(shown->name);
	function->blocks = copy_of(outline->blocks,
				   shown->n_blocks * sizeof(*outline->blocks));
	function->edges = copy_of(outline->edges,
				  shown->n_edges * sizeof(*outline->edges));
	if (!shown->name || !function->blocks || !function->edges)
		return false;
	for (uint32_t i = 0; i < shown->n_blocks; i++)
		if (outline->blocks[i].file)
			function->blocks[i].file =
				profile->sources +
				(outline->blocks[i].file - sources);
	return true;
}

static void free_function(struct profiled_function *function)
{
	for (uint32_t i = 0; i < function->shown.n_calls; i++) {
		struct profiled_call *call = &function->calls[i];

		for (uint32_t j = 0; j < call->shown.n_targets; j++)
			free((char *)call->targets[j].name);
		free(call->targets);
	}
	free(function->calls);
	free(function->edges);
	free(function->blocks);
	free((char *)function->shown.name);
}

void bctr_profile_free(struct bctr_profile *profile)
{
	if (!profile)
		return;
	for (uint32_t i = 0; i < profile->info.n_functions; i++)
		free_function(&profile->functions[i]);
	free(profile->functions);
	free((char *)profile->info.name);
	free(profile);
}

const struct bctr_profile_info *
bctr_profile_get_info(const struct bctr_profile *profile)
{
	return profile ? &profile->info : NULL;
}

const struct bctr_profile_function *
bctr_profile_get_function(const struct bctr_profile *profile, uint32_t index)
{
	if (!profile || index >= profile->info.n_functions)
		return NULL;
	return &profile->functions[index].shown;
}

const struct bctr_profile_block *
bctr_profile_get_block(const struct bctr_profile_function *function,
		       uint32_t index)
{
	if (!function || index >= function->n_blocks)
		return NULL;
	return &((const struct profiled_function *)function)->blocks[index];
}

const struct bctr_profile_edge *
bctr_profile_get_edge(const struct bctr_profile_function *function,
		      uint32_t index)
{
	if (!function || index >= function->n_edges)
		return NULL;
	return &((const struct profiled_function *)function)->edges[index];
}

const struct bctr_profile_call *
bctr_profile_get_call(const struct bctr_profile_function *function,
		      uint32_t index)
{
	if (!function || index >= function->n_calls)
		return NULL;
	return &((const struct profiled_function *)function)
			->calls[index]
			.shown;
}

const struct bctr_profile_target *
bctr_profile_get_target(const struct bctr_profile_call *call, uint32_t index)
{
	if (!call || index >= call->n_targets)
		return NULL;
	return &((const struct profiled_call *)call)->targets[index];
}

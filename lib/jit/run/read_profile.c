// SPDX-License-Identifier: MIT
/* A program's profile: its outline, with the counts of its scopes. */
#include "lib/jit/run/run.h"

#include <stdlib.h>
#include <string.h>

/* A block's count is the sum over its copies, which have the same exits. */
static bool read_counts(struct profiled_function *function,
			const struct counted_graph *counted)
{
	/* A block with more exits than N_EXITS has only one copy. */
	uint64_t *counts = calloc((size_t)counted->n_copies * (1 + N_EXITS) +
					  function->shown.n_edges,
				  sizeof(*counts));
	uint64_t *edge_count = counts ? counts + counted->n_copies : NULL;
	/* -EDOM is of runs under way, which fill() finds more surely. */
	bool has_read = counts &&
			bctr_probes_read(counted->probes, counts, edge_count,
					 &function->shown.entries) != -ENOMEM;

	for (uint32_t i = 0; i < counted->n_copies && has_read; i++) {
		struct bctr_profile_block *block =
			&function->blocks[counted->origins[i]];

		block->count += counts[i];
		for (uint32_t j = 0; j < block->n_edges; j++)
			function->edges[block->first_edge + j].count +=
				*edge_count++;
	}
	free(counts);
	return has_read;
}

static bool read_functions(struct bctr_profile *profile,
			   const struct bctr_program *program)
{
	const struct profiler *profiler = program->profiler;

	for (uint32_t i = 0; i < profiler->n_functions; i++) {
		const struct counted_function *counted =
			&profiler->functions[i];
		const struct counted_graph *graph =
			profile->info.mode == BCTR_PROFILE_BLOCKS ?
				&counted->direct :
				&counted->derived;
		struct profiled_function *function = &profile->functions[i];

		profile->info.n_counters += bctr_probes_count(graph->probes);
		if (!bctr_profile_copy_outline(profile, function,
					       &counted->outline,
					       program->sources) ||
		    !bctr_jit_read_calls(program, counted, function) ||
		    !read_counts(function, graph))
			return false;
	}
	return true;
}

/*
 * If as many runs had ended before as have begun after, none was under way in
 * between.
 */
static bool fill(struct bctr_profile *profile,
		 const struct bctr_program *program)
{
	struct bctr_profile_info *info = &profile->info;
	const struct profiler *profiler = program->profiler;
	uint64_t ended = bctr_read(profiler->runs_ended);

	/* Before the counts. Pairs with bctr_jit_end_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	if (!read_functions(profile, program))
		return false;
	/* After the counts. Pairs with bctr_jit_begin_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	info->runs = bctr_read(profiler->runs_begun);
	info->flags = info->runs == ended ? 0 : BCTR_PROFILE_ESTIMATE;

	info->hash = profiler->hash;
	info->name = program->name ? strdup(program->name) : NULL;
	return info->name || !program->name;
}

static int read_profile(const struct bctr_program *program,
			const struct bctr_profile_options *options,
			struct bctr_profile **result)
{
	const struct profiler *profiler = program->profiler;
	int mode = bctr_profile_choose_mode(
		options, profiler ? profiler->mode : BCTR_PROFILE_NONE);
	struct bctr_profile *profile;

	if (mode < 0)
		return mode;
	if (!profiler || !profiler->scope)
		return bctr_fail(
			ENODATA,
			"it has no profile, as the group \"" PROFILE_GROUP
			"\" is switched off");
	profile = bctr_profile_new(mode, profiler->n_functions,
				   program->sources, program->sources_size);
	if (profile && fill(profile, program))
		*result = profile;
	else
		bctr_profile_free(profile);
	return *result ? 0 : bctr_fail(ENOMEM, "no memory to read the profile");
}

int bctr_profile_read(const struct bctr_program *program,
		      const struct bctr_profile_options *options,
		      struct bctr_profile **result)
{
	if (!result)
		return bctr_fail_null("the place for the profile");
	*result = NULL;
	if (!program)
		return bctr_fail_null("the program");
	return name_error(program, read_profile(program, options, result));
}

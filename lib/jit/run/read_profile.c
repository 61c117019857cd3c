// SPDX-License-Identifier: MIT
/* From a program's cells to the counts of its blocks and edges. */
#include "lib/base/sized.h"
#include "lib/jit/run/run.h"

#include <stdlib.h>
#include <string.h>

/* All but the counts. */
static bool copy_outline(struct profiled_function *function,
			 const struct counted_function *counted)
{
	struct bctr_profile_function *shown = &function->shown;

	shown->name = strdup(counted->name);
	function->blocks = calloc(counted->n_blocks, sizeof(*function->blocks));
	function->edges =
		calloc(counted->n_blocks, N_EXITS * sizeof(*function->edges));
	if (!shown->name || !function->blocks || !function->edges)
		return false;
	shown->first_insn = counted->first_insn;
	shown->n_blocks = counted->n_blocks;

	for (uint32_t i = 0; i < counted->n_blocks; i++) {
		struct bctr_profile_block *block = &function->blocks[i];
		const uint32_t *to = counted->blocks[i].to;

		block->pc = counted->blocks[i].pc;
		block->n_insns = counted->blocks[i].n_insns;
		block->first_edge = shown->n_edges;
		for (int exit = 0; exit < N_EXITS; exit++) {
			struct bctr_profile_edge edge = { .from = i,
							  .to = to[exit] };

			if (exit == EXIT_TAKEN)
				edge.flags = BCTR_PROFILE_EDGE_JUMPS;
			if (edge.to != NONE)
				function->edges[shown->n_edges++] = edge;
		}
		block->n_edges = shown->n_edges - block->first_edge;
	}
	return true;
}

static void copy_counts(struct profiled_function *function,
			const struct counted_function *counted,
			const uint64_t *values)
{
	struct bctr_profile_edge *edge = function->edges;

	function->shown.entries = values[counted->entry_cell];
	for (uint32_t i = 0; i < counted->n_blocks; i++) {
		const struct counted_block *block = &counted->blocks[i];

		function->blocks[i].count = values[block->cell];
		for (int exit = 0; exit < N_EXITS; exit++)
			if (block->to[exit] != NONE)
				edge++->count = values[block->exit_cells[exit]];
	}
}

/* A block's count is the sum over its copies, which have the same exits. */
static bool derive_counts(struct profiled_function *function,
			  const struct counted_function *counted,
			  const uint64_t *values)
{
	uint64_t *counts =
		calloc(counted->n_copies, (1 + N_EXITS) * sizeof(*counts));
	uint64_t *edge_count = counts ? counts + counted->n_copies : NULL;
	bool has_derived =
		counts &&
		!bctr_probes_derive(counted->probes,
				    values + counted->first_probe_cell, counts,
				    edge_count, &function->shown.entries);

	for (uint32_t i = 0; i < counted->n_copies && has_derived; i++) {
		struct bctr_profile_block *block =
			&function->blocks[counted->origins[i]];

		block->count += counts[i];
		for (uint32_t j = 0; j < block->n_edges; j++)
			function->edges[block->first_edge + j].count +=
				*edge_count++;
	}
	free(counts);
	return has_derived;
}

static bool read_functions(struct bctr_profile *profile,
			   const struct bctr_program *program, uint64_t *values)
{
	const struct profiler *profiler = program->profiler;

	profile->functions =
		calloc(profiler->n_functions, sizeof(*profile->functions));
	if (!profile->functions)
		return false;
	profile->info.n_functions = profiler->n_functions;
	for (uint32_t cell = FIRST_FREE_CELL; cell < profiler->n_cells; cell++)
		values[cell] = bctr_read(id_of_cell(profiler, cell));

	for (uint32_t i = 0; i < profiler->n_functions; i++) {
		const struct counted_function *counted =
			&profiler->functions[i];
		struct profiled_function *function = &profile->functions[i];

		if (!copy_outline(function, counted) ||
		    !bctr_jit_read_calls(program, counted, function))
			return false;
		if (profile->info.mode == BCTR_PROFILE_BLOCKS)
			copy_counts(function, counted, values);
		else if (!derive_counts(function, counted, values))
			return false;
	}
	return true;
}

/*
 * If as many runs had ended before as have begun after, none was under way in
 * between.
 */
static bool fill(struct bctr_profile *profile,
		 const struct bctr_program *program, uint64_t *values)
{
	struct bctr_profile_info *info = &profile->info;
	const struct profiler *profiler = program->profiler;
	uint64_t ended = bctr_read(id_of_cell(profiler, CELL_RUNS_ENDED));

	/* Before the counts. Pairs with bctr_jit_end_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	if (!read_functions(profile, program, values))
		return false;
	/* After the counts. Pairs with bctr_jit_begin_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	info->runs = bctr_read(id_of_cell(profiler, CELL_RUNS_BEGUN));
	info->flags = info->runs == ended ? 0 : BCTR_PROFILE_ESTIMATE;

	info->hash = profiler->hash;
	info->n_counters = info->mode == BCTR_PROFILE_BLOCKS ?
				   profiler->n_direct_cells :
				   profiler->n_probe_cells;
	info->name = program->name ? strdup(program->name) : NULL;
	return info->name || !program->name;
}

static int read_options(struct bctr_profile_options *options,
			const struct bctr_profile_options *given)
{
	int err =
		bctr_read_sized(options, given, reserved, "profile options") ?:
			bctr_check_flags(0, 0, options->reserved,
					 "profile options");

	if (!err && (unsigned int)options->mode > BCTR_PROFILE_EDGES)
		return bctr_fail(
			EINVAL, "profile options: read either blocks or edges");
	return err;
}

static int check_mode(const struct profiler *profiler,
		      enum bctr_profile_mode mode)
{
	if (!profiler)
		return bctr_fail(EINVAL,
				 "it was loaded without the option `profile`");
	if (mode & ~profiler->mode)
		return bctr_fail(EINVAL, "it counts %s, and not %s",
				 bctr_profile_mode_name(profiler->mode),
				 bctr_profile_mode_name(mode));
	if (!profiler->family.n)
		return bctr_fail(
			ENODATA,
			"it has no profile, as the group \"" PROFILE_GROUP
			"\" is switched off");
	return 0;
}

static int read_profile(const struct bctr_program *program,
			enum bctr_profile_mode mode,
			struct bctr_profile **result)
{
	const struct profiler *profiler = program->profiler;
	struct bctr_profile *profile;
	int err = check_mode(profiler, mode);
	uint64_t *values;

	if (err)
		return err;
	if (!mode)
		mode = profiler->mode == BCTR_PROFILE_BOTH ?
			       BCTR_PROFILE_EDGES :
			       profiler->mode;
	profile = calloc(1, sizeof(*profile));
	values = calloc(profiler->n_cells, sizeof(*values));
	if (profile)
		profile->info.mode = mode;
	if (profile && values && fill(profile, program, values))
		*result = profile;
	else
		bctr_profile_free(profile);
	free(values);
	return *result ? 0 : bctr_fail(ENOMEM, "no memory to read the profile");
}

int bctr_profile_read(const struct bctr_program *program,
		      const struct bctr_profile_options *given,
		      struct bctr_profile **result)
{
	struct bctr_profile_options options;
	int err;

	if (!result)
		return bctr_fail_null("the place for the profile");
	*result = NULL;
	if (!program)
		return bctr_fail_null("the program");
	err = read_options(&options, given);
	if (err)
		return err;
	return name_error(program, read_profile(program, options.mode, result));
}

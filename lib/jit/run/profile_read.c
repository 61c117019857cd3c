// SPDX-License-Identifier: MIT
/* From a program's cells to the counts of its blocks and edges. */
#include "lib/base/sized.h"
#include "lib/jit/plan.h"
#include "lib/profile/profile.h"

#include <stdlib.h>
#include <string.h>

/* All but the counts. */
static bool copy_outline(struct profiled_function *function,
			 const struct planned_function *planned)
{
	struct bctr_profile_function *shown = &function->shown;

	shown->name = strdup(planned->name);
	function->blocks = calloc(planned->n_blocks, sizeof(*function->blocks));
	function->edges =
		calloc(planned->n_edges + 1, sizeof(*function->edges));
	if (!shown->name || !function->blocks || !function->edges)
		return false;
	shown->first_insn = planned->first_insn;
	shown->n_blocks = planned->n_blocks;

	for (uint32_t i = 0; i < planned->n_blocks; i++) {
		struct bctr_profile_block *block = &function->blocks[i];
		const uint32_t *to = planned->blocks[i].to;

		block->pc = planned->blocks[i].pc;
		block->n_insns = planned->blocks[i].n_insns;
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
			const struct planned_function *planned,
			const uint64_t *values)
{
	struct bctr_profile_edge *edge = function->edges;

	function->shown.entries = values[planned->entry_cell];
	for (uint32_t i = 0; i < planned->n_blocks; i++) {
		const struct planned_block *block = &planned->blocks[i];

		function->blocks[i].count = values[block->cell];
		for (int exit = 0; exit < N_EXITS; exit++)
			if (block->to[exit] != NONE)
				edge++->count = values[block->exit_cells[exit]];
	}
}

/* A block's count is the sum over its copies, which have the same exits. */
static bool derive_counts(struct profiled_function *function,
			  const struct planned_function *planned,
			  const uint64_t *values)
{
	uint64_t *counts =
		calloc(planned->n_copies, (1 + N_EXITS) * sizeof(*counts));
	uint64_t *edge_count = counts ? counts + planned->n_copies : NULL;
	bool has_derived =
		counts &&
		!bctr_probes_derive(planned->probes,
				    values + planned->first_probe_cell, counts,
				    edge_count, &function->shown.entries);

	for (uint32_t i = 0; i < planned->n_copies && has_derived; i++) {
		struct bctr_profile_block *block =
			&function->blocks[planned->origins[i]];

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
	const struct plan *plan = program->plan;

	profile->functions =
		calloc(plan->n_functions, sizeof(*profile->functions));
	if (!profile->functions)
		return false;
	profile->info.n_functions = plan->n_functions;
	for (uint32_t cell = FIRST_FREE_CELL; cell < plan->n_cells; cell++)
		values[cell] = bctr_read(id_of_cell(plan, cell));

	for (uint32_t i = 0; i < plan->n_functions; i++) {
		const struct planned_function *planned = &plan->functions[i];
		struct profiled_function *function = &profile->functions[i];

		if (!copy_outline(function, planned) ||
		    !bctr_jit_read_calls(program, planned, function))
			return false;
		if (profile->info.mode == BCTR_PROFILE_BLOCKS)
			copy_counts(function, planned, values);
		else if (!derive_counts(function, planned, values))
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
	const struct plan *plan = program->plan;
	uint64_t ended = bctr_read(id_of_cell(plan, CELL_RUNS_ENDED));

	/* Before the counts. Pairs with bctr_jit_end_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	if (!read_functions(profile, program, values))
		return false;
	/* After the counts. Pairs with bctr_jit_begin_profiled_run(). */
	atomic_thread_fence(memory_order_acquire);
	info->runs = bctr_read(id_of_cell(plan, CELL_RUNS_BEGUN));
	info->flags = info->runs == ended ? 0 : BCTR_PROFILE_ESTIMATE;

	info->hash = plan->hash;
	info->n_counters = info->mode == BCTR_PROFILE_BLOCKS ?
				   plan->n_direct_cells :
				   plan->n_probe_cells;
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

static int check_mode(const struct plan *plan, enum bctr_profile_mode mode)
{
	if (!plan)
		return bctr_fail(EINVAL,
				 "it was loaded without the option `profile`");
	if (mode & ~plan->mode)
		return bctr_fail(EINVAL, "it counts %s, and not %s",
				 bctr_profile_mode_name(plan->mode),
				 bctr_profile_mode_name(mode));
	if (!plan->cells.first)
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
	const struct plan *plan = program->plan;
	struct bctr_profile *profile;
	int err = check_mode(plan, mode);
	uint64_t *values;

	if (err)
		return err;
	if (!mode)
		mode = plan->mode == BCTR_PROFILE_BOTH ? BCTR_PROFILE_EDGES :
							 plan->mode;
	profile = calloc(1, sizeof(*profile));
	values = calloc(plan->n_cells, sizeof(*values));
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

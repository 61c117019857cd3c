// SPDX-License-Identifier: MIT
/*
 * A load: the program is read, and then goes through the passes of load/, opt/
 * and emit/, in that order. Each takes time about linear in what it is given.
 */
#include "lib/jit/emit/emit.h"

#include <stdlib.h>

typedef int (*reader)(struct unit *unit, const void *bytes, size_t length);

struct pass {
	int (*on_program)(struct unit *);
	int (*on_function)(struct unit *, struct function *);
	/* Unless 0, it is only for profiles that have one of these modes. */
	enum bctr_profile_mode modes;
};

static int run_pass(struct unit *unit, const struct pass *pass)
{
	int err = 0;

	if (pass->modes && !(pass->modes & unit->options.profile))
		return 0;
	if (pass->on_program)
		return pass->on_program(unit);
	for (uint32_t i = 0; i < unit->n_functions && !err; i++)
		err = pass->on_function(unit, &unit->functions[i]);
	return err;
}

static int run_passes(struct unit *unit)
{
	static const struct pass passes[] = {
		/* load/ */
		{ .on_program = bctr_jit_check_insns },
		{ .on_program = bctr_jit_find_functions },
		{ .on_program = bctr_jit_translate },
		{ .on_function = bctr_jit_size_frame },
		{ .on_function = bctr_jit_find_blocks },
		{ .on_function = bctr_jit_refuse_undefined },
		{ .on_program = bctr_jit_find_pairs },

		/* opt/. The first round makes work for the second. */
		{ .on_function = bctr_jit_propagate },
		{ .on_function = bctr_jit_prune },
		{ .on_function = bctr_jit_fuse },
		{ .on_function = bctr_jit_propagate },
		{ .on_function = bctr_jit_prune },
		{ .on_function = bctr_jit_fuse },

		{ .on_program = bctr_jit_find_entry_polls },
		{ .on_program = bctr_jit_size_stack },
		{ .on_function = bctr_jit_place_polls },
		{ .on_program = bctr_jit_list_polled_edges },
		{ .on_program = bctr_jit_start_profiler,
		  .modes = BCTR_PROFILE_BOTH },
		{ .on_function = bctr_jit_outline, .modes = BCTR_PROFILE_BOTH },
		{ .on_function = bctr_jit_count_directly,
		  .modes = BCTR_PROFILE_BLOCKS },

		{ .on_function = bctr_jit_weigh },
		{ .on_function = bctr_jit_predicate },
		{ .on_function = bctr_jit_unroll },
		{ .on_function = bctr_jit_verify_polls },
		{ .on_function = bctr_jit_place_probes,
		  .modes = BCTR_PROFILE_EDGES },
		{ .on_program = bctr_jit_register_calls,
		  .modes = BCTR_PROFILE_BOTH },

		/* emit/ */
		{ .on_program = bctr_jit_make_table },
		{ .on_function = bctr_jit_lay_out },
		{ .on_program = bctr_jit_align_loops },
		{ .on_program = bctr_jit_assemble },
		{ .on_function = bctr_jit_locate_blocks,
		  .modes = BCTR_PROFILE_BOTH },
		{ .on_program = bctr_jit_list_abandon_points,
		  .modes = BCTR_PROFILE_EDGES },
	};
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(passes) && !err; i++)
		err = run_pass(unit, &passes[i]);
	return err;
}

static void free_unit(struct unit *unit)
{
	for (uint32_t i = 0; i < unit->n_functions; i++) {
		struct function *function = &unit->functions[i];

		for (uint32_t j = 0; function->blocks && j < function->n_blocks;
		     j++)
			free(function->blocks[j].cases);
		free(function->blocks);
	}
	for (size_t i = 0; i < unit->n_tables; i++)
		free(unit->tables[i].labels);
	free(unit->tables);
	free(unit->functions);
	free(unit->helper_names);
	free(unit->insns);
	free(unit->ops);
	free(unit->live);
	free(unit->items);
}

static int load(reader read, const void *bytes, size_t length,
		const struct bctr_jit_options *options,
		struct bctr_program **program)
{
	struct unit unit = { .lowering = bctr_host_lowering() };
	int err;

	if (!program)
		return bctr_fail_null("the place for the program");
	*program = NULL;
	if (!bytes && length)
		return bctr_fail(EINVAL, "the program's bytes are NULL");
	if (!unit.lowering)
		return bctr_fail(ENOTSUP, "there is no JIT for this processor");

	err = bctr_jit_new_program(&unit, options);
	if (!err) {
		err = read(&unit, bytes, length) ?: run_passes(&unit);
		name_error(unit.program, err);
	}
	free_unit(&unit);
	if (err)
		bctr_jit_free(unit.program);
	else
		*program = unit.program;
	return err;
}

int bctr_jit_load(const void *insns, size_t length,
		  const struct bctr_jit_options *options,
		  struct bctr_program **program)
{
	return load(bctr_jit_read_array, insns, length, options, program);
}

int bctr_jit_load_elf(const void *object, size_t length,
		      const struct bctr_jit_options *options,
		      struct bctr_program **program)
{
	return load(bctr_jit_read_elf, object, length, options, program);
}

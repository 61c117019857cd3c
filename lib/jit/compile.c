// SPDX-License-Identifier: MIT
/* The passes, in order. Each takes time about linear in what it is given. */
#include "lib/jit/unit.h"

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

int bctr_jit_compile(struct unit *unit)
{
	static const struct pass passes[] = {
		{ .on_program = bctr_jit_check_insns },
		{ .on_program = bctr_jit_find_functions },
		{ .on_program = bctr_jit_translate },
		{ .on_program = bctr_jit_find_entry_polls },
		{ .on_function = bctr_jit_size_frame },
		{ .on_function = bctr_jit_find_blocks },

		/* These keep the graph. A round makes work for the next. */
		{ .on_function = bctr_jit_propagate },
		{ .on_function = bctr_jit_prune },
		{ .on_function = bctr_jit_fuse },
		{ .on_function = bctr_jit_propagate },
		{ .on_function = bctr_jit_prune },
		{ .on_function = bctr_jit_fuse },

		{ .on_function = bctr_jit_place_polls },
		{ .on_program = bctr_jit_list_polled_edges },
		{ .on_program = bctr_jit_start_profiler,
		  .modes = BCTR_PROFILE_BOTH },
		{ .on_function = bctr_jit_outline, .modes = BCTR_PROFILE_BOTH },
		{ .on_function = bctr_jit_count_directly,
		  .modes = BCTR_PROFILE_BLOCKS },

		{ .on_function = bctr_jit_predicate },
		{ .on_function = bctr_jit_unroll },
		{ .on_function = bctr_jit_verify_polls },
		{ .on_function = bctr_jit_place_probes,
		  .modes = BCTR_PROFILE_EDGES },
		{ .on_program = bctr_jit_register_cells,
		  .modes = BCTR_PROFILE_BOTH },
		{ .on_program = bctr_jit_register_calls,
		  .modes = BCTR_PROFILE_BOTH },

		{ .on_function = bctr_jit_lay_out },
		{ .on_program = bctr_jit_align_loops },
		{ .on_program = bctr_jit_assemble },
		{ .on_program = bctr_jit_list_abandon_points,
		  .modes = BCTR_PROFILE_EDGES },
	};
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(passes) && !err; i++)
		err = run_pass(unit, &passes[i]);
	return err;
}

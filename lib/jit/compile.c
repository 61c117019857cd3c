// SPDX-License-Identifier: MIT
/* The passes, in order. Each takes time about linear in what it is given. */
#include "lib/jit/unit.h"

static int compile_functions(struct unit *unit);

/* clang-format off */
static int (*const program_passes[])(struct unit *) = {
	bctr_jit_check_insns,
	bctr_jit_find_functions,
	bctr_jit_translate,
	bctr_jit_find_recursion,
	compile_functions,
	bctr_jit_list_polled_edges,
	bctr_jit_align_loops,
	bctr_jit_assemble,
};

static int (*const function_passes[])(struct unit *, struct function *) = {
	bctr_jit_size_frame,
	bctr_jit_find_blocks,

	/* These keep the graph as it is. A round makes work for the next. */
	bctr_jit_propagate,
	bctr_jit_prune,
	bctr_jit_fuse,
	bctr_jit_propagate,
	bctr_jit_prune,
	bctr_jit_fuse,

	bctr_jit_place_polls,
	bctr_jit_lay_out,
};
/* clang-format on */

static int compile_functions(struct unit *unit)
{
	int err = 0;

	unit->n_labels = unit->n_functions;
	for (uint32_t i = 0; i < unit->n_functions && !err; i++)
		for (size_t pass = 0;
		     pass < ARRAY_SIZE(function_passes) && !err; pass++)
			err = function_passes[pass](unit, &unit->functions[i]);
	return err;
}

int bctr_jit_compile(struct unit *unit)
{
	int err = 0;

	for (size_t pass = 0; pass < ARRAY_SIZE(program_passes) && !err; pass++)
		err = program_passes[pass](unit);
	return err;
}

// SPDX-License-Identifier: MIT
/* Checks the host's options, and makes the empty program that they ask for. */
#include "lib/base/sized.h"
#include "lib/jit/load/load.h"

#include <benchctr/profile.h>
#include <stdlib.h>

#define DEFAULT_STACK_SIZE ((size_t)8 << 20)
#define MAX_STACK_SIZE ((size_t)4 << 30)
#define STACK_ALIGN 64

static int copy_options(struct bctr_jit_options *ours,
			const struct bctr_jit_options *theirs)
{
	int err = bctr_read_sized(ours, theirs, reserved, "JIT options") ?:
			  bctr_check_flags(ours->flags, 0, ours->reserved,
					   "JIT options");

	if (err)
		return err;
	if (!bctr_profile_mode_name(ours->profile))
		return bctr_fail(EINVAL, "JIT options: unknown profile mode %d",
				 (int)ours->profile);
	if (!bctr_strategy_name(ours->strategy))
		return bctr_fail(EINVAL, "JIT options: unknown strategy %d",
				 (int)ours->strategy);
	if (ours->stack_size > MAX_STACK_SIZE)
		return bctr_fail(
			EINVAL,
			"JIT options: a stack of %zu bytes is past the limit of 4 GiB",
			ours->stack_size);
	return 0;
}

int bctr_jit_new_program(struct unit *unit,
			 const struct bctr_jit_options *given)
{
	const struct bctr_jit_options *options = &unit->options;
	int err = copy_options(&unit->options, given);
	struct bctr_program *program;

	if (err)
		return err;
	program = calloc(1, sizeof(*program));
	if (!program)
		return fail_memory();
	unit->program = program;
	atomic_init(&program->refs, 1);
	program->stack_size =
		options->stack_size ?
			round_up(options->stack_size, STACK_ALIGN) :
			DEFAULT_STACK_SIZE;
	if (options->name) {
		program->name = strdup(options->name);
		if (!program->name)
			return fail_memory();
	}
	return bctr_jit_set_helpers(unit);
}

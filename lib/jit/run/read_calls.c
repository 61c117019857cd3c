// SPDX-License-Identifier: MIT
/* The part of a profile that says where calls through a register went. */
#include "lib/jit/run/run.h"

#include <stdlib.h>

/* With the key 0. */
#define MAX_TARGETS (MAX_SLOT_ROWS + BCTR_DEFAULT_TYPE_ROWS + 1)
#define MADE_UP_SIZE sizeof("helper_18446744073709551615")

static bool read_call(const struct bctr_program *program,
		      const struct counted_call *counted,
		      struct profiled_call *call)
{
	struct bctr_type_row rows[MAX_TARGETS], rest;
	int n = bctr_type_profile_read(&counted->targets, rows, MAX_TARGETS,
				       &rest);

	call->targets = n < 0 ? NULL : calloc(n + 1, sizeof(*call->targets));
	if (!call->targets)
		return false;
	call->shown.pc = counted->pc;
	call->shown.count = call->shown.unrecorded = rest.count;
	for (int i = 0; i < n; i++) {
		char made_up[MADE_UP_SIZE];
		const char *name = bctr_jit_name_target(
			rows[i].key, made_up, sizeof(made_up), (void *)program);

		name = strdup(name ?: "invalid");
		if (!name)
			return false;
		call->targets[call->shown.n_targets++] =
			(struct bctr_profile_target){
				name, rows[i].count,
				bctr_jit_function_with(program, rows[i].key)
			};
		call->shown.count += rows[i].count;
	}
	return true;
}

bool bctr_jit_read_calls(const struct bctr_program *program,
			 const struct counted_function *counted,
			 struct profiled_function *function)
{
	function->calls =
		calloc(counted->n_calls + 1, sizeof(*function->calls));
	if (!function->calls)
		return false;
	function->shown.n_calls = counted->n_calls;
	for (uint32_t i = 0; i < counted->n_calls; i++)
		if (!read_call(program, &counted->calls[i],
			       &function->calls[i]))
			return false;
	return true;
}

// SPDX-License-Identifier: MIT
/*
 * The targets of calls through a register. Each such call has a type profile,
 * whose key is the register, in its function's scope.
 */
#include "lib/jit/opt/opt.h"

#include <stdlib.h>
#include <string.h>

static bool keep_names(struct unit *unit)
{
	const struct bctr_program *program = unit->program;
	struct profiler *profiler = program->profiler;

	profiler->slot_functions =
		calloc(program->n_slots + 1, sizeof(uint32_t));
	profiler->helper_names = calloc(program->n_helpers, sizeof(char *));
	if (!profiler->slot_functions || !profiler->helper_names)
		return false;
	for (uint32_t i = 0; i < unit->n_functions; i++) {
		uint32_t slot = unit->insns[unit->functions[i].first].slot;

		if (slot)
			profiler->slot_functions[slot - 1] = i;
	}
	for (size_t i = 0; i < unit->n_helper_names; i++) {
		const struct helper_name *named = &unit->helper_names[i];
		size_t at = bctr_jit_find_helper(program, named->id) -
			    program->helpers;

		profiler->helper_names[at] = strdup(named->name);
		if (!profiler->helper_names[at])
			return false;
	}
	return true;
}

static int register_call(struct unit *unit, struct op *op)
{
	struct profiler *profiler = unit->program->profiler;
	const struct bctr_type_profile_options options = {
		.size = sizeof(options),
		.label = bctr_jit_name_target,
		.label_arg = unit->program,
	};
	struct counted_function *function =
		&profiler->functions[bctr_jit_function_at(unit, op->insn)];
	struct counted_call *call = &profiler->calls[profiler->n_calls];
	char name[sizeof("call+4294967295")];
	int err;

	if (!function->n_calls++)
		function->calls = call;
	op->target = profiler->n_calls++;
	call->pc = op->insn - function->outline.shown.first_insn;
	snprintf(name, sizeof(name), "call+%u", call->pc);
	err = bctr_scope_type_profile_register(scope_of(function), name,
					       &options, &call->targets);
	return err ? fail_at(unit, op->insn, -err, "%s", bctr_last_error()) : 0;
}

int bctr_jit_register_calls(struct unit *unit)
{
	struct profiler *profiler = unit->program->profiler;
	uint32_t n = 0;
	int err = 0;

	for (uint32_t at = 0; at < unit->n_insns; at++)
		n += unit->ops[at].kind == OP_CALL_INDIRECT;
	if (!n)
		return 0;
	profiler->calls = calloc(n, sizeof(*profiler->calls));
	if (!profiler->calls || !keep_names(unit))
		return fail_memory();
	for (uint32_t at = 0; at < unit->n_insns && !err; at++)
		if (unit->ops[at].kind == OP_CALL_INDIRECT)
			err = register_call(unit, &unit->ops[at]);
	return err;
}

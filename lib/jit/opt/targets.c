// SPDX-License-Identifier: MIT
/*
 * The targets of calls through a register. Each such call has a type profile,
 * whose key is the register, in its function's scope.
 *
 * Searching its rows can cost as much as the call. So if the program takes the
 * address of few functions, their rows are claimed now, in the order of their
 * slots, and the code finds them by index. Only other targets are searched for.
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

static uint32_t n_slot_rows(const struct unit *unit)
{
	uint32_t n = unit->program->n_slots;

	return unit->lowering->features & LOWERS_COUNT_AT &&
			       n <= MAX_SLOT_ROWS ?
		       n :
		       0;
}

static void claim_slot_rows(const struct unit *unit, struct counted_call *call)
{
	const struct bctr_program *program = unit->program;

	/* A profile that is switched off has no rows. */
	if (!call->targets.cells.n)
		return;
	for (uint32_t i = 0; i < n_slot_rows(unit); i++) {
		bctr_id cell = bctr_type_profile_id(
			&call->targets,
			program->first_function + i * sizeof(*program->table));

		if (!i)
			call->first_slot_cell = cell;
	}
}

static int register_call(struct unit *unit, struct op *op)
{
	struct profiler *profiler = unit->program->profiler;
	const struct bctr_type_profile_options options = {
		.size = sizeof(options),
		.label = bctr_jit_name_target,
		.label_arg = unit->program,
		.rows = n_slot_rows(unit) + BCTR_DEFAULT_TYPE_ROWS,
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
	if (err)
		return fail_at(unit, op->insn, -err, "%s", bctr_last_error());
	claim_slot_rows(unit, call);
	return 0;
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

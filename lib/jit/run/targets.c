// SPDX-License-Identifier: MIT
/*
 * The targets of calls through a register. Each such call has a type profile,
 * whose key is the register: a function or helper has one value in all loads.
 */
#include "lib/jit/unit.h"
#include "lib/profile/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TARGETS (BCTR_DEFAULT_TYPE_ROWS + 1) /* with the key 0 */
#define MADE_UP_SIZE sizeof("helper_18446744073709551615")

static uint32_t function_with(const struct bctr_program *program, uint64_t key)
{
	uint64_t offset = key - program->first_function;
	uint64_t slot = offset / sizeof(*program->table);

	if (offset % sizeof(*program->table) || slot >= program->n_slots)
		return NONE;
	return program->profiler->slot_functions[slot];
}

/* A bctr_label_fn, so that dumps have the names too. */
static const char *name_target(uint64_t key, char *buf, size_t cap, void *arg)
{
	const struct bctr_program *program = arg;
	const struct helper *helper = bctr_jit_find_helper(program, key);
	uint32_t function = function_with(program, key);

	if (function != NONE)
		return program->profiler->functions[function].name;
	if (!helper)
		return NULL;
	if (program->profiler->helper_names[helper - program->helpers])
		return program->profiler
			->helper_names[helper - program->helpers];
	snprintf(buf, cap, "helper_%" PRIu64, key);
	return buf;
}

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
		.label = name_target,
		.label_arg = unit->program,
	};
	struct counted_function *function =
		&profiler->functions[bctr_jit_function_at(unit, op->insn)];
	struct counted_call *call = &profiler->calls[profiler->n_calls];
	char name[sizeof(profiler->name) + sizeof(" call 4294967295")];
	int err;

	if (!function->n_calls++)
		function->calls = call;
	op->target = profiler->n_calls++;
	call->pc = op->insn - function->first_insn;
	snprintf(name, sizeof(name), "%s call %u", profiler->name, op->insn);
	err = bctr_type_profile_register(PROFILE_GROUP, name, &options,
					 &call->targets);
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

void bctr_jit_free_calls(struct bctr_program *program)
{
	struct profiler *profiler = program->profiler;

	if (profiler->n_calls)
		bctr_label_release(name_target, program);
	for (size_t i = 0; profiler->helper_names && i < program->n_helpers;
	     i++)
		free(profiler->helper_names[i]);
	free(profiler->helper_names);
	free(profiler->slot_functions);
	free(profiler->calls);
}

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
		const char *name = name_target(
			rows[i].key, made_up, sizeof(made_up), (void *)program);

		name = strdup(name ?: "invalid");
		if (!name)
			return false;
		call->targets[call->shown.n_targets++] =
			(struct bctr_profile_target){
				name, rows[i].count,
				function_with(program, rows[i].key)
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

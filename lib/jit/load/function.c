// SPDX-License-Identifier: MIT
/* Splits a program into functions, and checks that no jump leaves one. */
#include "lib/jit/load/load.h"

#include <inttypes.h>
#include <stdlib.h>

void bctr_jit_locate_error(const struct unit *unit, uint32_t insn)
{
	const char *symbol = NULL;

	for (uint32_t i = insn + 1; i-- && !symbol;)
		symbol = unit->insns[i].symbol;
	if (symbol)
		bctr_explain("instruction %u, in %.48s: %s", insn, symbol,
			     bctr_last_error());
	else
		bctr_explain("instruction %u: %s", insn, bctr_last_error());
}

static int check_target(const struct unit *unit, uint32_t at, const char *what,
			uint32_t first, uint32_t end)
{
	int64_t target = insn_target(&unit->insns[at], at);

	if (target < first || target >= end)
		return malformed(unit, at, "a %s to %" PRId64 ", outside %s",
				 what, target,
				 target < 0 || target >= unit->n_insns ?
					 "the program" :
					 "its function");
	if (unit->insns[target].is_second_half)
		return malformed(unit, at,
				 "a %s to %" PRId64 ", into a wide load", what,
				 target);
	return 0;
}

static int mark_callees(struct unit *unit)
{
	for (uint32_t at = 0; at < unit->n_insns; at++) {
		const struct insn *insn = &unit->insns[at];
		int err;

		if (!insn_is_local_call(insn))
			continue;
		err = check_target(unit, at, "call", 0, unit->n_insns);
		if (err)
			return err;
		unit->insns[insn_target(insn, at)].starts_function = true;
	}
	return 0;
}

static int check_labels(const struct unit *unit, uint32_t at,
			const struct function *function)
{
	const struct insn *insn = &unit->insns[at];

	if (insn->key && insn->is_second_half)
		return malformed(unit, at, "a label lies within a wide load");
	if (insn->loads_table &&
	    (unit->tables[insn->ref].lowest < function->first ||
	     unit->tables[insn->ref].highest >= function->end))
		return malformed(unit, at,
				 "its jump table leads outside its function");
	return 0;
}

static int check_function(const struct unit *unit,
			  const struct function *function)
{
	const struct insn *last = &unit->insns[function->end - 1];

	for (uint32_t at = function->first; at < function->end; at++) {
		int err = check_labels(unit, at, function);

		if (!err && insn_is_jump(&unit->insns[at]))
			err = check_target(unit, at, "jump", function->first,
					   function->end);
		if (err)
			return err;
	}
	if (last->opcode == OPCODE_EXIT || last->opcode == OPCODE_GOTOX ||
	    (insn_is_jump(last) && insn_code(last) == JMP_JA))
		return 0;
	/* clang writes nothing after a call that cannot return. */
	if (unit->is_object &&
	    (last->opcode == OPCODE_CALL || last->opcode == OPCODE_CALLX))
		return 0;
	return malformed(unit, function->end - 1 - last->is_second_half,
			 "control runs off the end of the %s",
			 function->end == unit->n_insns ? "program" :
							  "function");
}

static const char *name_function(const struct unit *unit, uint32_t number,
				 uint32_t first)
{
	char *made_up = unit->program->made_up_names[number];

	if (unit->insns[first].symbol)
		return unit->insns[first].symbol;
	snprintf(made_up, sizeof(*unit->program->made_up_names), "function_%u",
		 first);
	return made_up;
}

int bctr_jit_find_functions(struct unit *unit)
{
	int err = mark_callees(unit);
	uint32_t n = 1, first = 0;

	if (err)
		return err;
	for (uint32_t at = 1; at < unit->n_insns; at++)
		n += unit->insns[at].starts_function;
	unit->functions = calloc(n, sizeof(*unit->functions));
	unit->program->made_up_names =
		calloc(n, sizeof(*unit->program->made_up_names));
	unit->program->function_names = calloc(n, sizeof(struct function_name));
	if (!unit->functions || !unit->program->made_up_names ||
	    !unit->program->function_names)
		return fail_memory();

	for (uint32_t at = 1; at <= unit->n_insns && !err; at++) {
		struct function *function;

		if (at < unit->n_insns && !unit->insns[at].starts_function)
			continue;
		function = &unit->functions[unit->n_functions];
		function->name = name_function(unit, unit->n_functions, first);
		unit->program->function_names[unit->n_functions++] =
			(struct function_name){ function->name, at };
		function->first = first;
		function->end = first = at;
		err = check_function(unit, function);
	}
	unit->program->info.n_insns = unit->n_insns;
	unit->program->info.n_functions = n;
	return err;
}

uint32_t bctr_jit_function_at(const struct unit *unit, uint32_t insn)
{
	uint32_t low = 0, high = unit->n_functions - 1;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (insn < unit->functions[middle].end)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

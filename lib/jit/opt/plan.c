// SPDX-License-Identifier: MIT
/* Records a profiled program's blocks, and registers its counters. */
#include "lib/jit/hash.h"
#include "lib/jit/unit.h"

#include <inttypes.h>
#include <stdlib.h>

int bctr_jit_start_plan(struct unit *unit)
{
	struct plan *plan = calloc(1, sizeof(*plan));

	unit->program->plan = plan;
	if (plan)
		plan->functions =
			calloc(unit->n_functions, sizeof(*plan->functions));
	if (!plan || !plan->functions)
		return fail_memory();
	plan->n_functions = unit->n_functions;
	plan->mode = unit->options.profile;
	plan->hash = unit->hash;
	plan->n_cells = FIRST_FREE_CELL;
	return 0;
}

int bctr_jit_outline(struct unit *unit, struct function *function)
{
	struct planned_function *planned = planned_of(unit, function);

	planned->name = bctr_jit_function_name(unit, function);
	planned->blocks = calloc(function->n_blocks, sizeof(*planned->blocks));
	if (!planned->name || !planned->blocks)
		return fail_memory();
	planned->first_insn = function->first;
	planned->n_blocks = function->n_blocks;

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];

		planned->blocks[i].pc = block->first - function->first;
		planned->blocks[i].n_insns = block->end - block->first;
		for (int exit = 0; exit < N_EXITS; exit++) {
			planned->blocks[i].to[exit] = block->exits[exit].to;
			planned->n_edges += block->exits[exit].to != NONE;
		}
	}
	return 0;
}

/* Of the name and the code, and of all else that decides what a cell means. */
static uint64_t make_key(const struct unit *unit)
{
	const struct bctr_program *program = unit->program;
	uint64_t key = hash_text(unit->hash, program->name ?: "");

	key = hash_word(key, unit->options.profile);
	key = hash_word(key, unit->options.strategy);
	key = hash_word(key, unit->entry);
	key = hash_word(key, program->plan->n_cells);
	for (uint32_t i = 0; i < unit->n_functions; i++) {
		key = hash_word(key, unit->functions[i].first);
		key = hash_word(key,
				unit->insns[unit->functions[i].first].slot);
	}
	for (size_t i = 0; i < program->n_helpers; i++) {
		key = hash_word(key, program->helpers[i].id);
		key = hash_word(key, program->helpers[i].is_safepoint);
	}
	for (size_t i = 0; i < unit->n_helper_names; i++) {
		key = hash_word(key, unit->helper_names[i].id);
		key = hash_text(key, unit->helper_names[i].name);
	}
	return key;
}

/* A file's name may be any bytes. The key tells apart those that look alike. */
static void make_name(const struct unit *unit, char *name, size_t size)
{
	snprintf(name, size, "%.*s@%016" PRIx64, MAX_SHOWN_NAME,
		 unit->program->name ?: "", make_key(unit));
	for (; *name; name++)
		if ((uint8_t)*name < ' ' || (uint8_t)*name > '~')
			*name = '?';
}

int bctr_jit_register_cells(struct unit *unit)
{
	struct plan *plan = unit->program->plan;
	int err;

	make_name(unit, plan->name, sizeof(plan->name));
	err = bctr_family_register(PROFILE_GROUP, plan->name, plan->n_cells,
				   NULL, &plan->cells);
	if (err)
		return bctr_fail(-err, "its profile needs %u counters: %s",
				 plan->n_cells, bctr_last_error());
	return 0;
}

void bctr_jit_free_plan(struct bctr_program *program)
{
	struct plan *plan = program->plan;

	if (!plan)
		return;
	bctr_jit_free_calls(program);
	for (uint32_t i = 0; i < plan->n_functions; i++) {
		struct planned_function *function = &plan->functions[i];

		free(function->name);
		free(function->blocks);
		bctr_probes_free(function->probes);
		free(function->origins);
	}
	free(plan->functions);
	free(plan->stops);
	free(plan);
}

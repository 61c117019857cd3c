// SPDX-License-Identifier: MIT
/* Records a profiled program's blocks, and registers its counters. */
#include "lib/jit/hash.h"
#include "lib/jit/opt/opt.h"

#include <inttypes.h>
#include <stdlib.h>

int bctr_jit_start_profiler(struct unit *unit)
{
	struct profiler *profiler = calloc(1, sizeof(*profiler));

	unit->program->profiler = profiler;
	if (profiler)
		profiler->functions =
			calloc(unit->n_functions, sizeof(*profiler->functions));
	if (!profiler || !profiler->functions)
		return fail_memory();
	profiler->n_functions = unit->n_functions;
	profiler->mode = unit->options.profile;
	profiler->hash = unit->hash;
	profiler->n_cells = FIRST_FREE_CELL;
	return 0;
}

int bctr_jit_outline(struct unit *unit, struct function *function)
{
	struct counted_function *counted = counted_of(unit, function);

	counted->name = function->name;
	counted->blocks = calloc(function->n_blocks, sizeof(*counted->blocks));
	if (!counted->blocks)
		return fail_memory();
	counted->first_insn = function->first;
	counted->n_blocks = function->n_blocks;

	for (uint32_t i = 0; i < function->n_blocks; i++) {
		const struct block *block = &function->blocks[i];

		counted->blocks[i].pc = block->first - function->first;
		counted->blocks[i].n_insns = block->end - block->first;
		for (int exit = 0; exit < N_EXITS; exit++)
			counted->blocks[i].to[exit] = block->exits[exit].to;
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
	key = hash_word(key, program->profiler->n_cells);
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
	struct profiler *profiler = unit->program->profiler;
	int err;

	make_name(unit, profiler->name, sizeof(profiler->name));
	err = bctr_family_register(PROFILE_GROUP, profiler->name,
				   profiler->n_cells, NULL, &profiler->family);
	if (err)
		return bctr_fail(-err, "its profile needs %u counters: %s",
				 profiler->n_cells, bctr_last_error());
	return 0;
}

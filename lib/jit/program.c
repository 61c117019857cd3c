// SPDX-License-Identifier: MIT
/* A program's life: its options, its load and its references. */
#include "lib/jit/unit.h"

#include <benchctr/profile.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_STACK_SIZE ((size_t)8 << 20)
#define MAX_STACK_SIZE ((size_t)4 << 30)
#define STACK_ALIGN 64
#define MAX_OPTIONS_SIZE 4096
/* The options of the first release. */
#define FIRST_OPTIONS_SIZE \
	(offsetof(struct bctr_jit_options, reserved) + sizeof(uint32_t))

typedef int (*reader)(struct unit *unit, const void *bytes, size_t length);

static bool is_zero(const void *bytes, size_t from, size_t to)
{
	while (from < to && !((const char *)bytes)[from])
		from++;
	return from >= to;
}

int bctr_jit_copy_sized(void *ours, size_t our_size, const void *theirs,
			size_t first_size, const char *what)
{
	size_t size = theirs ? *(const size_t *)theirs : 0;

	if (!theirs || (!size && is_zero(theirs, 0, first_size)))
		return 0;
	if (size < sizeof(size_t) || size > MAX_OPTIONS_SIZE)
		return jit_fail(
			NULL, EINVAL,
			"%s: size is %zu; set it to the struct's sizeof", what,
			size);
	if (!is_zero(theirs, our_size, size))
		return jit_fail(NULL, E2BIG,
				"%s: a field is set that needs a newer library",
				what);
	memcpy(ours, theirs, min_size(size, our_size));
	return 0;
}

static int copy_options(struct bctr_jit_options *ours,
			const struct bctr_jit_options *theirs)
{
	int err = bctr_jit_copy_sized(ours, sizeof(*ours), theirs,
				      FIRST_OPTIONS_SIZE, "JIT options");

	if (err)
		return err;
	if (ours->flags)
		return jit_fail(NULL, EINVAL, "JIT options: unknown flags %#x",
				ours->flags);
	if (ours->reserved)
		return jit_fail(NULL, EINVAL, "JIT options: reserved is not 0");
	if (!bctr_profile_mode_name(ours->profile))
		return jit_fail(NULL, EINVAL,
				"JIT options: unknown profile mode %d",
				(int)ours->profile);
	if (!bctr_strategy_name(ours->strategy))
		return jit_fail(NULL, EINVAL,
				"JIT options: unknown strategy %d",
				(int)ours->strategy);
	if (ours->stack_size > MAX_STACK_SIZE)
		return jit_fail(
			NULL, EINVAL,
			"JIT options: a stack of %zu bytes is past the limit of 4 GiB",
			ours->stack_size);
	return 0;
}

static int new_program(struct unit *unit)
{
	const struct bctr_jit_options *options = &unit->options;
	struct bctr_program *program = calloc(1, sizeof(*program));

	if (!program)
		return fail_memory(unit);
	unit->program = program;
	atomic_init(&program->refs, 1);
	program->stack_size =
		options->stack_size ?
			round_up(options->stack_size, STACK_ALIGN) :
			DEFAULT_STACK_SIZE;
	if (options->name) {
		program->name = strdup(options->name);
		if (!program->name)
			return fail_memory(unit);
	}
	return bctr_jit_set_helpers(unit);
}

static void free_unit(struct unit *unit)
{
	for (uint32_t i = 0; i < unit->n_functions; i++)
		free(unit->functions[i].blocks);
	free(unit->functions);
	free(unit->helper_names);
	free(unit->symbols);
	free(unit->insns);
	free(unit->ops);
	free(unit->live);
	free(unit->items);
}

static int load(reader read, const void *bytes, size_t length,
		const struct bctr_jit_options *options,
		struct bctr_program **program)
{
	struct unit unit = { .lowering = bctr_host_lowering() };
	int err;

	if (!program)
		return jit_fail(NULL, EINVAL,
				"the place for the program is NULL");
	*program = NULL;
	if (!bytes && length)
		return jit_fail(NULL, EINVAL, "the program's bytes are NULL");
	if (!unit.lowering)
		return jit_fail(NULL, ENOTSUP,
				"there is no JIT for this processor");

	err = copy_options(&unit.options, options);
	if (!err)
		err = new_program(&unit);
	if (!err)
		err = read(&unit, bytes, length);
	if (!err)
		err = bctr_jit_compile(&unit);
	free_unit(&unit);
	if (err)
		bctr_jit_free(unit.program);
	else
		*program = unit.program;
	return err;
}

int bctr_jit_load(const void *insns, size_t length,
		  const struct bctr_jit_options *options,
		  struct bctr_program **program)
{
	return load(bctr_jit_read_array, insns, length, options, program);
}

int bctr_jit_load_elf(const void *object, size_t length,
		      const struct bctr_jit_options *options,
		      struct bctr_program **program)
{
	return load(bctr_jit_read_elf, object, length, options, program);
}

struct bctr_program *bctr_jit_ref(struct bctr_program *program)
{
	if (program)
		atomic_fetch_add_explicit(&program->refs, 1,
					  memory_order_relaxed);
	return program;
}

void bctr_jit_free(struct bctr_program *program)
{
	/* Orders each run before the unmapping. Pairs with itself. */
	if (!program || atomic_fetch_sub_explicit(&program->refs, 1,
						  memory_order_acq_rel) != 1)
		return;
	bctr_jit_unmap(&program->code);
	bctr_jit_unmap(&program->data);
	for (uint32_t i = 0; i < program->n_function_names; i++)
		free(program->function_names[i]);
	free(program->function_names);
	free(program->polled_edges);
	bctr_jit_free_plan(program);
	free(program->table);
	free(program->helpers);
	free(program->name);
	free(program);
}

const struct bctr_program_info *
bctr_jit_info(const struct bctr_program *program)
{
	return program ? &program->info : NULL;
}

const struct bctr_polled_edge *
bctr_jit_polled_edge(const struct bctr_program *program, uint32_t index)
{
	if (!program || index >= program->info.n_polled_edges)
		return NULL;
	return &program->polled_edges[index];
}

// SPDX-License-Identifier: MIT
#include "tests/jit/profiled.h"

#include <stdlib.h>

struct bctr_jit_options profiled_options(enum bctr_strategy strategy)
{
	struct bctr_jit_options options = options_for(strategy);

	options.profile = BCTR_PROFILE_BOTH;
	return options;
}

struct bctr_program *must_load_with(const struct bytecode *code,
				    const struct bctr_jit_options *options)
{
	struct bctr_program *program;

	if (try_load(code, options, &program))
		ck_abort_msg("not loaded: %s", bctr_last_error());
	return program;
}

struct bctr_program *load_object_with(const char *stem, int compiler,
				      const struct bctr_jit_options *options)
{
	struct bctr_program *program;
	struct object object;

	if (!read_object(&object, stem, compiler))
		return NULL;
	assert_ok(bctr_jit_load_elf(object.bytes, object.size, options,
				    &program));
	free(object.bytes);
	return program;
}

struct bctr_profile *must_read(const struct bctr_program *program,
			       enum bctr_profile_mode mode)
{
	const struct bctr_profile_options options = { .size = sizeof(options),
						      .mode = mode };
	struct bctr_profile *profile;

	if (bctr_profile_read(program, &options, &profile))
		ck_abort_msg("not read: %s", bctr_last_error());
	return profile;
}

void run_on_threads(int n, void *(*run)(void *), void *arg)
{
	pthread_t threads[MAX_THREADS];

	for (int i = 0; i < n; i++)
		threads[i] = start_thread(run, arg);
	for (int i = 0; i < n; i++)
		join_thread(threads[i]);
}

static void compare(uint64_t direct, uint64_t derived, const char *label,
		    const char *function, const char *what, uint32_t index)
{
	if (direct != derived)
		ck_abort_msg("%s: %s %u of %s counted %" PRIu64 ", but %" PRIu64
			     " was derived",
			     label, what, index, function, direct, derived);
}

static uint64_t compare_functions(const struct bctr_profile_function *direct,
				  const struct bctr_profile_function *derived,
				  const char *label)
{
	uint64_t sum = 0;

	compare(direct->entries, derived->entries, label, direct->name,
		"the entry to block", 0);
	for (uint32_t i = 0; i < direct->n_blocks; i++) {
		sum += bctr_profile_get_block(direct, i)->count;
		compare(bctr_profile_get_block(direct, i)->count,
			bctr_profile_get_block(derived, i)->count, label,
			direct->name, "block", i);
	}
	for (uint32_t i = 0; i < direct->n_edges; i++)
		compare(bctr_profile_get_edge(direct, i)->count,
			bctr_profile_get_edge(derived, i)->count, label,
			direct->name, "edge", i);
	return sum;
}

uint64_t assert_modes_agree(const struct bctr_program *program,
			    const char *label)
{
	struct bctr_profile *direct = must_read(program, BCTR_PROFILE_BLOCKS);
	struct bctr_profile *derived = must_read(program, BCTR_PROFILE_EDGES);
	uint64_t sum = 0;

	if (bctr_profile_get_info(direct)->flags ||
	    bctr_profile_get_info(derived)->flags)
		ck_abort_msg("%s: an estimate, with no run under way", label);
	for (uint32_t i = 0; i < bctr_profile_get_info(direct)->n_functions;
	     i++)
		sum += compare_functions(bctr_profile_get_function(direct, i),
					 bctr_profile_get_function(derived, i),
					 label);
	bctr_profile_free(direct);
	bctr_profile_free(derived);
	return sum;
}

// SPDX-License-Identifier: MIT
/* Helpers: the built-in ones and the host's, by number and by name. */
#include "lib/jit/load/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define CLOCK_HELPER 5 /* as in Linux */

static void *pointer(uint64_t reg)
{
	return (void *)(uintptr_t)reg; /* NOLINT(performance-no-int-to-ptr) */
}

static uint64_t read_clock(uint64_t r1, uint64_t r2, uint64_t r3, uint64_t r4,
			   uint64_t r5)
{
	return clock_ns(CLOCK_MONOTONIC);
}

/* For memcpy too, as clang calls that to assign a struct to itself. */
uint64_t bctr_jit_move(uint64_t to, uint64_t from, uint64_t length, uint64_t r4,
		       uint64_t r5)
{
	if (length)
		memmove(pointer(to), pointer(from), length);
	return to;
}

uint64_t bctr_jit_fill(uint64_t to, uint64_t byte, uint64_t length, uint64_t r4,
		       uint64_t r5)
{
	if (length)
		memset(pointer(to), (uint8_t)byte, length);
	return to;
}

uint64_t bctr_jit_compare(uint64_t a, uint64_t b, uint64_t length, uint64_t r4,
			  uint64_t r5)
{
	return length ? (int64_t)memcmp(pointer(a), pointer(b), length) : 0;
}

static const struct bctr_helper built_in[] = {
	{ .fn = read_clock, .number = CLOCK_HELPER },
	{ .fn = bctr_jit_move, .name = "memcpy", .number = -1 },
	{ .fn = bctr_jit_move, .name = "memmove", .number = -1 },
	{ .fn = bctr_jit_fill, .name = "memset", .number = -1 },
	{ .fn = bctr_jit_compare, .name = "memcmp", .number = -1 },
};

static int by_id(const void *a, const void *b)
{
	const struct helper *x = a, *y = b;

	return (x->id > y->id) - (x->id < y->id);
}

static int by_name(const void *a, const void *b)
{
	const struct helper_name *x = a, *y = b;

	return strcmp(x->name, y->name);
}

static int check_helper(const struct bctr_helper *helper, size_t index)
{
	const char *fault = NULL;

	if (!helper->fn)
		fault = "has no function";
	else if (helper->flags & ~BCTR_HELPER_SAFEPOINT)
		fault = "has unknown flags";
	else if (helper->reserved[0] || helper->reserved[1])
		fault = "has a reserved field that is not 0";
	else if (helper->name ? !*helper->name : helper->number < 0)
		fault = "needs a number, or a name that is not empty";
	return fault ? bctr_fail(EINVAL, "JIT options: helpers[%zu] %s", index,
				 fault) :
		       0;
}

static bool is_replaced(const struct bctr_helper *ours,
			const struct bctr_jit_options *options)
{
	for (size_t i = 0; i < options->n_helpers; i++) {
		const struct bctr_helper *theirs = &options->helpers[i];

		if (ours->name ?
			    theirs->name && !strcmp(ours->name, theirs->name) :
			    ours->number == theirs->number)
			return true;
	}
	return false;
}

static void add_helper(struct unit *unit, const struct bctr_helper *helper)
{
	struct bctr_program *program = unit->program;
	uint64_t id = helper->number;

	if (helper->name && helper->number <= 0)
		id = FIRST_NAMED_HELPER + program->n_helpers;
	program->helpers[program->n_helpers++] =
		(struct helper){ id, helper->fn,
				 helper->flags & BCTR_HELPER_SAFEPOINT };
	if (helper->name)
		unit->helper_names[unit->n_helper_names++] =
			(struct helper_name){ helper->name, id };
}

static int sort_helpers(struct unit *unit)
{
	struct helper *helpers = unit->program->helpers;
	struct helper_name *names = unit->helper_names;

	qsort(helpers, unit->program->n_helpers, sizeof(*helpers), by_id);
	for (size_t i = 1; i < unit->program->n_helpers; i++)
		if (!by_id(&helpers[i - 1], &helpers[i]))
			return bctr_fail(
				EINVAL,
				"JIT options: two helpers have the number %" PRIu64,
				helpers[i].id);

	qsort(names, unit->n_helper_names, sizeof(*names), by_name);
	for (size_t i = 1; i < unit->n_helper_names; i++)
		if (!by_name(&names[i - 1], &names[i]))
			return bctr_fail(
				EINVAL, "JIT options: two helpers are named %s",
				names[i].name);
	return 0;
}

int bctr_jit_set_helpers(struct unit *unit)
{
	const struct bctr_jit_options *options = &unit->options;
	size_t most = options->n_helpers + ARRAY_SIZE(built_in);

	if (options->n_helpers && !options->helpers)
		return bctr_fail_null("JIT options: helpers");
	if (options->n_helpers > INT32_MAX)
		return bctr_fail(EINVAL, "JIT options: too many helpers");
	unit->program->helpers = calloc(most, sizeof(struct helper));
	unit->helper_names = calloc(most, sizeof(struct helper_name));
	if (!unit->program->helpers || !unit->helper_names)
		return fail_memory();

	for (size_t i = 0; i < options->n_helpers; i++) {
		int err = check_helper(&options->helpers[i], i);

		if (err)
			return err;
		add_helper(unit, &options->helpers[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(built_in); i++)
		if (!is_replaced(&built_in[i], options))
			add_helper(unit, &built_in[i]);
	return sort_helpers(unit);
}

const struct helper *bctr_jit_find_helper(const struct bctr_program *program,
					  uint64_t id)
{
	struct helper key = { .id = id };

	return bsearch(&key, program->helpers, program->n_helpers, sizeof(key),
		       by_id);
}

const struct helper *bctr_jit_helper_named(const struct unit *unit,
					   const char *name)
{
	const struct helper_name key = { .name = name }, *found;

	found = bsearch(&key, unit->helper_names, unit->n_helper_names,
			sizeof(key), by_name);
	return found ? bctr_jit_find_helper(unit->program, found->id) : NULL;
}

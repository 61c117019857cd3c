/* SPDX-License-Identifier: MIT */
/*
 * A *profiler* is what a profiled program keeps from its load: a scope for it
 * and for each function, and their blocks as they were written.
 */
#ifndef LIB_JIT_PROFILER_H
#define LIB_JIT_PROFILER_H

#include "lib/jit/program.h"
#include "lib/listing/profile.h"

#include <benchctr/probe.h>
#include <benchctr/scope.h>

#define NONE BCTR_FLOW_NONE
#define PROFILE_GROUP "profile"
#define BLOCK_LABEL "+%u" /* of its pc */
#define NO_CELL 0 /* the sink, so that what is zeroed counts nothing */

enum exit {
	EXIT_NEXT, /* it does not jump */
	EXIT_TAKEN, /* it jumps */
	N_EXITS
};

#define MAX_SLOT_ROWS 56

/* A call through a register. */
struct counted_call {
	uint32_t pc;
	struct bctr_type_profile targets;
	bctr_id first_slot_cell; /* if each slot has a row, or else NO_CELL */
};

/* One way to count a function. Its graph may have copies of a block. */
struct counted_graph {
	struct bctr_scope *scope;
	struct bctr_probes *probes;
	uint32_t *origins; /* by copy: its block */
	uint32_t n_copies;
};

struct counted_function {
	struct profiled_function outline; /* with no counts or calls */
	struct frame frame;
	struct counted_graph direct, derived; /* as the mode has them */
	const struct counted_call *calls; /* its part of the profiler's */
	uint32_t n_calls;
};

/* An op at which a frame can be abandoned. */
struct abandon_point {
	uint32_t end; /* in the code */
	uint32_t function;
	bctr_id cell; /* to count it in, or NO_CELL */
};

struct profiler {
	enum bctr_profile_mode mode;
	uint64_t hash;
	struct bctr_scope *scope; /* NULL if the group is switched off */
	bctr_id runs_begun, runs_ended;

	struct counted_function *functions;
	uint32_t n_functions;
	struct abandon_point *abandon_points; /* in order */
	size_t n_abandon_points;

	struct counted_call *calls;
	uint32_t n_calls;
	/* To name their targets by. NULL if there are no calls. */
	uint32_t *slot_functions;
	char **helper_names; /* as the program's helpers go; any may be NULL */
};

static inline struct bctr_scope *
scope_of(const struct counted_function *function)
{
	return function->derived.scope ?: function->direct.scope;
}

/* The function whose address a program holds as `key`, or NONE. */
uint32_t bctr_jit_function_with(const struct bctr_program *program,
				uint64_t key);
/* A bctr_label_fn of the program `arg`, so that dumps have the names too. */
const char *bctr_jit_name_target(uint64_t key, char *buf, size_t cap,
				 void *arg);
/* The program's helpers must still be there. */
void bctr_jit_free_profiler(struct bctr_program *program);

#endif

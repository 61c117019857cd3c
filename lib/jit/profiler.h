/* SPDX-License-Identifier: MIT */
/*
 * A *profiler* is what a profiled program keeps from its load: its blocks as
 * they were written, and what each counter means. The counters are the *cells*
 * of one family.
 */
#ifndef LIB_JIT_PROFILER_H
#define LIB_JIT_PROFILER_H

#include "lib/jit/program.h"

#include <benchctr/probe.h>
#include <benchctr/type_profile.h>

#define NONE BCTR_FLOW_NONE
#define PROFILE_GROUP "profile"
/* Bytes of the program's name, in the names of its counters. */
#define MAX_SHOWN_NAME 200

enum {
	NO_CELL, /* so that what is zeroed counts nothing */
	CELL_RUNS_BEGUN,
	CELL_RUNS_ENDED,
	FIRST_FREE_CELL
};

enum exit {
	EXIT_NEXT, /* it does not jump */
	EXIT_TAKEN, /* it jumps */
	N_EXITS
};

struct counted_block {
	uint32_t pc, n_insns;
	uint32_t to[N_EXITS]; /* or NONE */
	uint32_t cell, exit_cells[N_EXITS]; /* that count them directly */
};

/* A call through a register. */
struct counted_call {
	uint32_t pc;
	struct bctr_type_profile targets;
};

struct counted_function {
	const char *name;
	uint32_t first_insn;
	struct frame frame;
	struct counted_block *blocks;
	uint32_t n_blocks;
	uint32_t entry_cell;
	const struct counted_call *calls; /* its part of the profiler's */
	uint32_t n_calls;

	/* These are of the unrolled graph, where a block may have copies. */
	struct bctr_probes *probes;
	uint32_t first_probe_cell;
	uint32_t *origins; /* by copy: its block */
	uint32_t n_copies;
};

/* An op at which a frame can be abandoned. */
struct abandon_point {
	uint32_t end; /* in the code */
	uint32_t function;
	uint32_t cell; /* to count it in, or NO_CELL */
};

struct profiler {
	enum bctr_profile_mode mode;
	uint64_t hash;
	char name[MAX_SHOWN_NAME + sizeof("@0123456789abcdef")];
	struct bctr_family family;
	uint32_t n_cells;
	uint32_t n_direct_cells, n_probe_cells;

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

static inline bctr_id id_of_cell(const struct profiler *profiler, uint32_t cell)
{
	return bctr_family_id(&profiler->family, cell);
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

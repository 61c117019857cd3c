/* SPDX-License-Identifier: MIT */
/* What outlives a load. Nothing but `refs` changes after it. */
#ifndef LIB_JIT_PROGRAM_H
#define LIB_JIT_PROGRAM_H

#include "arch/lower.h"
#include "lib/base/error.h"

#include <benchctr/counter.h>
#include <benchctr/jit.h>
#include <stdatomic.h>
#include <string.h>

#define MAX_NAME_IN_ERROR 80

/*
 * The ids of helpers that have only a name lie far from any number or pointer,
 * so that a call through a stray value fails instead of reaching one.
 */
#define FIRST_NAMED_HELPER UINT64_C(0xbc7e5a3100000000)

struct helper {
	uint64_t id; /* what a program holds as its address */
	bctr_helper_fn fn;
	bool is_safepoint;
};

/* Why a run ended at one of its own instructions. */
enum fault {
	FAULT_TRAP,
	FAULT_BAD_JUMP,
	FAULT_DEAD_END, /* a call returned, and no code follows it */
	N_FAULTS
};

/* It is above 0, and any other status of a run is a negative errno. */
static inline int32_t fault_status(enum fault fault, uint32_t insn)
{
	return 1 + fault + N_FAULTS * insn;
}

struct function_name {
	const char *name;
	uint32_t end; /* of its instructions */
};

struct mapping {
	uint8_t *start;
	size_t length;
};

struct bctr_program {
	atomic_size_t refs;
	struct bctr_program_info info;
	char *name; /* or NULL */

	struct mapping code, data;
	uint64_t (*enter_run)(struct run *run);
	uintptr_t entry, leave;
	size_t stack_size;

	struct helper *helpers; /* in order of id */
	size_t n_helpers;
	/*
	 * A program holds a function's address as first_function plus the
	 * offset of its slot here. Data can so be linked before there is code,
	 * a bad address is caught, and each load of a program sees the same.
	 * After the slots come the cases of its jumps through registers.
	 */
	uintptr_t *table;
	uint32_t n_slots;
	uint64_t first_function;

	struct profiler *profiler; /* NULL unless it is profiled */

	char *sources; /* the strings that hold its files' names, or NULL */
	size_t sources_size;

	struct bctr_polled_edge *polled_edges;
	struct function_name *function_names;
	/* Functions' names point into these. */
	char *symbols; /* a copy of the object's table of strings */
	char (*made_up_names)[sizeof("function_4294967295")];
};

/* Returns `err`, and starts its sentence with the program's name, if any. */
static inline int name_error(const struct bctr_program *program, int err)
{
	const char *name = program->name;

	if (!err || !name)
		return err;
	/* A long name must leave room for the cause. A path's end says most. */
	if (strlen(name) > MAX_NAME_IN_ERROR)
		name += strlen(name) - MAX_NAME_IN_ERROR;
	while ((*name & 0xc0) == 0x80)
		name++;
	bctr_explain("%s: %s", name, bctr_last_error());
	return err;
}

/* "FUNCTION [PROGRAM]", for perf and for its scope. */
static inline void full_name(const struct bctr_program *program,
			     const char *function, char name[BCTR_MAX_NAME + 1])
{
	if (program->name)
		snprintf(name, BCTR_MAX_NAME + 1, "%s [%s]", function,
			 basename(program->name));
	else
		snprintf(name, BCTR_MAX_NAME + 1, "%s", function);
}

/* helper.c. NULL if there is none. */
const struct helper *bctr_jit_find_helper(const struct bctr_program *program,
					  uint64_t id);

/* memory.c. Those that can fail return a negative errno, and explain it. */

/* Zeroed and writable. */
int bctr_jit_map(struct mapping *mapping, size_t length);
void bctr_jit_unmap(struct mapping *mapping);
/* The first `length` bytes, which are whole pages, become read-only. */
int bctr_jit_seal_data(struct mapping *mapping, size_t length);
/* It becomes executable, and is never writable again. */
int bctr_jit_seal_code(struct mapping *mapping, int more_protection);

struct stack {
	struct mapping frames;
	struct mapping shadow; /* if the thread has a shadow stack */
};

/* A stack with `size` bytes for frames at its end, and a reserve below them. */
int bctr_jit_take_stack(struct stack *stack, size_t size);
void bctr_jit_return_stack(struct stack *stack);

#endif

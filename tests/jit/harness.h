/* SPDX-License-Identifier: MIT */
/* What the suites of the JIT share. All goes through its public header. */
#ifndef TESTS_JIT_HARNESS_H
#define TESTS_JIT_HARNESS_H

#include "tests/jit/interpreter.h"
#include "tests/support/support.h"

#include <benchctr/jit.h>
#include <errno.h>
#include <inttypes.h>

#define STRATEGIES 4

bool emulated(void);

/* An emulator gets less work, and so does a build that is instrumented. */
bool is_slow(void);
#define ROUNDS(native, fewer) (is_slow() ? (fewer) : (native))

/* A constant program, which is not to be freed. */
#define BYTECODE(...)                                             \
	{                                                         \
		.insns = (struct insn[]){ __VA_ARGS__ },          \
		.count = sizeof((struct insn[]){ __VA_ARGS__ }) / \
			 sizeof(struct insn)                      \
	}

/* With the interpreter's two helpers. */
struct bctr_jit_options options_for(enum bctr_strategy strategy);

int try_load(const struct bytecode *code,
	     const struct bctr_jit_options *options,
	     struct bctr_program **program);
struct bctr_program *must_load(const struct bytecode *code,
			       enum bctr_strategy strategy);
uint64_t must_run(struct bctr_program *program, void *memory, size_t size);

/* Loads with the default strategy, runs and frees. */
uint64_t run_once(const struct bytecode *code, void *memory, size_t size);

/*
 * The JIT and the interpreter, starting from the same memory at the same
 * address, must end with the same memory and result. `label` says which case.
 */
void assert_agrees(const struct bytecode *code, enum bctr_strategy strategy,
		   void *memory, size_t size, const char *label);

/* The last error holds "instruction N". */
void assert_names_instruction(size_t index);

/* Leaves rubbish or zeros in every register that a call may change. */
void scramble_registers(void);

/* A run on a thread of its own. The program starts by setting memory[0]. */
struct background_run {
	struct bctr_program *program;
	uint64_t memory[4];
	pthread_t thread;
	int32_t tid;
	int status;
	uint64_t result;
};

void start_run(struct background_run *run, struct bctr_program *program);
void wait_for_word(const uint64_t *word, uint64_t at_least);

/* Returns once the run has ended with -ECANCELED. */
void cancel_run(struct background_run *run);

/* What make has compiled to BPF, with clang, clang 19 and the newest clang. */
#define COMPILERS 3
#define NEWEST_COMPILER (COMPILERS - 1)

struct object {
	unsigned char *bytes; /* to be freed */
	size_t size;
};

/* With its jump tables and its links, laid out as clang does. */
struct object make_object(const struct bytecode *code);

/* `stem` is as in "examples/bpf/sort". Reports a skip if it returns false. */
bool read_object(struct object *object, const char *stem, int compiler);
struct bctr_program *must_load_object(const struct object *object,
				      const char *entry,
				      enum bctr_strategy strategy);

#endif

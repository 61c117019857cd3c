// SPDX-License-Identifier: MIT
/*
 * Profiles of runs that end: each way against the other, and the interpreter.
 */
#include "examples/bpf/native/list.h"
#include "tests/jit/generator.h"
#include "tests/jit/profiled.h"

#include <stdio.h>
#include <stdlib.h>

#define PROGRAMS ROUNDS(200, 60)
#define RUNS 4 /* on each thread, from different memory */
#define MEMORY_WORDS (GENERATED_MEMORY / 8)
#define EXAMPLE_MEMORY 32768

struct job {
	struct bctr_program *program;
	uint64_t results[RUNS];
};

static void fill_memory(uint64_t *memory, uint64_t seed)
{
	for (int i = 0; i < MEMORY_WORDS; i++)
		memory[i] = next_random(&seed);
}

static void *run_generated(void *arg)
{
	const struct job *job = arg;
	uint64_t memory[MEMORY_WORDS];

	for (int run = 0; run < RUNS; run++) {
		fill_memory(memory, run);
		if (must_run(job->program, memory, sizeof(memory)) !=
		    job->results[run])
			ck_abort_msg("counting has changed a result");
	}
	return NULL;
}

static uint64_t count_table_jumps(const struct trace *trace, size_t from,
				  size_t to)
{
	uint64_t count = 0;

	for (size_t i = 0; i < trace->n_table_jumps; i++)
		count += trace->table_jumps[i].from == from &&
			 trace->table_jumps[i].to == to;
	return count;
}

static bool is_as_traced(const struct bctr_profile_function *function,
			 const struct trace *trace, uint64_t threads)
{
	const struct bctr_profile_block *block;
	const struct bctr_profile_edge *edge;

	for (uint32_t i = 0; (block = bctr_profile_get_block(function, i)); i++)
		if (block->count !=
		    threads * trace->begun[function->first_insn + block->pc])
			return false;
	for (uint32_t i = 0; (edge = bctr_profile_get_edge(function, i)); i++) {
		const struct bctr_profile_block *from =
			bctr_profile_get_block(function, edge->from);
		uint32_t first = function->first_insn + from->pc;
		uint32_t last = first + from->n_insns - 1;
		uint32_t to = function->first_insn +
			      bctr_profile_get_block(function, edge->to)->pc;
		uint64_t count = trace->jumped[last] +
				 count_table_jumps(trace, last, to);

		if (!(edge->flags & BCTR_PROFILE_EDGE_JUMPS))
			count = trace->begun[first] - count;
		if (edge->count != threads * count)
			return false;
	}
	return true;
}

static void check_generated(int seed, enum bctr_profile_mode mode, int threads)
{
	struct bctr_jit_options options = options_for(seed % STRATEGIES);
	const struct bctr_profile_function *function;
	uint64_t memory[MEMORY_WORDS];
	struct bytecode code = { 0 };
	struct bctr_profile *profile;
	struct trace trace = { 0 };
	struct job job;

	generate_program(&code, seed);
	trace.begun = calloc(code.count, sizeof(uint64_t));
	trace.jumped = calloc(code.count, sizeof(uint64_t));
	for (int run = 0; run < RUNS; run++) {
		fill_memory(memory, run);
		job.results[run] =
			interpret_traced(&code, memory, sizeof(memory), &trace);
	}
	options.profile = mode;
	job.program = must_load_with(&code, &options);
	run_on_threads(threads, run_generated, &job);
	if (mode == BCTR_PROFILE_BOTH)
		assert_modes_agree(job.program, "a random program");

	profile = must_read(job.program, BCTR_PROFILE_NONE);
	bctr_jit_free(job.program);
	ck_assert_uint_eq(bctr_profile_get_info(profile)->runs,
			  (uint64_t)threads * RUNS);
	for (uint32_t i = 0; (function = bctr_profile_get_function(profile, i));
	     i++)
		if (!is_as_traced(function, &trace, threads))
			ck_abort_msg("seed %d: %s differs", seed,
				     function->name);
	bctr_profile_free(profile);
	free(trace.begun);
	free(trace.jumped);
	free(trace.table_jumps);
	free_bytecode(&code);
}

START_TEST(random_programs_count_as_the_interpreter_does)
{
	for (int seed = _i * PROGRAMS; seed < (_i + 1) * PROGRAMS; seed++)
		check_generated(seed, BCTR_PROFILE_BLOCKS + _i / 2,
				THREADS_OF(_i));
}
END_TEST

static void *run_example(void *arg)
{
	const struct job *job = arg;
	void *memory = calloc(1, EXAMPLE_MEMORY);

	ck_assert_uint_eq(must_run(job->program, memory, EXAMPLE_MEMORY),
			  job->results[0]);
	free(memory);
	return NULL;
}

START_TEST(example_counts_the_same_both_ways)
{
	static uint64_t memory[EXAMPLE_MEMORY / 8];
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	const struct example *example = &examples[_i / COMPILERS];
	struct job job = { .results = {
				   example->entry(memory, sizeof(memory)) } };
	uint64_t once, all;
	char stem[64];

	snprintf(stem, sizeof(stem), "examples/bpf/%s", example->name);
	job.program = load_object_with(stem, _i % COMPILERS, &options);
	if (!job.program)
		return;
	run_on_threads(1, run_example, &job);
	once = assert_modes_agree(job.program, stem);
	ck_assert_uint_gt(once, 100);
	run_on_threads(MAX_THREADS, run_example, &job);
	all = assert_modes_agree(job.program, stem);
	/* The bank's threads share accounts, and retry when they collide. */
	if (strcmp(example->name, "bank") != 0)
		ck_assert_uint_eq(all, (1 + MAX_THREADS) * once);
	bctr_jit_free(job.program);
}
END_TEST

/* Enough for cold code, with its detours, to be put down many times. */
START_TEST(long_function_counts_the_same_both_ways)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	const uint64_t loops = 20000, trips = 20;
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put_imm(&code, ALU64 | MOV, R0, 0);
	for (uint64_t i = 0; i < loops; i++) {
		put_reg(&code, ALU64 | MOV, R3, R2);
		put(&code, JMP | JSET | K, R3, 0, 1, 1);
		put_imm(&code, ALU64 | ADD, R0, 1);
		put_imm(&code, ALU64 | SUB, R3, 1);
		put(&code, JMP | JNE | K, R3, 0, -4, 0);
	}
	put_exit(&code);
	program = must_load_with(&code, &options);
	ck_assert_uint_eq(must_run(program, NULL, trips), loops * trips / 2);
	ck_assert_uint_eq(assert_modes_agree(program, "many loops"),
			  loops * (1 + 2 * trips + trips / 2) + 1);
	bctr_jit_free(program);
	free_bytecode(&code);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(
		tests, random_programs_count_as_the_interpreter_does, 0, 6);
	tcase_add_loop_test(tests, example_counts_the_same_both_ways, 0,
			    COMPILERS * n_examples);
	tcase_add_test(tests, long_function_counts_the_same_both_ways);
}

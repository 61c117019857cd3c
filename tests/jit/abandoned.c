// SPDX-License-Identifier: MIT
/* Profiles of runs that are cancelled, run out of stack or fail. */
#include "examples/bpf/native/list.h"
#include "tests/jit/generator.h"
#include "tests/jit/profiled.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROGRAMS ROUNDS(400, 100)
#define RUNS 12 /* on each thread */
#define CANCELS 3 /* likewise */
#define MEMORY_WORDS (GENERATED_MEMORY / 8)
#define EXAMPLE_MEMORY 32768

static uint64_t cancelled_runs, overflowed_runs;
static __thread uint64_t luck;

static int run_and_tally(struct bctr_program *program, void *memory,
			 size_t size)
{
	int status = bctr_jit_run(program, memory, size, NULL);

	if (status == -ECANCELED)
		__atomic_fetch_add(&cancelled_runs, 1, __ATOMIC_RELAXED);
	else if (status == -EOVERFLOW)
		__atomic_fetch_add(&overflowed_runs, 1, __ATOMIC_RELAXED);
	else if (status)
		ck_abort_msg("%s", bctr_last_error());
	return status;
}

/* The run ends at the next poll: this call's, a loop's or a function's. */
static uint64_t cancel_at_times(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
				uint64_t e)
{
	if (next_random(&luck) % 4 == 0 && bctr_thread_cancel(gettid()))
		ck_abort_msg("%s", bctr_last_error());
	return next_random(&luck);
}

static void *run_generated(void *program)
{
	static uint64_t threads;
	uint64_t memory[MEMORY_WORDS];

	luck = __atomic_fetch_add(&threads, 1, __ATOMIC_RELAXED) << 32;
	for (int run = 0; run < RUNS; run++) {
		for (int i = 0; i < MEMORY_WORDS; i++)
			memory[i] = next_random(&luck);
		run_and_tally(program, memory, sizeof(memory));
	}
	return NULL;
}

START_TEST(random_programs_are_abandoned_anywhere)
{
	static const struct bctr_helper helpers[] = {
		{ .fn = cancel_at_times, .number = HELPER_PLAIN },
		{ .fn = cancel_at_times,
		  .number = HELPER_SAFEPOINT,
		  .flags = BCTR_HELPER_SAFEPOINT },
	};
	static const size_t stacks[] = { 0, 0, 0, 1024, 5000, 10000, 40000 };

	for (int seed = _i * PROGRAMS; seed < (_i + 1) * PROGRAMS; seed++) {
		struct bctr_jit_options options =
			profiled_options(seed % STRATEGIES);
		struct bytecode code = { 0 };
		struct bctr_program *program;
		char label[32];

		options.helpers = helpers;
		options.stack_size = stacks[seed % ARRAY_SIZE(stacks)];
		generate_program(&code, seed);
		program = must_load_with(&code, &options);
		run_on_threads(THREADS_OF(_i), run_generated, program);
		snprintf(label, sizeof(label), "seed %d", seed);
		assert_modes_agree(program, label);
		bctr_jit_free(program);
		free_bytecode(&code);
	}
	ck_assert_uint_gt(cancelled_runs, PROGRAMS / 2);
	ck_assert_uint_gt(overflowed_runs, PROGRAMS / 2);
}
END_TEST

struct victim {
	struct bctr_program *program;
	pthread_t thread;
	int32_t tid; /* 0 before it starts, and -1 once it is done */
};

static void *run_until_cancelled(void *arg)
{
	struct victim *victim = arg;
	void *memory = calloc(1, EXAMPLE_MEMORY);

	__atomic_store_n(&victim->tid, gettid(), __ATOMIC_RELAXED);
	for (int left = CANCELS; left;)
		left -= run_and_tally(victim->program, memory,
				      EXAMPLE_MEMORY) == -ECANCELED;
	__atomic_store_n(&victim->tid, -1, __ATOMIC_RELAXED);
	free(memory);
	return NULL;
}

static void cancel_at_random(struct bctr_program *program, int n_threads)
{
	struct victim victims[MAX_THREADS];

	for (int i = 0; i < n_threads; i++) {
		victims[i] = (struct victim){ .program = program };
		victims[i].thread =
			start_thread(run_until_cancelled, &victims[i]);
	}
	for (int n_done = 0; n_done < n_threads;) {
		usleep(next_random(&luck) % 500);
		n_done = 0;
		for (int i = 0; i < n_threads; i++) {
			int32_t tid = __atomic_load_n(&victims[i].tid,
						      __ATOMIC_RELAXED);

			n_done += tid < 0;
			/* It fails between runs, and is then tried again. */
			if (tid > 0)
				bctr_thread_cancel(tid);
		}
	}
	for (int i = 0; i < n_threads; i++)
		join_thread(victims[i].thread);
}

static struct bctr_program *load_example(int number, size_t stack_size)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	char stem[64];

	options.stack_size = stack_size;
	snprintf(stem, sizeof(stem), "examples/bpf/%s", examples[number].name);
	return load_object_with(stem, 0, &options);
}

START_TEST(example_is_cancelled_at_random_moments)
{
	struct bctr_program *program = load_example(_i / 2, 0);

	if (!program)
		return;
	cancel_at_random(program, THREADS_OF(_i));
	assert_modes_agree(program, examples[_i / 2].name);
	bctr_jit_free(program);
}
END_TEST

static void *run_example(void *program)
{
	void *memory = calloc(1, EXAMPLE_MEMORY);

	run_and_tally(program, memory, EXAMPLE_MEMORY);
	free(memory);
	return NULL;
}

/* The stack grows until it is enough, so the run gets further each time. */
START_TEST(examples_run_out_of_stack)
{
	for (size_t i = 0; i < n_examples; i++) {
		uint64_t before = UINT64_MAX;

		for (size_t size = 64; before != overflowed_runs;
		     size += size / 2) {
			struct bctr_program *program = load_example(i, size);

			if (!program)
				return;
			before = overflowed_runs;
			run_on_threads(THREADS_OF(_i), run_example, program);
			assert_modes_agree(program, examples[i].name);
			bctr_jit_free(program);
		}
	}
	ck_assert_uint_gt(overflowed_runs, n_examples);
}
END_TEST

/* Each tallies its steps in memory, which is a third way to count. */
START_TEST(deep_recursion_is_cancelled)
{
	static const char *const entries[] = { "spin", "fib_90",
					       "fib_90_by_pointer" };
	static const char *const steppers[] = { "spin", "fib", "hidden_fib" };
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	const struct bctr_profile_function *function;
	struct bctr_program *program;
	struct bctr_profile *profile;
	struct background_run run;
	uint32_t i = 0;

	options.entry = entries[_i];
	program = load_object_with("tests/jit/bpf/endless", 0, &options);
	if (!program)
		return;
	start_run(&run, program);
	wait_for_word(&run.memory[1], 1000);
	profile = must_read(program, BCTR_PROFILE_EDGES);
	ck_assert_uint_eq(bctr_profile_get_info(profile)->flags,
			  BCTR_PROFILE_ESTIMATE);
	bctr_profile_free(profile);
	cancel_run(&run);
	assert_modes_agree(program, options.entry);

	profile = must_read(program, BCTR_PROFILE_EDGES);
	do
		function = bctr_profile_get_function(profile, i++);
	while (strcmp(function->name, steppers[_i]) != 0);
	ck_assert_uint_eq(bctr_profile_get_block(function, _i == 0)->count,
			  run.memory[1]);
	bctr_profile_free(profile);
	bctr_jit_free(program);
}
END_TEST

/* Recurses r2 deep, and there calls a register that holds nothing. */
START_TEST(failed_call_abandons_each_frame)
{
	struct bytecode code = BYTECODE(INSN(JMP | JEQ | K, R2, 0, 3, 0),
					INSN(ALU64 | SUB | K, R2, 0, 0, 1),
					INSN(JMP | CALL, 0, CALL_LOCAL, 0, -3),
					INSN(JMP | JA, 0, 0, 1, 0),
					INSN(JMP | CALL | X, R2, 0, 0, 0),
					EXIT_INSN);
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program = must_load_with(&code, &options);
	uint64_t shallow;

	ck_assert_int_eq(bctr_jit_run(program, NULL, 1000, NULL), -EFAULT);
	shallow = assert_modes_agree(program, "a failed call");
	ck_assert_uint_eq(shallow, 1001 + 1000 + 1);
	ck_assert_int_eq(bctr_jit_run(program, NULL, SIZE_MAX, NULL),
			 -EOVERFLOW);
	ck_assert_uint_gt(assert_modes_agree(program, "a full stack"),
			  100 * shallow);
	bctr_jit_free(program);
}
END_TEST

/* A block calls thrice a function that returns for 0, and else fails. */
START_TEST(calls_after_a_failed_one_are_not_counted)
{
	struct bytecode code =
		BYTECODE(INSN(ALU64 | MOV | X, R6, R2, 0, 0),
			 INSN(ALU64 | MOV | K, R1, 0, 0, 0),
			 INSN(JMP | CALL, 0, CALL_LOCAL, 0, 5),
			 INSN(ALU64 | MOV | X, R1, R6, 0, 0),
			 INSN(JMP | CALL, 0, CALL_LOCAL, 0, 3),
			 INSN(ALU64 | MOV | K, R1, 0, 0, 0),
			 INSN(JMP | CALL, 0, CALL_LOCAL, 0, 1), EXIT_INSN,
			 INSN(ALU64 | MOV | K, R0, 0, 0, 0),
			 INSN(JMP | JEQ | K, R1, 0, 1, 0),
			 INSN(JMP | CALL | X, R1, 0, 0, 0), EXIT_INSN);
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program = must_load_with(&code, &options);
	const uint64_t whole_run = 1 + 3 * 2, failed_run = 1 + 2 * 2;

	ck_assert_int_eq(bctr_jit_run(program, NULL, 0, NULL), 0);
	ck_assert_uint_eq(assert_modes_agree(program, "three calls"),
			  whole_run);
	ck_assert_int_eq(bctr_jit_run(program, NULL, SIZE_MAX, NULL), -EFAULT);
	ck_assert_uint_eq(assert_modes_agree(program, "two calls"),
			  whole_run + failed_run);
	bctr_jit_free(program);
}
END_TEST

static uint64_t do_fork(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			uint64_t e)
{
	return fork();
}

START_TEST(fork_in_mid_run_leaves_the_child_an_estimate)
{
	struct bytecode code =
		BYTECODE(INSN(JMP | CALL, 0, CALL_HELPER, 0, 1), EXIT_INSN);
	/* Those with a name need no number. */
	const struct bctr_helper helpers[] = { { .fn = do_fork, .number = 1 },
					       { .fn = do_fork, .name = "a" },
					       { .fn = do_fork, .name = "b" } };
	struct bctr_jit_options options = { .size = sizeof(options),
					    .helpers = helpers,
					    .n_helpers = ARRAY_SIZE(helpers),
					    .profile = BCTR_PROFILE_EDGES };
	struct bctr_program *program = must_load_with(&code, &options);
	pid_t child = must_run(program, NULL, 0);
	const struct bctr_profile_info *info;
	struct bctr_profile *profile;
	int status;

	assert_ok(bctr_profile_read(program, NULL, &profile));
	info = bctr_profile_get_info(profile);
	if (!child)
		_exit(info->runs != 1 || info->flags != BCTR_PROFILE_ESTIMATE);
	ck_assert_uint_eq(info->flags, 0);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
	bctr_profile_free(profile);
	bctr_jit_free(program);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, fork_in_mid_run_leaves_the_child_an_estimate);
	tcase_add_loop_test(tests, random_programs_are_abandoned_anywhere, 0,
			    2);
	tcase_add_loop_test(tests, example_is_cancelled_at_random_moments, 0,
			    2 * n_examples);
	tcase_add_loop_test(tests, examples_run_out_of_stack, 0, 2);
	tcase_add_loop_test(tests, deep_recursion_is_cancelled, 0, 3);
	tcase_add_test(tests, failed_call_abandons_each_frame);
	tcase_add_test(tests, calls_after_a_failed_one_are_not_counted);
}

// SPDX-License-Identifier: MIT
/* Random programs against the interpreter, left alone and interrupted. */
#include "tests/jit/generator.h"
#include "tests/jit/harness.h"

#include <benchctr/safepoint.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define PROGRAMS ROUNDS(3000, 500)
#define MEMORY_WORDS (GENERATED_MEMORY / 8)
#define STOP_TIMEOUT_NS 60000000000
#define RUNS_PER_PROGRAM 200

/* A busy machine gets as far as it can in the time, but at least FEW_STOPS. */
#define MANY_STOPS 3000
#define FEW_STOPS 30
#define STOPPING_SECONDS 2

static void fill_memory(uint64_t *memory, uint64_t seed)
{
	for (int i = 0; i < MEMORY_WORDS; i++)
		memory[i] = next_random(&seed);
}

START_TEST(programs_agree_with_the_interpreter)
{
	for (int seed = _i * PROGRAMS; seed < (_i + 1) * PROGRAMS; seed++) {
		uint64_t memory[MEMORY_WORDS];
		struct bytecode code = { 0 };
		char label[32];

		snprintf(label, sizeof(label), "seed %d", seed);
		generate_program(&code, seed);
		fill_memory(memory, seed);
		assert_agrees(&code, _i, memory, sizeof(memory), label);
		free_bytecode(&code);
	}
}
END_TEST

static int stops_in_code;
static bool finished;

static void scramble_at_poll(struct bctr_context *context, void *arg)
{
	if (context->regs)
		stops_in_code++;
	scramble_registers();
}

static void *keep_stopping(void *arg)
{
	while (!__atomic_load_n(&finished, __ATOMIC_RELAXED)) {
		if (bctr_world_stop(STOP_TIMEOUT_NS) || bctr_world_resume())
			ck_abort_msg("%s", bctr_last_error());
		usleep(20);
	}
	return NULL;
}

static void run_repeatedly(int seed, enum bctr_strategy strategy)
{
	uint64_t wanted[MEMORY_WORDS], memory[MEMORY_WORDS], expected;
	struct bytecode code = { 0 };
	struct bctr_program *program;

	generate_program(&code, seed);
	fill_memory(wanted, seed);
	expected = interpret(&code, wanted, sizeof(wanted));
	program = must_load(&code, strategy);
	for (int run = 0; run < RUNS_PER_PROGRAM; run++) {
		fill_memory(memory, seed);
		if (must_run(program, memory, sizeof(memory)) != expected ||
		    memcmp(memory, wanted, sizeof(memory)) != 0)
			ck_abort_msg("seed %d differs in run %d", seed, run);
	}
	bctr_jit_free(program);
	free_bytecode(&code);
}

/* Even `none` polls after a helper that is a safepoint. */
START_TEST(stops_change_no_result)
{
	time_t end = time(NULL) + STOPPING_SECONDS;
	int least = _i == BCTR_STRATEGY_NONE ? 0 : FEW_STOPS;
	pthread_t stopper;

	bctr_set_poll_callback(scramble_at_poll, NULL);
	/* Managed throughout, so that a request waits for the next poll. */
	assert_ok(bctr_managed_enter());
	stopper = start_thread(keep_stopping, NULL);
	for (int seed = _i * PROGRAMS;
	     stops_in_code < (time(NULL) < end ? MANY_STOPS : least); seed++)
		run_repeatedly(seed, _i);
	__atomic_store_n(&finished, true, __ATOMIC_RELAXED);
	assert_ok(bctr_managed_leave());
	join_thread(stopper);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, programs_agree_with_the_interpreter, 0,
			    STRATEGIES);
	tcase_add_loop_test(tests, stops_change_no_result, 0, STRATEGIES);
}

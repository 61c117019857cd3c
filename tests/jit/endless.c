// SPDX-License-Identifier: MIT
/* Programs that would never end can be stopped, and cancelled. */
#include "tests/jit/harness.h"

#include <benchctr/safepoint.h>
#include <stdlib.h>
#include <unistd.h>

#define STOP_TIMEOUT_NS 60000000000

/* Tells start_run(), and leaves 0 in r6 and 1 in r7, unknown to a compiler. */
#define BEGIN                                                                 \
	INSN(LDX | MEM | DW, R6, R1, 8, 0), INSN(ST | MEM | DW, R1, 0, 0, 1), \
		INSN(LDX | MEM | DW, R7, R1, 0, 0)
#define GOTO(offset) INSN(JMP | JA, 0, 0, offset, 0)
#define ALWAYS(offset) INSN(JMP | JNE | X, R6, R7, offset, 0)
#define NEVER(offset) INSN(JMP | JEQ | X, R6, R7, offset, 0)
#define WORK INSN(ALU64 | ADD | K, R8, 0, 0, 1)
#define HELPER(number) INSN(JMP | CALL, 0, CALL_HELPER, 0, number)
#define LOCAL(offset) INSN(JMP | CALL, 0, CALL_LOCAL, 0, offset)

/* Calls the function at `offset` twice with r1 - 1, unless r1 is 0. */
#define CALL_TWICE(offset)                                                    \
	INSN(JMP | JEQ | K, R1, 0, 5, 0), INSN(ALU64 | SUB | K, R1, 0, 0, 1), \
		INSN(ALU64 | MOV | X, R6, R1, 0, 0), LOCAL((offset)-4),       \
		INSN(ALU64 | MOV | X, R1, R6, 0, 0), LOCAL((offset)-6),       \
		EXIT_INSN
#define CALL_WITH_90 INSN(ALU64 | MOV | K, R1, 0, 0, 90), LOCAL(1), EXIT_INSN

static const struct bytecode shapes[] = {
	/* Self loops */
	BYTECODE(BEGIN, GOTO(-1)),
	BYTECODE(BEGIN, INSN(JMP32 | JA, 0, 0, 0, -1)),
	BYTECODE(BEGIN, ALWAYS(-1), EXIT_INSN),
	/* Back to the entry itself */
	BYTECODE(BEGIN, GOTO(-4)),
	/* Nothing but jumps */
	BYTECODE(BEGIN, GOTO(1), GOTO(1), GOTO(-2), GOTO(-4)),
	/* A cycle whose retreating edge is a fall-through */
	BYTECODE(BEGIN, GOTO(1), WORK, ALWAYS(-2), EXIT_INSN),
	/* An inner loop, with a safepoint, that runs zero times */
	BYTECODE(BEGIN, ALWAYS(2), HELPER(HELPER_SAFEPOINT), GOTO(-3),
		 GOTO(-4)),
	/* An endless inner loop, in an outer one with a safepoint */
	BYTECODE(BEGIN, HELPER(HELPER_SAFEPOINT), ALWAYS(-1), GOTO(-3)),
	/* Irreducible, entered at either block, and with a safepoint aside */
	BYTECODE(BEGIN, ALWAYS(1), WORK, WORK, GOTO(-3)),
	BYTECODE(BEGIN, NEVER(1), WORK, WORK, GOTO(-3)),
	BYTECODE(BEGIN, NEVER(2), ALWAYS(1), HELPER(HELPER_SAFEPOINT), WORK,
		 GOTO(-4)),
	/* Two latches, and only the second is taken */
	BYTECODE(BEGIN, WORK, NEVER(-2), ALWAYS(-3), EXIT_INSN),
	/* Round a call of each kind */
	BYTECODE(BEGIN, HELPER(HELPER_SAFEPOINT), GOTO(-2)),
	BYTECODE(BEGIN, HELPER(HELPER_PLAIN), GOTO(-2)),
	BYTECODE(BEGIN, LOCAL(1), GOTO(-2), EXIT_INSN),
	BYTECODE(BEGIN, INSN(ALU64 | MOV | K, R9, 0, 0, HELPER_PLAIN),
		 INSN(JMP | CALL | X, R9, 0, 0, 0), GOTO(-2)),
	/* Two calls down */
	BYTECODE(BEGIN, LOCAL(1), EXIT_INSN, LOCAL(1), EXIT_INSN, GOTO(-1)),
	/* 2^90 calls and no loop: in one function, and in two */
	BYTECODE(BEGIN, CALL_WITH_90, CALL_TWICE(0)),
	BYTECODE(BEGIN, CALL_WITH_90, CALL_TWICE(7), CALL_TWICE(-7)),
};

static void stop_then_cancel(struct bctr_program *program)
{
	struct background_run run;

	start_run(&run, program);
	for (int stop = 0; stop < 2; stop++) {
		usleep(500);
		assert_ok(bctr_world_stop(STOP_TIMEOUT_NS));
		assert_ok(bctr_world_resume());
	}
	cancel_run(&run);
}

START_TEST(endless_shape_stops)
{
	for (int strategy = 0; strategy < STRATEGIES; strategy++) {
		struct bctr_program *program;

		if (strategy == BCTR_STRATEGY_NONE)
			continue;
		program = must_load(&shapes[_i], strategy);
		stop_then_cancel(program);
		bctr_jit_free(program);
	}
}
END_TEST

/* 2^90 calls, with no loop and no recursion. */
START_TEST(tree_of_calls_stops)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put(&code, ST | MEM | DW, R1, 0, 0, 1);
	for (int depth = 0; depth < 90; depth++) {
		put_call(&code, CALL_LOCAL, 2);
		put_call(&code, CALL_LOCAL, 1);
		put_exit(&code);
	}
	put_exit(&code);
	program = must_load(&code, BCTR_STRATEGY_UNCOVERED);
	ck_assert_uint_lt(bctr_jit_info(program)->n_entry_polls, 10);
	stop_then_cancel(program);
	bctr_jit_free(program);
	free_bytecode(&code);
}
END_TEST

static const char *const counting_entries[] = { "spin", "spin_in_a_call",
						"fib_90", "fib_90_by_pointer" };

/* Each counts in memory[1] as well, with no poll between the two. */
START_TEST(cancelled_run_keeps_its_counts)
{
	bctr_id steps = must_register("endless", "steps");
	struct bctr_program *program;
	struct background_run run;
	struct object object;

	if (!read_object(&object, "tests/jit/bpf/endless", _i % COMPILERS))
		return;
	program = must_load_object(&object, counting_entries[_i / COMPILERS],
				   BCTR_STRATEGY_UNCOVERED);
	start_run(&run, program);
	wait_for_word(&run.memory[1], 10000);
	assert_ok(bctr_world_stop(STOP_TIMEOUT_NS));
	ck_assert_uint_eq(bctr_read(steps), run.memory[1]);
	assert_ok(bctr_world_resume());
	cancel_run(&run);
	ck_assert_uint_eq(bctr_read(steps), run.memory[1]);
	bctr_jit_free(program);
	free(object.bytes);
}
END_TEST

static uint64_t cancel_self(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			    uint64_t e)
{
	return bctr_thread_cancel(gettid());
}

START_TEST(cancel_ends_with_its_run)
{
	struct bytecode endless = BYTECODE(HELPER(1), GOTO(-1));
	struct bytecode finite = BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 0),
					  INSN(ALU64 | ADD | K, R0, 0, 0, 1),
					  INSN(JMP | JLT | K, R0, 0, -2, 100),
					  EXIT_INSN);
	struct bctr_helper helper = { .fn = cancel_self, .number = 1 };
	struct bctr_jit_options options = { .size = sizeof(options),
					    .helpers = &helper,
					    .n_helpers = 1 };
	struct bctr_program *program;

	assert_ok(try_load(&endless, &options, &program));
	for (int round = 0; round < 100; round++) {
		assert_fails(bctr_jit_run(program, NULL, 0, NULL), ECANCELED,
			     "cancel");
		ck_assert_uint_eq(run_once(&finite, NULL, 0), 100);
	}
	bctr_jit_free(program);
}
END_TEST

static uint32_t count_polls(struct bytecode code, enum bctr_strategy strategy)
{
	struct bctr_program *program = must_load(&code, strategy);
	uint32_t polls = bctr_jit_info(program)->n_polls;

	bctr_jit_free(program);
	return polls;
}

START_TEST(only_a_safepoint_helper_saves_the_poll)
{
	struct bytecode covered =
		BYTECODE(HELPER(HELPER_SAFEPOINT), NEVER(0), GOTO(-3));
	struct bytecode plain =
		BYTECODE(HELPER(HELPER_PLAIN), NEVER(0), GOTO(-3));

	ck_assert_uint_eq(count_polls(covered, _i),
			  _i == BCTR_STRATEGY_BACK_EDGE);
	ck_assert_uint_eq(count_polls(plain, _i), _i != BCTR_STRATEGY_NONE);
}
END_TEST

START_TEST(polled_edges_are_listed)
{
	struct bytecode code = BYTECODE(WORK, WORK, ALWAYS(-2), EXIT_INSN);
	struct bctr_program *program =
		must_load(&code, BCTR_STRATEGY_UNCOVERED);
	const struct bctr_polled_edge *edge = bctr_jit_polled_edge(program, 0);

	ck_assert_ptr_nonnull(edge);
	ck_assert_uint_eq(edge->from, 2);
	ck_assert_uint_eq(edge->to, 1);
	ck_assert_ptr_null(bctr_jit_polled_edge(program, 1));
	bctr_jit_free(program);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, endless_shape_stops, 0, ARRAY_SIZE(shapes));
	tcase_add_loop_test(tests, cancelled_run_keeps_its_counts, 0,
			    COMPILERS * ARRAY_SIZE(counting_entries));
	tcase_add_test(tests, tree_of_calls_stops);
	tcase_add_test(tests, cancel_ends_with_its_run);
	tcase_add_loop_test(tests, only_a_safepoint_helper_saves_the_poll, 0,
			    STRATEGIES);
	tcase_add_test(tests, polled_edges_are_listed);
}

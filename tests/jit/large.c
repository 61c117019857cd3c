// SPDX-License-Identifier: MIT
/* Programs whose jumps, calls and polls are beyond a short branch's reach. */
#include "tests/jit/harness.h"

/* Its code is long on every target. It is jumped over, to spare an emulator. */
static void put_padding(struct bytecode *code, size_t count)
{
	size_t over = put_imm(code, JMP | JEQ, R9, 0);

	for (size_t i = 1; i < count; i++) {
		if (i % 30000 == 0) {
			land(code, over);
			over = put_imm(code, JMP | JEQ, R9, 0);
		} else if (i % 2) {
			put(code, ALU64 | MOD | X, R3, R4, SIGNED, 0);
		} else {
			put(code, STX | ATOMIC | DW, R1, R3, 32760,
			    XOR | FETCH);
		}
	}
	land(code, over);
}

static void assert_agrees_on_zeros(struct bytecode *code,
				   enum bctr_strategy strategy)
{
	uint64_t memory = 0;

	assert_agrees(code, strategy, &memory, sizeof(memory), "large");
	free_bytecode(code);
}

/* Either side of where each size of branch runs out, forward and back. */
START_TEST(jumps_of_every_length)
{
	for (size_t length = 1; length < 32760;
	     length += length < 40 ? 1 : length / 2) {
		struct bytecode code = { 0 };
		size_t loop, skip;

		put_load(&code, R9, R1, 0);
		put_imm(&code, ALU64 | MOV, R0, 0);
		put_imm(&code, ALU64 | MOV, R6, 5);
		loop = put_imm(&code, ALU64 | SUB, R6, 1);
		skip = put_imm(&code, JMP32 | JSET, R6, 1);
		put_padding(&code, length < 20000 ? length : 32760);
		put_imm(&code, ALU64 | ADD, R0, 1);
		land(&code, skip);
		aim(&code, put_imm(&code, JMP | JNE, R6, 0), loop);
		put_exit(&code);
		assert_agrees_on_zeros(&code, _i);
	}
}
END_TEST

/* A loop that spans it all and calls the far end, memory[2] times. */
static void put_largest(struct bytecode *code)
{
	size_t loop, call;

	put_load(code, R9, R1, 8);
	put(code, ST | MEM | DW, R1, 0, 0, 1);
	put_load(code, R6, R1, 16);
	put_imm(code, ALU64 | MOV, R7, 0);
	loop = call = put_call(code, CALL_LOCAL, 0);
	put_reg(code, ALU64 | ADD, R7, R0);
	put_padding(code, BCTR_JIT_MAX_INSNS - code->count - 7);
	put_imm(code, ALU64 | SUB, R6, 1);
	put(code, JMP | JEQ, R6, 0, 1, 0);
	aim(code, put_imm(code, JMP32 | JA, 0, 0), loop);
	put_reg(code, ALU64 | MOV, R0, R7);
	put_exit(code);
	aim(code, call, put_imm(code, ALU64 | MOV, R0, 11));
	put_exit(code);
}

START_TEST(largest_program_runs_and_is_cancelled)
{
	uint64_t three_rounds[] = { 0, 0, 3 };
	struct bytecode code = { 0 };
	struct bctr_program *program;
	struct background_run run;

	put_largest(&code);
	program = must_load(&code, BCTR_STRATEGY_UNCOVERED);
	ck_assert_uint_eq(bctr_jit_info(program)->n_insns, BCTR_JIT_MAX_INSNS);
	ck_assert_uint_eq(must_run(program, three_rounds, 24), 33);
	start_run(&run, program);
	cancel_run(&run);
	bctr_jit_free(program);
	free_bytecode(&code);
}
END_TEST

/* No pass may recurse as deep as the loops nest. */
START_TEST(loops_nested_deeply)
{
	enum {
		DEPTH = 10000
	};
	struct bytecode code = { 0 };

	put_imm(&code, ALU64 | MOV, R0, 0);
	for (int i = 0; i < DEPTH; i++)
		put_imm(&code, ALU64 | ADD, R0, 1);
	for (int i = DEPTH; i > 0; i--)
		aim(&code, put_imm(&code, JMP | JLT, R0, 2 * DEPTH - i), i);
	put_exit(&code);
	assert_agrees_on_zeros(&code, _i);
}
END_TEST

/* Each loop is unrolled, and is left from each of its copies in turn. */
START_TEST(loops_of_every_trip_count)
{
	struct bytecode code = { 0 };

	put_imm(&code, ALU64 | MOV, R0, 1);
	for (int trips = 1; trips < 40; trips++) {
		size_t top, enter, skip;

		put_imm(&code, ALU64 | MOV, R6, trips);
		/* With the header in the middle, or at the top. */
		enter = put_imm(&code, JMP | JA, 0, 0);
		top = put_imm(&code, ALU64 | MUL, R0, 3);
		aim(&code, enter, top + trips % 2);
		skip = put_imm(&code, JMP | JSET, R6, 2);
		put_reg(&code, ALU64 | ADD, R0, R6);
		land(&code, skip);
		put_imm(&code, ALU64 | SUB, R6, 1);
		aim(&code, put_imm(&code, JMP | JNE, R6, 0), top);
	}
	put_exit(&code);
	assert_agrees_on_zeros(&code, _i);
}
END_TEST

static size_t code_size_of_small_loops(int n_loops)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;
	size_t size;

	for (int i = 0; i < n_loops; i++) {
		size_t top = put_imm(&code, ALU64 | ADD, R0, 1);

		aim(&code, put_reg(&code, JMP | JLT, R0, R2), top);
	}
	put_exit(&code);
	program = must_load(&code, BCTR_STRATEGY_NONE);
	size = bctr_jit_info(program)->code_size;
	bctr_jit_free(program);
	free_bytecode(&code);
	return size;
}

START_TEST(unrolling_has_a_budget)
{
	ck_assert_uint_lt(code_size_of_small_loops(20000),
			  5 * code_size_of_small_loops(1000));
}
END_TEST

/* No pass may recurse as deep as the calls go. */
START_TEST(long_chain_of_functions)
{
	enum {
		FUNCTIONS = 5000
	};
	struct bytecode code = { 0 };

	for (int i = 0; i < FUNCTIONS; i++) {
		put_call(&code, CALL_LOCAL, 2);
		put_imm(&code, ALU64 | ADD, R0, 1);
		put_exit(&code);
	}
	put_imm(&code, ALU64 | MOV, R0, 0);
	put_exit(&code);
	ck_assert_uint_eq(run_once(&code, NULL, 0), FUNCTIONS);
	free_bytecode(&code);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, jumps_of_every_length, 0, STRATEGIES);
	tcase_add_test(tests, largest_program_runs_and_is_cancelled);
	tcase_add_loop_test(tests, loops_nested_deeply, 0, STRATEGIES);
	tcase_add_loop_test(tests, loops_of_every_trip_count, 0, STRATEGIES);
	tcase_add_test(tests, unrolling_has_a_budget);
	tcase_add_test(tests, long_chain_of_functions);
}

// SPDX-License-Identifier: MIT
/* Jump tables and traps, in objects that are made here. */
#include "tests/jit/profiled.h"

#define N_LABELS 3

/* The register gets the table's entry `entry`, plus the memory's size. */
static size_t put_jump(struct bytecode *code, int reg, size_t n, int entry,
		       bool adds_size)
{
	put_imm(code, ALU64 | MOV, R0, 0);
	put_table_load(code, reg, 0, n);
	put_load(code, reg, reg, 8 * entry);
	if (adds_size)
		put_reg(code, ALU64 | ADD, reg, R2);
	return put_reg(code, JMP | JA, reg, 0);
}

static void put_results(struct bytecode *code)
{
	for (int i = 0; i < N_LABELS; i++) {
		put_entry(code, put_imm(code, ALU64 | MOV, R0, 100 + i));
		put_exit(code);
	}
}

static struct bctr_program *load_profiled(struct bytecode *code,
					  enum bctr_strategy strategy)
{
	struct bctr_jit_options options = profiled_options(strategy);
	struct bctr_program *program = must_load_with(code, &options);

	free_bytecode(code);
	return program;
}

START_TEST(any_register_jumps)
{
	for (int entry = 0; entry < N_LABELS; entry++) {
		struct bytecode code = { 0 };

		put_jump(&code, _i, N_LABELS, entry, false);
		put_results(&code);
		ck_assert_uint_eq(run_once(&code, NULL, 0), 100 + entry);
		free_bytecode(&code);
	}
}
END_TEST

/* The jump is in a callee, so that a profile has two frames to abandon. */
START_TEST(a_jump_to_no_label_ends_the_run)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;
	size_t jump;

	put_call(&code, CALL_LOCAL, 1);
	put_exit(&code);
	jump = put_jump(&code, R3, N_LABELS, _i, true);
	put_results(&code);
	program = load_profiled(&code, BCTR_STRATEGY_UNCOVERED);
	for (size_t i = 1; i < EDGE_VALUES + 64; i++) {
		size_t miss = i < EDGE_VALUES ? edge_values[i] :
						8 * (i - EDGE_VALUES + 1);

		assert_fails(bctr_jit_run(program, NULL, miss, NULL), EFAULT,
			     "none of its labels");
		assert_names_instruction(jump);
	}
	ck_assert_uint_eq(must_run(program, NULL, 0), 100 + _i);
	assert_modes_agree(program, "bad jumps");
	bctr_jit_free(program);
}
END_TEST

/* The entries on either side of a table are labels too, but not its own. */
START_TEST(a_jump_keeps_to_its_table)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put_table_load(&code, R3, 0, N_LABELS);
	put_table_load(&code, R3, 1, 1);
	put_reg(&code, ALU64 | ADD, R3, R2);
	put_load(&code, R3, R3, -8);
	put_reg(&code, JMP | JA, R3, 0);
	put_results(&code);
	program = load_profiled(&code, BCTR_STRATEGY_UNCOVERED);
	ck_assert_int_eq(bctr_jit_run(program, NULL, 0, NULL), -EFAULT);
	ck_assert_uint_eq(must_run(program, NULL, 8), 101);
	ck_assert_int_eq(bctr_jit_run(program, NULL, 16, NULL), -EFAULT);
	bctr_jit_free(program);
}
END_TEST

START_TEST(a_label_cannot_be_called)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put_table_load(&code, R3, 0, N_LABELS);
	put_load(&code, R3, R3, 0);
	put_reg(&code, JMP | CALL, R3, 0);
	put_results(&code);
	program = load_profiled(&code, BCTR_STRATEGY_UNCOVERED);
	assert_fails(bctr_jit_run(program, NULL, 0, NULL), EFAULT,
		     "no function");
	bctr_jit_free(program);
}
END_TEST

/* Blocks that only jump to the next, in a ring that takes in instruction 0. */
START_TEST(a_ring_of_jumps_is_cancelled)
{
	static const enum bctr_strategy polling[] = { BCTR_STRATEGY_UNCOVERED,
						      BCTR_STRATEGY_BACK_EDGE,
						      BCTR_STRATEGY_PATH };
	int length = 1 + _i / ARRAY_SIZE(polling);
	struct background_run run = { 0 };
	struct bytecode code = { 0 };
	struct bctr_program *program;

	for (int i = 0; i < length; i++) {
		put_entry(&code, put_load(&code, R0, R1, 0));
		put_imm(&code, ALU64 | ADD, R0, 1);
		put_store(&code, R1, 0, R0);
		put_jump(&code, R3, length, (i + 1) % length, false);
	}
	/* With no count on the way, the table itself must lead to the poll. */
	program = must_load(&code, polling[_i % ARRAY_SIZE(polling)]);
	start_run(&run, program);
	cancel_run(&run);
	bctr_jit_free(program);

	program = load_profiled(&code, polling[_i % ARRAY_SIZE(polling)]);
	run = (struct background_run){ 0 };
	start_run(&run, program);
	wait_for_word(run.memory, 1000);
	cancel_run(&run);
	ck_assert_uint_eq(assert_modes_agree(program, "a ring"), run.memory[0]);
	bctr_jit_free(program);
}
END_TEST

START_TEST(a_trap_ends_the_run)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;
	size_t trap;

	put_call(&code, CALL_LOCAL, 1);
	put_exit(&code);
	put_imm(&code, ALU64 | MOV, R0, 7);
	put(&code, JMP | JEQ, R2, 0, 1, 0);
	trap = put_trap(&code);
	put_exit(&code);
	program = load_profiled(&code, BCTR_STRATEGY_UNCOVERED);
	assert_fails(bctr_jit_run(program, NULL, 1, NULL), ENOEXEC,
		     "in function_2: a trap");
	assert_names_instruction(trap);
	ck_assert_uint_eq(must_run(program, NULL, 0), 7);
	/* Each run is in the entry, the test, and then the trap or the exit. */
	ck_assert_uint_eq(assert_modes_agree(program, "a trap"), 6);
	bctr_jit_free(program);
}
END_TEST

/* The callee has instructions 2 to 12: a table's load at 3, and a jump at 6. */
static const struct {
	uint64_t entry; /* the first */
	size_t first, n;
	struct insn jump;
	const char *error;
} faults[] = {
	{ 60, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 0),
	  "0x3c is not an instruction" },
	{ 104, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 0),
	  "0x68 is not an instruction" },
	{ -8, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 0), "is not an instruction" },
	{ 8, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 0), "outside its function" },
	{ 32, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 0), "within a wide load" },
	{ 56, 0, 0, INSN(JMP | JA | X, R3, 0, 0, 0), "is empty" },
	{ 56, 1, 3, INSN(JMP | JA | X, R3, 0, 0, 0), "within .jumptables" },
	{ 56, 1, -1, INSN(JMP | JA | X, R3, 0, 0, 0), "within .jumptables" },
	{ 56, 4, 1, INSN(JMP | JA | X, R3, 0, 0, 0), "is in no section" },
	{ 56, 0, 3, INSN(JMP | JA | X, R3, R1, 0, 0), "field src" },
	{ 56, 0, 3, INSN(JMP | JA | X, R3, 0, 1, 0), "field offset" },
	{ 56, 0, 3, INSN(JMP | JA | X, R3, 0, 0, 1), "field imm" },
	{ 56, 0, 3, INSN(JMP32 | JA | X, R3, 0, 0, 0), "unknown opcode" },
};

START_TEST(a_malformed_table_is_refused)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;
	size_t jump;

	put_call(&code, CALL_LOCAL, 1);
	put_exit(&code);
	jump = put_jump(&code, R3, N_LABELS, 0, false);
	put_results(&code);
	ck_assert_uint_eq(run_once(&code, NULL, 0), 100);

	code.entries[0] = faults[_i].entry;
	code.links->first = faults[_i].first;
	code.links->n = faults[_i].n;
	code.insns[jump] = faults[_i].jump;
	assert_fails(try_load(&code, NULL, &program), ENOEXEC,
		     faults[_i].error);
	free_bytecode(&code);
}
END_TEST

/* Each of `n` blocks may jump to each, and does to the next. */
static void put_square(struct bytecode *code, int n)
{
	put_imm(code, ALU64 | MOV, R0, 0);
	put_table_load(code, R6, 0, n + 1);
	for (int i = 0; i < n; i++) {
		put_entry(code, put_imm(code, ALU64 | ADD, R0, i));
		put_load(code, R3, R6, 8 * (i + 1));
		put_reg(code, JMP | JA, R3, 0);
	}
	put_entry(code, put_exit(code));
}

START_TEST(many_cases_are_counted)
{
	const int n = ROUNDS(256, 60);
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put_square(&code, n);
	program = load_profiled(&code, BCTR_STRATEGY_UNCOVERED);
	ck_assert_uint_eq(must_run(program, NULL, 0), n * (n - 1) / 2);
	ck_assert_uint_eq(assert_modes_agree(program, "a square"), n + 2);
	bctr_jit_free(program);
}
END_TEST

START_TEST(too_many_cases_are_refused)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;

	put_square(&code, 1000);
	assert_fails(try_load(&code, NULL, &program), E2BIG, "1000000 targets");
	free_bytecode(&code);

	put_square(&code, 999);
	for (int i = 0; i < 1000; i++)
		put_table_load(&code, R0, 0, 1000);
	assert_fails(try_load(&code, NULL, &program), E2BIG, "1000000 entries");
	free_bytecode(&code);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, any_register_jumps, R0, R10);
	tcase_add_loop_test(tests, a_jump_to_no_label_ends_the_run, 0,
			    N_LABELS);
	tcase_add_test(tests, a_jump_keeps_to_its_table);
	tcase_add_test(tests, a_label_cannot_be_called);
	tcase_add_loop_test(tests, a_ring_of_jumps_is_cancelled, 0, 9);
	tcase_add_test(tests, a_trap_ends_the_run);
	tcase_add_loop_test(tests, a_malformed_table_is_refused, 0,
			    ARRAY_SIZE(faults));
	tcase_add_test(tests, many_cases_are_counted);
	tcase_add_test(tests, too_many_cases_are_refused);
}

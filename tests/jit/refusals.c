// SPDX-License-Identifier: MIT
/* Malformed arrays of instructions, and those past a limit. */
#include "tests/jit/generator.h"
#include "tests/jit/harness.h"

#include <stdlib.h>

#define FILLER INSN(ALU64 | MOV | K, R0, 0, 0, 0)
#define WIDE(dst, src) INSN(LD | IMM | DW, dst, src, 0, 0)
#define SECOND_HALF INSN(0, 0, 0, 0, 0)

static void assert_refused(const struct bytecode *code, int error)
{
	struct bctr_jit_options options = options_for(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program = (void *)&options;

	options.name = "bad.bin";
	assert_fails(try_load(code, &options, &program), error, "bad.bin");
	ck_assert_ptr_null(program);
}

/* Each is instruction 3, before a wide load and an exit. */
static const struct {
	struct insn insn;
	int error;
} faults[] = {
	/* Registers */
	{ INSN(ALU64 | MOV | K, 11, 0, 0, 0), ENOEXEC },
	{ INSN(ALU64 | ADD | X, R0, 15, 0, 0), ENOEXEC },
	{ INSN(JMP | JEQ | X, 11, R0, 0, 0), ENOEXEC },
	{ INSN(STX | MEM | B, R1, 11, 0, 0), ENOEXEC },
	{ INSN(JMP | CALL | X, 0, 0, 0, 11), ENOEXEC },
	{ INSN(JMP | CALL | X, 0, 0, 0, -1), ENOEXEC },
	{ INSN(ALU64 | ADD | K, R10, 0, 0, -8), ENOEXEC },
	{ INSN(LDX | MEM | DW, R10, R1, 0, 0), ENOEXEC },
	{ INSN(STX | ATOMIC | DW, R1, R10, 0, ADD | FETCH), ENOEXEC },
	{ INSN(STX | ATOMIC | DW, R1, R10, 0, XCHG), ENOEXEC },
	/* Fields that are reserved, or that take only some values */
	{ INSN(ALU64 | ADD | K, R0, R1, 0, 0), ENOEXEC },
	{ INSN(ALU64 | ADD | X, R0, R1, 0, 1), ENOEXEC },
	{ INSN(ALU64 | ADD | X, R0, R1, 1, 0), ENOEXEC },
	{ INSN(ALU64 | DIV | X, R0, R1, 2, 0), ENOEXEC },
	{ INSN(ALU64 | NEG, R0, 0, 0, 1), ENOEXEC },
	{ INSN(ALU64 | MOV | K, R0, 0, 8, 0), ENOEXEC },
	{ INSN(ALU64 | MOV | X, R0, R1, 24, 0), ENOEXEC },
	{ INSN(ALU | MOV | X, R0, R1, 32, 0), ENOEXEC },
	{ INSN(ALU | END | TO_BE, R0, 0, 0, 8), ENOEXEC },
	{ INSN(ALU | END | TO_BE, R0, R1, 0, 16), ENOEXEC },
	{ INSN(LDX | MEM | W, R0, R1, 0, 1), ENOEXEC },
	{ INSN(ST | MEM | W, R1, R2, 0, 0), ENOEXEC },
	{ INSN(STX | MEM | W, R1, R2, 0, 1), ENOEXEC },
	{ INSN(STX | ATOMIC | W, R1, R2, 0, SUB), ENOEXEC },
	{ INSN(STX | ATOMIC | W, R1, R2, 0, XCHG & ~FETCH), ENOEXEC },
	{ INSN(STX | ATOMIC | W, R1, R2, 0, LOAD_ACQUIRE | FETCH), ENOEXEC },
	{ INSN(STX | ATOMIC | W, R1, R2, 0, 0x120), ENOEXEC },
	{ INSN(STX | ATOMIC | B, R1, R2, 0, ADD), ENOEXEC },
	{ INSN(STX | ATOMIC | H, R1, R2, 0, CMPXCHG), ENOEXEC },
	{ INSN(STX | ATOMIC | DW, R10, R1, -8, LOAD_ACQUIRE), ENOEXEC },
	{ INSN(JMP | JA, R1, 0, 0, 0), ENOEXEC },
	{ INSN(JMP | JA, 0, 0, 0, 1), ENOEXEC },
	{ INSN(JMP32 | JA, 0, 0, 2, 0), ENOEXEC },
	{ INSN(JMP | JEQ | K, R0, R1, 0, 0), ENOEXEC },
	{ INSN(JMP | JEQ | X, R0, R1, 0, 1), ENOEXEC },
	{ INSN(JMP | EXIT, 0, 0, 0, 1), ENOEXEC },
	{ INSN(JMP | EXIT, R1, 0, 0, 0), ENOEXEC },
	{ INSN(JMP | CALL, R1, 0, 0, 5), ENOEXEC },
	{ INSN(JMP | CALL, 0, 0, 1, 5), ENOEXEC },
	{ INSN(JMP | CALL, 0, 3, 0, 5), ENOEXEC },
	{ INSN(JMP | CALL, 0, CALL_BTF, 0, 5), ENOEXEC },
	/* Targets outside, or inside the wide load */
	{ INSN(JMP | JA, 0, 0, 3, 0), ENOEXEC },
	{ INSN(JMP | JA, 0, 0, -5, 0), ENOEXEC },
	{ INSN(JMP | JA, 0, 0, 1, 0), ENOEXEC },
	{ INSN(JMP | JEQ | K, R0, 0, 1, 0), ENOEXEC },
	{ INSN(JMP32 | JEQ | K, R0, 0, INT16_MAX, 0), ENOEXEC },
	{ INSN(JMP32 | JA, 0, 0, 0, INT32_MAX), ENOEXEC },
	{ INSN(JMP32 | JA, 0, 0, 0, INT32_MIN), ENOEXEC },
	{ INSN(JMP | CALL, 0, CALL_LOCAL, 0, 1), ENOEXEC },
	{ INSN(JMP | CALL, 0, CALL_LOCAL, 0, 3), ENOEXEC },
	{ INSN(JMP | CALL, 0, CALL_LOCAL, 0, INT32_MIN), ENOEXEC },
	/* At r10 or above */
	{ INSN(LDX | MEM | B, R0, R10, 0, 0), ENOEXEC },
	{ INSN(ST | MEM | DW, R10, 0, -4, 0), ENOEXEC },
	{ INSN(STX | ATOMIC | DW, R10, R0, 8, ADD), ENOEXEC },
	{ INSN(STX | ATOMIC | B, R0, R10, 0, LOAD_ACQUIRE), ENOEXEC },
	{ INSN(STX | ATOMIC | B, R10, R0, 0, STORE_RELEASE), ENOEXEC },
	/* An array has no jump tables */
	{ INSN(JMP | JA | X, R0, 0, 0, 0), ENOEXEC },
	/* Helpers */
	{ INSN(JMP | CALL, 0, 0, 0, 77), ENOENT },
	{ INSN(JMP | CALL, 0, 0, 0, -1), ENOENT },
};

START_TEST(fault_is_named)
{
	struct bytecode code = BYTECODE(FILLER, FILLER, FILLER, faults[_i].insn,
					WIDE(R0, 0), SECOND_HALF, EXIT_INSN);

	assert_refused(&code, faults[_i].error);
	assert_names_instruction(3);
	code.insns[3] = code.insns[0];
	ck_assert_uint_eq(run_once(&code, NULL, 0), 0);
}
END_TEST

static const struct {
	struct bytecode code;
	size_t index;
} shapes[] = {
	/* Running off the end, of all or of one function */
	{ BYTECODE(FILLER, FILLER), 1 },
	{ BYTECODE(FILLER, INSN(JMP | JEQ | K, R0, 0, -2, 0)), 1 },
	{ BYTECODE(FILLER, INSN(JMP | CALL, 0, 0, 0, 5)), 1 },
	{ BYTECODE(INSN(JMP | CALL, 0, CALL_LOCAL, 0, 1), FILLER, EXIT_INSN),
	  1 },
	/* A jump into another function */
	{ BYTECODE(INSN(JMP | CALL, 0, CALL_LOCAL, 0, 1),
		   INSN(JMP | JA, 0, 0, 1, 0), FILLER, EXIT_INSN),
	  1 },
	/* Wide loads */
	{ BYTECODE(FILLER, WIDE(R0, 0)), 1 },
	{ BYTECODE(FILLER, WIDE(R0, 0), EXIT_INSN, EXIT_INSN), 1 },
	{ BYTECODE(FILLER, WIDE(R0, 0), INSN(0, R1, 0, 0, 0), EXIT_INSN), 1 },
	{ BYTECODE(FILLER, WIDE(R0, 0), INSN(0, 0, 0, 1, 0), EXIT_INSN), 1 },
	{ BYTECODE(FILLER, WIDE(R10, 0), SECOND_HALF, EXIT_INSN), 1 },
};

START_TEST(bad_shape_is_named)
{
	assert_refused(&shapes[_i].code, ENOEXEC);
	assert_names_instruction(shapes[_i].index);
}
END_TEST

START_TEST(wide_loads_for_a_kernel_are_refused)
{
	struct bytecode code =
		BYTECODE(FILLER, WIDE(R0, _i), SECOND_HALF, EXIT_INSN);

	assert_refused(&code, ENOEXEC);
	assert_names_instruction(1);
}
END_TEST

START_TEST(every_other_opcode_is_refused)
{
	bool known[256] = { [JMP | JA] = true,	 [JMP32 | JA] = true,
			    [JMP | CALL] = true, [JMP | CALL | X] = true,
			    [JMP | EXIT] = true, [LD | IMM | DW] = true };

	for (size_t i = 0; i < ALU_FORMS; i++)
		known[alu_form(i).opcode] = true;
	for (size_t i = 0; i < BRANCH_FORMS; i++)
		known[branch_form(i).opcode] = true;
	for (size_t i = 0; i < MEMORY_FORMS; i++)
		known[memory_form(i).opcode] = true;

	/* A byte swap would be refused for an imm of 0 anyway. */
	for (int i = 0; i < 512; i++) {
		struct bytecode code = BYTECODE(
			FILLER, INSN(i / 2, 0, 0, 0, i % 2 * 16), EXIT_INSN);

		if (known[i / 2])
			continue;
		assert_refused(&code, ENOEXEC);
		assert_names_instruction(1);
	}
}
END_TEST

START_TEST(length_is_whole_instructions_at_any_address)
{
	struct insn insns[] = { INSN(ALU64 | MOV, R0, 0, 0, 9), EXIT_INSN };
	struct bctr_program *program;
	char *bytes = malloc(1 + sizeof(insns));

	memcpy(bytes + 1, insns, sizeof(insns));
	for (size_t length = 0; length < sizeof(insns); length++)
		ck_assert_int_eq(bctr_jit_load(bytes + 1, length, NULL,
					       &program),
				 -ENOEXEC);
	assert_ok(bctr_jit_load(bytes + 1, sizeof(insns), NULL, &program));
	free(bytes);
	ck_assert_uint_eq(must_run(program, NULL, 0), 9);
	bctr_jit_free(program);
}
END_TEST

START_TEST(too_many_instructions_are_refused)
{
	struct bytecode code = { 0 };

	while (code.count < BCTR_JIT_MAX_INSNS)
		put_imm(&code, ALU64 | MOV, R0, 0);
	put_exit(&code);
	assert_refused(&code, E2BIG);
	assert_contains(bctr_last_error(), "1000000");
	free_bytecode(&code);
}
END_TEST

START_TEST(too_large_a_frame_is_refused)
{
	struct bytecode code = BYTECODE(
		INSN(ALU64 | MOV | X, R1, R10, 0, 0),
		INSN(ALU64 | ADD | K, R1, 0, 0, -BCTR_JIT_MAX_FRAME - 8),
		INSN(ST | MEM | DW, R1, 0, 0, 0), FILLER, EXIT_INSN);

	assert_refused(&code, E2BIG);
	assert_contains(bctr_last_error(), "instruction");
}
END_TEST

static uint64_t never_called(uint64_t r1, uint64_t r2, uint64_t r3, uint64_t r4,
			     uint64_t r5)
{
	return 0;
}

START_TEST(bad_options_are_refused)
{
	struct bytecode code = BYTECODE(FILLER, EXIT_INSN);
	struct bctr_helper no_function = { .number = 1 };
	struct bctr_helper too_new = { .fn = never_called,
				       .number = 1,
				       .reserved = { 0, 1 } };
	const struct bctr_jit_options bad[] = {
		{ .size = sizeof(*bad), .n_helpers = 1, .helpers = &too_new },
		{ .size = sizeof(*bad), .strategy = STRATEGIES },
		{ .size = sizeof(*bad), .flags = 0x80000000 },
		{ .size = sizeof(*bad), .stack_size = SIZE_MAX },
		{ .size = sizeof(*bad), .n_helpers = 1 },
		{ .size = sizeof(*bad),
		  .n_helpers = 1,
		  .helpers = &no_function },
	};
	struct bctr_program *program;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		ck_assert_msg(try_load(&code, &bad[i], &program) == -EINVAL,
			      "case %zu", i);
}
END_TEST

/* What is accepted could do anything, so it is not run. */
START_TEST(mutated_programs_load_or_are_refused)
{
	struct bctr_jit_options options = options_for(_i);
	int rounds = ROUNDS(2000, 300), refused = 0;
	uint64_t state = _i;

	for (int round = 0; round < rounds; round++) {
		struct bytecode code = { 0 };
		struct bctr_program *program;
		int status;

		generate_program(&code, next_random(&state));
		((uint8_t *)
			 code.insns)[next_random(&state) % (8 * code.count)] ^=
			1 << next_random(&state) % 8;
		status = try_load(&code, &options, &program);
		if (status && !strstr(bctr_last_error(), "instruction") &&
		    !strstr(bctr_last_error(), "relocation"))
			ck_abort_msg("round %d: %s", round, bctr_last_error());
		refused += status != 0;
		bctr_jit_free(program);
		free_bytecode(&code);
	}
	ck_assert(refused > 0 && refused < rounds);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, fault_is_named, 0, ARRAY_SIZE(faults));
	tcase_add_loop_test(tests, bad_shape_is_named, 0, ARRAY_SIZE(shapes));
	tcase_add_loop_test(tests, wide_loads_for_a_kernel_are_refused, 1, 16);
	tcase_add_test(tests, every_other_opcode_is_refused);
	tcase_add_test(tests, length_is_whole_instructions_at_any_address);
	tcase_add_test(tests, too_many_instructions_are_refused);
	tcase_add_test(tests, too_large_a_frame_is_refused);
	tcase_add_test(tests, bad_options_are_refused);
	tcase_add_loop_test(tests, mutated_programs_load_or_are_refused, 0,
			    STRATEGIES);
}

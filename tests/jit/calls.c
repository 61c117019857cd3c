// SPDX-License-Identifier: MIT
/* Helpers, calls through registers, frames, and running out of stack. */
#include "tests/jit/harness.h"

#include <benchctr/safepoint.h>
#include <time.h>
#include <unistd.h>

#define OWN_HELPER 5
#define STOP_TIMEOUT_NS 60000000000

static struct bctr_program *load_with_helper(const struct bytecode *code,
					     bctr_helper_fn fn, uint32_t flags)
{
	struct bctr_helper helper = { .fn = fn,
				      .number = OWN_HELPER,
				      .flags = flags };
	struct bctr_jit_options options = { .size = sizeof(options),
					    .helpers = &helper,
					    .n_helpers = 1 };
	struct bctr_program *program;

	assert_ok(try_load(code, &options, &program));
	return program;
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

static const struct bytecode call_5 =
	BYTECODE(INSN(JMP | CALL, 0, 0, 0, 5), EXIT_INSN);

START_TEST(helper_5_is_the_clock)
{
	uint64_t before = now(), result = run_once(&call_5, NULL, 0);

	ck_assert_uint_ge(result, before);
	ck_assert_uint_le(result, now());
}
END_TEST

static uint64_t digits(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
		       uint64_t e)
{
	_Alignas(16) char aligned[16];
	char *volatile address = aligned;

	ck_assert_uint_eq((uintptr_t)address % 16, 0);
	return 10000 * a + 1000 * b + 100 * c + 10 * d + e;
}

/* Saving more or fewer registers must leave the C stack aligned. */
START_TEST(helper_gets_five_arguments_and_an_aligned_stack)
{
	struct bytecode code = { 0 };
	struct bctr_program *program;

	for (int depth = 0; depth < 2; depth++) {
		for (int reg = R1; reg <= _i; reg++)
			put_imm(&code, ALU64 | MOV, reg, reg);
		put_call(&code, CALL_HELPER, OWN_HELPER);
		if (!depth)
			put_call(&code, CALL_LOCAL, 1);
		put_exit(&code);
	}
	program = load_with_helper(&code, digits, 0);
	ck_assert_uint_eq(must_run(program, NULL, 0), 12345);
	bctr_jit_free(program);
	free_bytecode(&code);
}
END_TEST

START_TEST(call_through_a_bad_register_fails_the_run)
{
	static const uint64_t targets[] = { 0,		 4,
					    0x100000005, 0x8000000000000005,
					    -1ULL,	 0x7fff00001000 };
	struct bytecode code = BYTECODE(INSN(LDX | MEM | DW, R3, R1, 0, 0),
					INSN(JMP | CALL | X, R3, 0, 0, 0),
					EXIT_INSN);
	struct bctr_program *program =
		must_load(&code, BCTR_STRATEGY_UNCOVERED);
	uint64_t target;

	for (size_t i = 0; i < ARRAY_SIZE(targets); i++) {
		target = targets[i];
		assert_fails(bctr_jit_run(program, &target, 8, NULL), EFAULT,
			     "call");
	}
	target = 5;
	ck_assert_uint_gt(must_run(program, &target, 8), 0);
	bctr_jit_free(program);
}
END_TEST

/* One callee works on `scratch`, and the next leaves it alone. */
static size_t code_size_with(int scratch, int read)
{
	struct bytecode code = { 0 };
	size_t first = put_call(&code, CALL_LOCAL, 0);
	size_t second = put_call(&code, CALL_LOCAL, 0), size;
	struct bctr_program *program;

	put_reg(&code, ALU64 | ADD, R0, read);
	put_exit(&code);
	aim(&code, first, code.count);
	for (int i = 0; i < 100; i++)
		put_reg(&code, ALU64 | MUL, scratch, R1);
	put_exit(&code);
	aim(&code, second, code.count);
	put_imm(&code, ALU64 | MOV, R0, 1);
	put_exit(&code);

	program = must_load(&code, BCTR_STRATEGY_UNCOVERED);
	size = bctr_jit_info(program)->code_size;
	bctr_jit_free(program);
	free_bytecode(&code);
	return size;
}

START_TEST(r2_is_computed_only_for_a_caller_that_reads_it)
{
	ck_assert_uint_eq(code_size_with(R2, R0), code_size_with(R3, R0));
	ck_assert_uint_gt(code_size_with(R2, R2), code_size_with(R3, R2));
}
END_TEST

static const int frames[] = { 8, 512, 4096, BCTR_JIT_MAX_FRAME };

/* Sums 1 to r2 by recursion, keeping each term at the bottom of a frame. */
static struct bctr_program *load_summing(int frame, size_t stack_size)
{
	struct bytecode code =
		BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 0),
			 INSN(JMP | JEQ | K, R2, 0, 6, 0),
			 INSN(ST | MEM | DW, R10, 0, -8, -1),
			 INSN(STX | MEM | DW, R10, R2, -frame, 0),
			 INSN(ALU64 | SUB | K, R2, 0, 0, 1),
			 INSN(JMP | CALL, 0, CALL_LOCAL, 0, -6),
			 INSN(LDX | MEM | DW, R2, R10, -frame, 0),
			 INSN(ALU64 | ADD | X, R0, R2, 0, 0), EXIT_INSN);
	struct bctr_jit_options options = { .size = sizeof(options),
					    .stack_size = stack_size };
	struct bctr_program *program;

	assert_ok(try_load(&code, &options, &program));
	return program;
}

static void *overflow_and_recover(void *program)
{
	for (int round = 0; round < 3; round++) {
		assert_fails(bctr_jit_run(program, NULL, SIZE_MAX, NULL),
			     EOVERFLOW, "stack");
		ck_assert_uint_eq(must_run(program, NULL, 200), 20100);
	}
	return NULL;
}

START_TEST(overflow_fails_only_that_run)
{
	struct bctr_program *program = load_summing(frames[_i], 0);
	pthread_attr_t small_stack;
	pthread_t thread;

	overflow_and_recover(program);
	pthread_attr_init(&small_stack);
	assert_ok(pthread_attr_setstacksize(&small_stack, 192 << 10));
	assert_ok(pthread_create(&thread, &small_stack, overflow_and_recover,
				 program));
	join_thread(thread);
	pthread_attr_destroy(&small_stack);
	bctr_jit_free(program);
}
END_TEST

START_TEST(recursion_with_no_frame_overflows_too)
{
	struct bytecode code =
		BYTECODE(INSN(JMP | CALL, 0, CALL_LOCAL, 0, -1), EXIT_INSN);
	struct bctr_program *program = must_load(&code, _i);

	assert_fails(bctr_jit_run(program, NULL, 0, NULL), EOVERFLOW, "stack");
	bctr_jit_free(program);
}
END_TEST

START_TEST(stack_size_is_each_programs_own)
{
	struct bctr_program *small = load_summing(4096, 64 << 10);
	struct bctr_program *large = load_summing(4096, 32 << 20);

	for (int round = 0; round < 2; round++) {
		ck_assert_uint_eq(must_run(small, NULL, 10), 55);
		assert_fails(bctr_jit_run(small, NULL, 40, NULL), EOVERFLOW,
			     "stack");
		ck_assert_uint_eq(must_run(large, NULL, 4000), 8002000);
	}
	bctr_jit_free(small);
	bctr_jit_free(large);
}
END_TEST

static uint64_t run_another(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
			    uint64_t e)
{
	struct bctr_program *program = load_summing(512, 0);

	overflow_and_recover(program);
	bctr_jit_free(program);
	return 1;
}

START_TEST(helper_may_start_another_run)
{
	struct bytecode code = BYTECODE(INSN(ST | MEM | DW, R10, 0, -8, 20),
					INSN(ALU64 | MOV | K, R6, 0, 0, 300),
					INSN(JMP | CALL, 0, 0, 0, OWN_HELPER),
					INSN(LDX | MEM | DW, R1, R10, -8, 0),
					INSN(ALU64 | ADD | X, R0, R1, 0, 0),
					INSN(ALU64 | ADD | X, R0, R6, 0, 0),
					EXIT_INSN);
	struct bctr_program *program =
		load_with_helper(&code, run_another, BCTR_HELPER_SAFEPOINT);

	ck_assert_uint_eq(must_run(program, NULL, 0), 321);
	bctr_jit_free(program);
}
END_TEST

static uint64_t block(uint64_t address, uint64_t b, uint64_t c, uint64_t d,
		      uint64_t e)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	uint64_t *memory = (uint64_t *)address;

	bctr_blocking_begin();
	__atomic_store_n(&memory[0], 1, __ATOMIC_RELEASE);
	wait_for_word(&memory[1], 1);
	bctr_blocking_end();
	return 7;
}

START_TEST(blocked_helper_counts_as_stopped)
{
	struct bctr_program *program =
		load_with_helper(&call_5, block, BCTR_HELPER_SAFEPOINT);
	struct background_run run;

	start_run(&run, program);
	assert_ok(bctr_world_stop(STOP_TIMEOUT_NS));
	__atomic_store_n(&run.memory[1], 1, __ATOMIC_RELEASE);
	usleep(20000);
	ck_assert_int_eq(pthread_tryjoin_np(run.thread, NULL), EBUSY);
	assert_ok(bctr_world_resume());
	join_thread(run.thread);
	ck_assert_int_eq(run.status, 0);
	ck_assert_uint_eq(run.result, 7);
	bctr_jit_free(program);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, helper_5_is_the_clock);
	tcase_add_loop_test(tests,
			    helper_gets_five_arguments_and_an_aligned_stack, R5,
			    R10);
	tcase_add_test(tests, call_through_a_bad_register_fails_the_run);
	tcase_add_test(tests, r2_is_computed_only_for_a_caller_that_reads_it);
	tcase_add_loop_test(tests, overflow_fails_only_that_run, 0,
			    ARRAY_SIZE(frames));
	tcase_add_loop_test(tests, recursion_with_no_frame_overflows_too, 0,
			    STRATEGIES);
	tcase_add_test(tests, stack_size_is_each_programs_own);
	tcase_add_test(tests, helper_may_start_another_run);
	tcase_add_test(tests, blocked_helper_counts_as_stopped);
}

// SPDX-License-Identifier: MIT
/* Code memory: its protection, and loading and freeing beside other runs. */
#include "tests/jit/harness.h"

#include <benchctr/profile.h>
#include <dlfcn.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define LOADS ROUNDS(100000, 3000)
#define WARM_UP 500
#define SLACK_BYTES (256 << 10)

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED \
	(__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

static uint64_t made_executable, made_both;

/* Sampling the map could miss a moment, so every request is seen instead. */
static void note_protection(int protection)
{
	if (protection & PROT_EXEC)
		__atomic_fetch_add(protection & PROT_WRITE ? &made_both :
							     &made_executable,
				   1, __ATOMIC_RELAXED);
}

/* A sanitizer may call this before it is ready to run code of ours. */
#if !SANITIZED
void *mmap(void *address, size_t length, int protection, int flags, int fd,
	   off_t offset)
{
	note_protection(protection);
	return mmap64(address, length, protection, flags, fd, offset);
}
#endif

int mprotect(void *address, size_t length, int protection)
{
	int (*next)(void *, size_t, int) = dlsym(RTLD_NEXT, "mprotect");

	note_protection(protection);
	return next(address, length, protection);
}

/* The bytes that are mapped. `mode` gets that of `address`, or "". */
static size_t read_map(const void *address, char mode[static 4])
{
	const char *line = read_file("/proc/self/maps");
	size_t total = 0;

	*mode = '\0';
	for (; *line; line = strchr(line, '\n') + 1) {
		char *rest;
		uintptr_t start = strtoull(line, &rest, 16);
		uintptr_t end = strtoull(rest + 1, &rest, 16);

		total += end - start;
		if ((uintptr_t)address >= start && (uintptr_t)address < end)
			snprintf(mode, 4, "%.3s", rest + 1);
	}
	return total;
}

static void assert_mode(const void *address, const char *expected)
{
	char mode[4];

	read_map(address, mode);
	ck_assert_str_eq(mode, expected);
}

/* Counts in memory[0] until memory[1] is set, and returns that. */
static const struct bytecode until_told =
	BYTECODE(INSN(ALU64 | MOV | K, R2, 0, 0, 1),
		 INSN(STX | ATOMIC | DW, R1, R2, 0, ADD),
		 INSN(LDX | MEM | DW, R0, R1, 8, 0),
		 INSN(JMP | JEQ | K, R0, 0, -3, 0), EXIT_INSN);

static void finish_run(struct background_run *run)
{
	__atomic_store_n(&run->memory[1], 42, __ATOMIC_RELEASE);
	join_thread(run->thread);
	ck_assert_int_eq(run->status, 0);
	ck_assert_uint_eq(run->result, 42);
}

START_TEST(program_freed_in_a_run_lasts_until_its_end)
{
	struct bctr_program *program =
		must_load(&until_told, BCTR_STRATEGY_UNCOVERED);
	const void *code = bctr_jit_info(program)->code;
	struct background_run run;

	start_run(&run, program);
	bctr_jit_free(program);
	assert_mode(code, "r-x");
	finish_run(&run);
	assert_mode(code, "");
}
END_TEST

START_TEST(each_reference_keeps_the_program)
{
	struct bctr_program *program =
		must_load(&until_told, BCTR_STRATEGY_UNCOVERED);
	const void *code = bctr_jit_info(program)->code;
	uint64_t memory[] = { 0, 3 };

	ck_assert_ptr_eq(bctr_jit_ref(program), program);
	bctr_jit_free(program);
	ck_assert_uint_eq(must_run(program, memory, sizeof(memory)), 3);
	bctr_jit_free(program);
	assert_mode(code, "");
	bctr_jit_free(bctr_jit_ref(NULL));
}
END_TEST

struct footprint {
	size_t mapped, heap, resident;
};

static struct footprint measure(void)
{
	char mode[4];

	return (struct footprint){
		.mapped = read_map(NULL, mode),
		.heap = mallinfo2().uordblks,
		.resident = process_status("RssAnon") << 10,
	};
}

static void assert_no_growth(struct footprint before)
{
	struct footprint after = measure();

	/* A sanitizer holds on to what is freed, and looks for leaks itself. */
	if (SANITIZED)
		return;
	ck_assert_uint_le(after.mapped, before.mapped + SLACK_BYTES);
	ck_assert_uint_le(after.heap, before.heap + SLACK_BYTES / 8);
	/* An emulator keeps its translations. */
	if (!emulated())
		ck_assert_uint_le(after.resident,
				  before.resident + SLACK_BYTES);
}

/* Each is new code, most likely at the address of the last. */
static void load_run_and_free(int value)
{
	struct bytecode code = BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 0),
					INSN(ALU64 | ADD | K, R0, 0, 0, value),
					INSN(ALU64 | SUB | K, R2, 0, 0, 1),
					INSN(JMP | JNE | K, R2, 0, -3, 0),
					EXIT_INSN);
	struct bctr_program *program;

	if (run_once(&code, NULL, 2) != 2 * (uint64_t)value)
		ck_abort_msg("program %d ran old code", value);
	code.count--;
	if (try_load(&code, NULL, &program) != -ENOEXEC)
		ck_abort_msg("a program with no exit was not refused");
}

START_TEST(loads_beside_runs_leave_nothing_behind)
{
	struct bctr_program *program =
		must_load(&until_told, BCTR_STRATEGY_UNCOVERED);
	struct background_run runs[2];
	struct footprint before;

	start_run(&runs[0], program);
	start_run(&runs[1], program);
	for (int i = 0; i < WARM_UP; i++)
		load_run_and_free(i);
	before = measure();
	for (int i = 0; i < LOADS; i++)
		load_run_and_free(i);
	assert_no_growth(before);
	finish_run(&runs[0]);
	finish_run(&runs[1]);
	bctr_jit_free(program);
	ck_assert_uint_ge(made_executable, LOADS);
	ck_assert_uint_eq(made_both, 0);
}
END_TEST

START_TEST(objects_leave_nothing_behind)
{
	struct footprint before = { 0 };
	struct object object;

	if (!read_object(&object, "tests/jit/bpf/features", 0))
		return;
	for (int i = 0; i < WARM_UP + LOADS / 50; i++) {
		if (i == WARM_UP)
			before = measure();
		bctr_jit_free(must_load_object(&object, "counts", i % 4));
	}
	assert_no_growth(before);
	ck_assert_uint_eq(made_both, 0);
	free(object.bytes);
}
END_TEST

/* Each differs in its name, its code and its number of blocks. */
static void profile_once(uint32_t number)
{
	struct bctr_jit_options options = options_for(BCTR_STRATEGY_UNCOVERED);
	struct bytecode code = { 0 };
	struct bctr_program *program;
	struct bctr_profile *profile;
	char name[32];

	snprintf(name, sizeof(name), "program %u", number);
	options.name = name;
	options.profile = BCTR_PROFILE_BLOCKS + number % 3;
	put_imm(&code, ALU64 | MOV, R6, 5);
	for (uint32_t i = 0; i < number % 7; i++)
		put(&code, JMP | JEQ | K, R2, 0, 0, number);
	put(&code, JMP | CALL | X, R6, 0, 0, 0);
	put_imm(&code, ALU64 | MOV, R0, number);
	put_exit(&code);
	if (try_load(&code, &options, &program) ||
	    bctr_jit_run(program, NULL, 0, NULL) ||
	    bctr_profile_read(program, NULL, &profile))
		ck_abort_msg("%s", bctr_last_error());
	if (bctr_profile_get_function(profile, 0)->entries != 1)
		ck_abort_msg("load %u has another's counts", number);
	bctr_profile_free(profile);
	bctr_jit_free(program);
	free_bytecode(&code);
}

START_TEST(profiled_loads_leave_nothing_behind)
{
	struct bctr_snapshot *snapshot;
	struct footprint before;
	uint32_t runs = 0;
	size_t slots;

	while (runs < 4 * WARM_UP)
		profile_once(++runs);
	before = measure();
	slots = bctr_read_all(NULL, 0);
	for (int i = 0; i < LOADS; i++)
		profile_once(++runs);
	assert_no_growth(before);
	ck_assert_uint_eq(bctr_read_all(NULL, 0), slots);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	ck_assert_uint_eq(must_find(snapshot, "profile", "runs")->total, runs);
	bctr_snapshot_free(snapshot);
}
END_TEST

static void *find_frame(void *frame)
{
	struct bytecode code = BYTECODE(INSN(ST | MEM | DW, R10, 0, -8, 0),
					INSN(STX | MEM | DW, R1, R10, 0, 0),
					EXIT_INSN);

	run_once(&code, frame, sizeof(char *));
	assert_mode(*(char **)frame - 8, "rw-");
	return NULL;
}

START_TEST(thread_leaves_no_stack_behind)
{
	char *frame;

	run_thread(find_frame, &frame);
	assert_mode(frame - 8, "");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_test(tests, program_freed_in_a_run_lasts_until_its_end);
	tcase_add_test(tests, each_reference_keeps_the_program);
	tcase_add_test(tests, loads_beside_runs_leave_nothing_behind);
	tcase_add_test(tests, objects_leave_nothing_behind);
	tcase_add_test(tests, profiled_loads_leave_nothing_behind);
	tcase_add_test(tests, thread_leaves_no_stack_behind);
}

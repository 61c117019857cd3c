// SPDX-License-Identifier: MIT
/* What a profile holds, what dumps show of it, and what is refused. */
#include "tests/jit/profiled.h"

#include <stdlib.h>

#define NONE BCTR_FLOW_NONE

/* r2 trips, of which every other one skips the add. */
static const struct bytecode loop = BYTECODE(
	INSN(ALU64 | MOV | K, R0, 0, 0, 0), INSN(JMP | JSET | K, R2, 0, 1, 1),
	INSN(ALU64 | ADD | K, R0, 0, 0, 1), INSN(ALU64 | SUB | K, R2, 0, 0, 1),
	INSN(JMP | JNE | K, R2, 0, -4, 0), EXIT_INSN, EXIT_INSN);

/* Loads, runs, and returns how many runs the profile has seen. */
static uint64_t runs_after_one(const struct bytecode *code, const char *name)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program;
	struct bctr_profile *profile;
	uint64_t runs;

	options.name = name;
	program = must_load_with(code, &options);
	must_run(program, NULL, 1);
	profile = must_read(program, BCTR_PROFILE_NONE);
	bctr_jit_free(program);
	ck_assert_pstr_eq(bctr_profile_get_info(profile)->name, name);
	runs = bctr_profile_get_info(profile)->runs;
	bctr_profile_free(profile);
	return runs;
}

START_TEST(profile_is_of_the_program_as_written)
{
	static const uint32_t blocks[][3] = { { 0, 1, 1 },  { 1, 1, 101 },
					      { 2, 1, 50 }, { 3, 2, 101 },
					      { 5, 1, 1 },  { 6, 1, 0 } };
	static const uint32_t edges[][3] = { { 0, 1, 1 },  { 1, 2, 50 },
					     { 1, 3, 51 }, { 2, 3, 50 },
					     { 3, 4, 1 },  { 3, 1, 100 } };
	const struct bctr_jit_options options = { .size = sizeof(options),
						  .profile = _i };
	struct bctr_program *program = must_load_with(&loop, &options);
	const struct bctr_profile_function *function;
	struct bctr_profile *profile;

	must_run(program, NULL, 101);
	assert_ok(bctr_profile_read(program, NULL, &profile));
	bctr_jit_free(program);
	ck_assert_int_eq(bctr_profile_get_info(profile)->mode, _i);
	function = bctr_profile_get_function(profile, 0);
	ck_assert_str_eq(function->name, "function_0");
	ck_assert_uint_eq(function->entries, 1);
	for (size_t i = 0; i < ARRAY_SIZE(blocks); i++) {
		const struct bctr_profile_block *block =
			bctr_profile_get_block(function, i);
		const struct bctr_profile_edge *edge =
			bctr_profile_get_edge(function, i);

		ck_assert_uint_eq(block->pc, blocks[i][0]);
		ck_assert_uint_eq(block->n_insns, blocks[i][1]);
		ck_assert_uint_eq(block->count, blocks[i][2]);
		ck_assert_uint_eq(edge->from, edges[i][0]);
		ck_assert_uint_eq(edge->to, edges[i][1]);
		ck_assert_uint_eq(edge->count, edges[i][2]);
	}
	ck_assert_ptr_null(bctr_profile_get_function(profile, 1));
	ck_assert_ptr_null(
		bctr_profile_get_block(function, ARRAY_SIZE(blocks)));
	ck_assert_ptr_null(bctr_profile_get_edge(function, ARRAY_SIZE(edges)));
	ck_assert_ptr_null(bctr_profile_get_call(function, 0));
	bctr_profile_free(profile);
}
END_TEST

START_TEST(each_load_counts_from_zero)
{
	struct bytecode other =
		BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 0), EXIT_INSN);
	char long_name[5000] = "";

	memset(long_name, 'x', sizeof(long_name) - 1);
	ck_assert_uint_eq(runs_after_one(&other, "a"), 1);
	ck_assert_uint_eq(runs_after_one(&other, "a"), 1);
	ck_assert_uint_eq(runs_after_one(&other, NULL), 1);
	ck_assert_uint_eq(runs_after_one(&other, "a\n\xff"), 1);
	ck_assert_uint_eq(runs_after_one(&other, long_name), 1);
}
END_TEST

static void *call_by_pointer(void *program)
{
	must_run(program, NULL, 3001);
	return NULL;
}

static void assert_target(const struct bctr_profile_call *call, uint32_t index,
			  const char *name, uint64_t count)
{
	ck_assert_str_eq(bctr_profile_get_target(call, index)->name, name);
	ck_assert_uint_eq(bctr_profile_get_target(call, index)->count, count);
}

/* The second load does not add to the first. */
START_TEST(calls_record_their_targets)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	const uint64_t runs = MAX_THREADS;
	const struct bctr_profile_function *function;
	const struct bctr_profile_call *call;
	struct bctr_program *programs[2];
	struct bctr_profile *profile;
	uint32_t found = 0;

	options.entry = "function_pointers";
	for (int i = 0; i < 2; i++) {
		programs[i] = load_object_with("tests/jit/bpf/features", _i,
					       &options);
		if (!programs[i])
			return;
		run_on_threads(MAX_THREADS, call_by_pointer, programs[i]);
	}
	profile = must_read(programs[0], BCTR_PROFILE_EDGES);
	bctr_jit_free(programs[0]);
	bctr_jit_free(programs[1]);

	for (uint32_t i = 0; (function = bctr_profile_get_function(profile, i));
	     i++) {
		for (uint32_t j = 0;
		     (call = bctr_profile_get_call(function, j)); j++) {
			const struct bctr_profile_target *top =
				bctr_profile_get_target(call, 0);

			if (!call->count)
				continue;
			found++;
			ck_assert_str_eq(bctr_profile_get_function(
						 profile, top->function)
						 ->name,
					 top->name);
			if (call->n_targets == 1) {
				assert_target(call, 0, "triple", runs);
				continue;
			}
			ck_assert_uint_eq(call->n_targets, 3);
			ck_assert_uint_eq(call->count, 3001 * runs);
			assert_target(call, 0, "add_one", 1001 * runs);
		}
	}
	ck_assert_uint_eq(found, 2);
	bctr_profile_free(profile);
}
END_TEST

static const struct bctr_snapshot *
scope_named(const struct bctr_snapshot *snapshot, const char *function)
{
	const struct bctr_snapshot *share;
	char name[100];

	snprintf(name, sizeof(name), "%s [sort.o]", function);
	for (size_t i = 0; (share = bctr_snapshot_scope(snapshot, i)); i++)
		if (!strcmp(bctr_snapshot_get_scope_info(share)->name, name))
			return share;
	return NULL;
}

/* Returns how many of its blocks have both a line and code. */
static int assert_rows_match(const struct bctr_profile_function *function,
			     const struct bctr_snapshot *share)
{
	const struct bctr_scope_info *scope =
		bctr_snapshot_get_scope_info(share);
	const struct bctr_profile_block *block;
	const struct bctr_counter *row;
	uint32_t next = 0;
	int located = 0;

	ck_assert_uint_eq(must_find(share, "profile", "entries")->total,
			  function->entries);
	for (uint32_t i = 0; (block = bctr_profile_get_block(function, i));
	     i++) {
		char label[16];

		snprintf(label, sizeof(label), "+%u", block->pc);
		for (next = 0; (row = bctr_snapshot_counter(share, next));
		     next++)
			if (row->label && !strcmp(row->label, label))
				break;
		ck_assert_uint_eq(row ? row->total : 0, block->count);
		if (!row)
			continue;
		ck_assert_pstr_eq(row->file, block->file);
		ck_assert_uint_eq(row->line, block->line);
		ck_assert(!row->code ||
			  (row->code >= scope->code &&
			   row->code + row->code_size <=
				   scope->code + scope->code_size));
		located += row->line && row->code_size;
	}
	return located;
}

START_TEST(snapshots_have_the_profile_after_the_free)
{
	BCTR_SIZED(bctr_jit_options, options, .name = "dir/sort.o",
		   .profile = BCTR_PROFILE_BLOCKS + _i % 2);
	struct bctr_program *program =
		load_object_with("examples/bpf/sort", _i / 2, &options);
	const struct bctr_profile_function *function;
	struct bctr_snapshot *snapshot;
	struct bctr_profile *profile;
	static uint64_t memory[1024];
	int located = 0;

	if (!program)
		return;
	must_run(program, memory, sizeof(memory));
	profile = must_read(program, BCTR_PROFILE_NONE);
	bctr_jit_free(program);
	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	for (uint32_t i = 0; (function = bctr_profile_get_function(profile, i));
	     i++)
		located += assert_rows_match(
			function, scope_named(snapshot, function->name));
	ck_assert_int_ge(located, 10);
	ck_assert_str_eq(
		bctr_snapshot_get_scope_info(bctr_snapshot_scope(snapshot, 0))
			->name,
		"dir/sort.o");
	bctr_snapshot_free(snapshot);
	bctr_profile_free(profile);
}
END_TEST

/* Where functions have rows of their own, a near miss must not count in one. */
START_TEST(targets_near_a_function_are_counted_apart)
{
	static const uint64_t skews[] = { 1, 4, 3 * sizeof(uint64_t),
					  -3 * sizeof(uint64_t) };
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program =
		load_object_with("tests/jit/bpf/callees", _i, &options);
	const struct bctr_profile_function *function;
	const struct bctr_profile_call *call = NULL;
	struct bctr_profile *profile;
	uint64_t skew = 0;

	if (!program)
		return;
	for (size_t i = 0; i < 3; i++)
		for (size_t n = 0; n < 10 * (i + 1); n++)
			ck_assert_uint_eq(must_run(program, &skew, i), i + 1);
	for (size_t i = 0; i < ARRAY_SIZE(skews); i++) {
		skew = skews[i];
		for (size_t callee = 0; callee < 3; callee++)
			ck_assert_int_eq(bctr_jit_run(program, &skew, callee,
						      NULL),
					 -EFAULT);
	}
	profile = must_read(program, BCTR_PROFILE_NONE);
	for (uint32_t i = 0;
	     !call && (function = bctr_profile_get_function(profile, i)); i++)
		call = bctr_profile_get_call(function, 0);
	ck_assert_ptr_nonnull(call);
	ck_assert_uint_eq(call->count, 60 + 3 * ARRAY_SIZE(skews));
	assert_target(call, 0, "third", 30);
	assert_target(call, 1, "second", 20);
	assert_target(call, 2, "first", 10);
	assert_target(call, 3, "invalid", 1);
	bctr_profile_free(profile);
	bctr_jit_free(program);
}
END_TEST

START_TEST(helpers_and_bad_values_are_targets_too)
{
	struct bytecode code =
		BYTECODE(INSN(JMP | JEQ | K, R2, 0, 2, 1),
			 INSN(JMP | CALL | X, R2, 0, 0, 0), EXIT_INSN,
			 INSN(ALU64 | MOV | X, R6, R10, 0, 0),
			 INSN(JMP | CALL | X, R6, 0, 0, 0), EXIT_INSN);
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program = must_load_with(&code, &options);
	const struct bctr_profile_call *call;
	struct bctr_profile *profile;

	for (int i = 0; i < 5; i++)
		must_run(program, NULL, i % 2 ? 5 : HELPER_PLAIN);
	for (size_t value = 10; value < 20; value++)
		ck_assert_int_eq(bctr_jit_run(program, NULL, value, NULL),
				 -EFAULT);
	ck_assert_int_eq(bctr_jit_run(program, NULL, 1, NULL), -EFAULT);

	profile = must_read(program, BCTR_PROFILE_NONE);
	call = bctr_profile_get_call(bctr_profile_get_function(profile, 0), 0);
	ck_assert_uint_eq(call->pc, 1);
	ck_assert_uint_eq(call->count, 15);
	ck_assert_uint_eq(call->unrecorded, 4);
	assert_target(call, 0, "plain_helper", 3);
	assert_target(call, 1, "helper_5", 2);
	assert_target(call, 7, "invalid", 1);
	ck_assert_uint_eq(bctr_profile_get_target(call, 0)->function, NONE);
	ck_assert_ptr_null(bctr_profile_get_target(call, 8));
	ck_assert_uint_eq(
		bctr_profile_get_call(bctr_profile_get_function(profile, 0), 1)
			->count,
		1);
	bctr_profile_free(profile);
	bctr_jit_free(program);
}
END_TEST

START_TEST(what_is_not_counted_cannot_be_read)
{
	struct bctr_profile_options blocks = { .size = sizeof(blocks),
					       .mode = BCTR_PROFILE_BLOCKS };
	struct bctr_jit_options options = { .size = sizeof(options) };
	struct bctr_program *program = must_load_with(&loop, &options);
	struct bctr_profile *profile;

	assert_fails(bctr_profile_read(program, NULL, &profile), EINVAL,
		     "without the option");
	bctr_jit_free(program);
	assert_ok(bctr_profile_mode_parse("edges", &options.profile));
	program = must_load_with(&loop, &options);
	assert_fails(bctr_profile_read(program, &blocks, &profile), EINVAL,
		     "counts edges, and not blocks");
	ck_assert_ptr_null(profile);
	bctr_jit_free(program);

	assert_fails(bctr_profile_mode_parse("arcs", &options.profile), EINVAL,
		     "\"arcs\"");
	options.profile = BCTR_PROFILE_BOTH + 1;
	assert_fails(try_load(&loop, &options, &program), EINVAL,
		     "profile mode 4");
}
END_TEST

START_TEST(full_registry_refuses_the_load)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program;

	setenv("BENCHCTR_CAPACITY", "32", 1);
	assert_fails(try_load(&loop, &options, &program), ENOSPC, "full");
}
END_TEST

START_TEST(group_that_is_off_has_no_profile)
{
	struct bctr_jit_options options =
		profiled_options(BCTR_STRATEGY_UNCOVERED);
	struct bctr_program *program;
	struct bctr_profile *profile;

	setenv("BENCHCTR_GROUPS_OFF", "profile", 1);
	program = must_load_with(&loop, &options);
	ck_assert_uint_eq(must_run(program, NULL, 10), 5);
	assert_fails(bctr_profile_read(program, NULL, &profile), ENODATA,
		     "switched off");
	bctr_jit_free(program);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, profile_is_of_the_program_as_written,
			    BCTR_PROFILE_BLOCKS, BCTR_PROFILE_BOTH);
	tcase_add_test(tests, each_load_counts_from_zero);
	tcase_add_loop_test(tests, calls_record_their_targets, 0, COMPILERS);
	tcase_add_loop_test(tests, snapshots_have_the_profile_after_the_free, 0,
			    2 * COMPILERS);
	tcase_add_loop_test(tests, targets_near_a_function_are_counted_apart, 0,
			    COMPILERS);
	tcase_add_test(tests, helpers_and_bad_values_are_targets_too);
	tcase_add_test(tests, what_is_not_counted_cannot_be_read);
	tcase_add_test(tests, full_registry_refuses_the_load);
	tcase_add_test(tests, group_that_is_off_has_no_profile);
}

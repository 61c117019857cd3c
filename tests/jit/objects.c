// SPDX-License-Identifier: MIT
/* Objects from each version of clang: bpf/features.c, and the examples. */
#include "examples/bpf/native/list.h"
#include "tests/jit/harness.h"

#include <stdio.h>
#include <stdlib.h>

#define EXAMPLE_MEMORY 32768
#define THREADS 4
#define ATOMIC_ROUNDS 200000

/* NULL if that compiler is missing. The object is gone before the run. */
static struct bctr_program *load_feature(const char *entry, int compiler)
{
	struct bctr_program *program;
	struct object object;

	if (!read_object(&object, "tests/jit/bpf/features", compiler))
		return NULL;
	program = must_load_object(&object, entry, BCTR_STRATEGY_UNCOVERED);
	memset(object.bytes, 0xff, object.size);
	free(object.bytes);
	return program;
}

/* Variables last from run to run, and each load has its own. */
static const struct {
	const char *entry;
	uint64_t n, first, second;
} features[] = {
	{ "data", 5, 128, 133 },
	{ "rodata", 3, 7000 + 'h', 7000 + 'h' },
	{ "bss", 9, 9, 18 },
	{ "pointers_in_data", 0, 30, 31 },
	{ "sections", 2, 49, 49 },
	{ "function_pointers", 4, 150, 150 },
	{ "stack_that_grows_down", 1000, 499500, 499500 },
	{ "aligned_locals", 5, 5, 5 },
};

START_TEST(feature_gives_its_result)
{
	size_t row = _i / COMPILERS, n = features[row].n;
	struct bctr_program *one, *other;

	one = load_feature(features[row].entry, _i % COMPILERS);
	if (!one)
		return;
	other = load_feature(features[row].entry, _i % COMPILERS);
	ck_assert_uint_eq(must_run(one, NULL, n), features[row].first);
	ck_assert_uint_eq(must_run(one, NULL, n), features[row].second);
	ck_assert_uint_eq(must_run(other, NULL, n), features[row].first);
	bctr_jit_free(one);
	bctr_jit_free(other);
}
END_TEST

START_TEST(pairs_are_returned)
{
	struct bctr_program *program = load_feature("pairs", NEWEST_COMPILER);

	if (!program)
		return;
	ck_assert_uint_eq(must_run(program, NULL, 4), 0x0f1a041c);
	bctr_jit_free(program);
}
END_TEST

START_TEST(short_copies_overlap_either_way)
{
	struct bctr_program *program;
	struct object object;
	char memory[96];

	if (!read_object(&object, "tests/jit/bpf/copies", _i))
		return;
	program = must_load_object(&object, NULL, BCTR_STRATEGY_UNCOVERED);
	free(object.bytes);
	for (size_t from = 0; from < 20; from++)
		ck_assert_uint_eq(must_run(program, memory, from), 0);
	bctr_jit_free(program);
}
END_TEST

START_TEST(helpers_resolve_by_name)
{
	struct bctr_program *program = load_feature("memory_functions", _i);
	char memory[9] = "";

	if (!program)
		return;
	ck_assert_uint_eq(must_run(program, memory, 4), 1);
	ck_assert_str_eq(memory, "aabcd---");
	bctr_jit_free(program);

	program = load_feature("named_helper", _i);
	ck_assert_uint_eq(must_run(program, NULL, 1),
			  plain_helper(1, 2, 3, 4, 5));
	bctr_jit_free(program);

	program = load_feature("clock_helper", _i);
	ck_assert_uint_gt(must_run(program, NULL, 0), 0);
	bctr_jit_free(program);
}
END_TEST

START_TEST(call_that_should_not_return_fails_the_run)
{
	struct bctr_program *program = load_feature("ends_with_a_call", _i);

	if (!program)
		return;
	assert_fails(bctr_jit_run(program, NULL, 0, NULL), ENOEXEC,
		     _i == NEWEST_COMPILER ?
			     "in ends_with_a_call: a trap" :
			     "in ends_with_a_call: a call returned");
	ck_assert_uint_eq(must_run(program, NULL, 7), 7);
	bctr_jit_free(program);
}
END_TEST

static void *count_to_100(void *program)
{
	ck_assert_uint_eq(must_run(program, NULL, 100), 328350);
	return NULL;
}

static void run_on_threads(void *(*run)(void *), struct bctr_program *program)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		threads[i] = start_thread(run, program);
	for (int i = 0; i < THREADS; i++)
		join_thread(threads[i]);
}

static uint64_t per_thread(const char *name)
{
	int64_t total = bctr_read(must_register("features", name));

	ck_assert_int_eq(total % THREADS, 0);
	return total / THREADS;
}

START_TEST(counts_are_exact_and_outlive_the_program)
{
	struct bctr_program *program = load_feature("counts", _i);

	if (!program)
		return;
	run_on_threads(count_to_100, program);
	bctr_jit_free(program);
	ck_assert_uint_eq(per_thread("rounds"), 1100);
	ck_assert_uint_eq(per_thread("sum"), 4950);
	ck_assert_uint_eq(per_thread("large"), 0x123456789);
	ck_assert_uint_eq(per_thread("n\xc3\xa9gatif"), -2);
}
END_TEST

static void *add_atomically(void *program)
{
	must_run(program, NULL, ATOMIC_ROUNDS);
	return NULL;
}

START_TEST(atomics_lose_nothing_across_threads)
{
	struct bctr_program *program = load_feature("atomics", _i);
	uint64_t total = (uint64_t)THREADS * ATOMIC_ROUNDS;

	if (!program)
		return;
	run_on_threads(add_atomically, program);
	ck_assert_uint_eq(must_run(program, NULL, 0), total << 32 | 2 * total);
	bctr_jit_free(program);
}
END_TEST

START_TEST(only_function_runs_with_the_most_data)
{
	struct bctr_program *program;
	struct object object;

	if (!read_object(&object, "tests/jit/bpf/huge", _i))
		return;
	program = must_load_object(&object, NULL, BCTR_STRATEGY_UNCOVERED);
	ck_assert_uint_eq(bctr_jit_info(program)->data_size, BCTR_JIT_MAX_DATA);
	ck_assert_uint_eq(must_run(program, NULL, 0), 1);
	bctr_jit_free(program);
	free(object.bytes);
}
END_TEST

START_TEST(example_gives_its_native_result)
{
	static uint64_t memory[EXAMPLE_MEMORY / 8];
	const struct example *example = &examples[_i / COMPILERS];
	uint64_t expected = example->entry(memory, sizeof(memory));
	struct object object;
	char stem[64];

	ck_assert_uint_ne(expected, 0);
	snprintf(stem, sizeof(stem), "examples/bpf/%s", example->name);
	if (!read_object(&object, stem, _i % COMPILERS))
		return;
	for (int strategy = 0; strategy < STRATEGIES; strategy++) {
		struct bctr_program *program =
			must_load_object(&object, NULL, strategy);

		memset(memory, strategy, sizeof(memory));
		ck_assert_msg(must_run(program, memory, sizeof(memory)) ==
				      expected,
			      "%s differs under %s", example->name,
			      bctr_strategy_name(strategy));
		bctr_jit_free(program);
	}
	free(object.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, feature_gives_its_result, 0,
			    COMPILERS * ARRAY_SIZE(features));
	tcase_add_test(tests, pairs_are_returned);
	tcase_add_loop_test(tests, short_copies_overlap_either_way, 0,
			    COMPILERS);
	tcase_add_loop_test(tests, helpers_resolve_by_name, 0, COMPILERS);
	tcase_add_loop_test(tests, call_that_should_not_return_fails_the_run, 0,
			    COMPILERS);
	tcase_add_loop_test(tests, counts_are_exact_and_outlive_the_program, 0,
			    COMPILERS);
	tcase_add_loop_test(tests, atomics_lose_nothing_across_threads, 0,
			    COMPILERS);
	tcase_add_loop_test(tests, only_function_runs_with_the_most_data, 0,
			    COMPILERS);
	tcase_add_loop_test(tests, example_gives_its_native_result, 0,
			    COMPILERS * n_examples);
}

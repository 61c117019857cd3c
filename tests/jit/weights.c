// SPDX-License-Identifier: MIT
/* Programs that are loaded again, by their own profile or by another's. */
#include "tests/jit/generator.h"
#include "tests/jit/profiled.h"

#define TRIPS 6400

static uint64_t probes_run(void)
{
	const struct bctr_counter *probes;
	struct bctr_snapshot *snapshot;
	uint64_t total;

	assert_ok(bctr_snapshot_take(NULL, &snapshot));
	probes = bctr_snapshot_find(snapshot, "profile", "probes");
	total = probes ? probes->total : 0;
	bctr_snapshot_free(snapshot);
	return total;
}

struct outcome {
	uint64_t result, hits;
	struct bctr_program_info info;
	struct bctr_snapshot *profile;
};

static struct outcome run_by(const struct bytecode *code, const char *name,
			     enum bctr_profile_mode mode,
			     const struct bctr_snapshot *weights)
{
	struct bctr_jit_options options = options_for(BCTR_STRATEGY_UNCOVERED);
	uint64_t memory[GENERATED_MEMORY / 8] = { 1, 2, 3 };
	struct outcome outcome = { .hits = -probes_run() };
	struct bctr_program *program;

	options.name = name;
	options.profile = mode;
	options.weights = weights;
	program = must_load_with(code, &options);
	outcome.result = must_run(program, memory, sizeof(memory));
	if (mode == BCTR_PROFILE_BOTH)
		assert_modes_agree(program, name ?: "a program");
	outcome.hits += probes_run();
	outcome.info = *bctr_jit_info(program);
	assert_ok(bctr_snapshot_take(NULL, &outcome.profile));
	bctr_jit_free(program);
	return outcome;
}

/*
 * One trip in 256 runs an instruction that could be a conditional move, or else
 * all but one do. With no earlier profile, each trip may pay for a probe.
 */
START_TEST(probes_keep_off_the_usual_way)
{
	const struct bytecode code =
		BYTECODE(INSN(ALU64 | MOV | K, R0, 0, 0, 0),
			 INSN(ALU64 | MOV | K, R1, 0, 0, TRIPS),
			 INSN(ALU64 | MOV | X, R2, R1, 0, 0),
			 INSN(ALU64 | AND | K, R2, 0, 0, 255),
			 INSN(JMP | (_i ? JGT : JLE) | K, R2, 0, 1, 254),
			 INSN(ALU64 | ADD | X, R0, R1, 0, 0),
			 INSN(ALU64 | SUB | K, R1, 0, 0, 1),
			 INSN(JMP | JNE | K, R1, 0, -6, 0), EXIT_INSN);
	struct outcome first = run_by(&code, NULL, BCTR_PROFILE_EDGES, NULL);
	struct outcome second =
		run_by(&code, "named", BCTR_PROFILE_EDGES, first.profile);
	struct outcome plain = run_by(&code, NULL, BCTR_PROFILE_NONE, NULL);
	struct outcome tuned =
		run_by(&code, NULL, BCTR_PROFILE_NONE, first.profile);

	ck_assert_uint_eq(first.info.n_whole_fits, 0);
	ck_assert_uint_eq(second.info.n_whole_fits, 1);
	ck_assert_uint_eq(second.result, first.result);
	/* The rare way, one of 16 copies of the loop, and the way out. */
	ck_assert_uint_le(second.hits, TRIPS / 256 + TRIPS / 16 + 2);

	ck_assert_uint_eq(tuned.result, first.result);
#ifdef __x86_64__ /* the only target with conditional moves */
	ck_assert_uint_ne(tuned.info.code_size, plain.info.code_size);
#endif
	bctr_snapshot_free(first.profile);
	bctr_snapshot_free(second.profile);
	bctr_snapshot_free(plain.profile);
	bctr_snapshot_free(tuned.profile);
}
END_TEST

/* Each goes by its own profile, and by that of the one before, of its name. */
START_TEST(random_programs_stay_exact)
{
	struct bctr_snapshot *foreign = NULL;
	uint32_t n_partial = 0;

	for (int seed = 0; seed < ROUNDS(40, 8); seed++) {
		struct outcome first, own;
		struct bytecode code = { 0 };
		char name[16], last[16];

		snprintf(name, sizeof(name), "%d", seed);
		snprintf(last, sizeof(last), "%d", seed - 1);
		generate_program(&code, seed);
		first = run_by(&code, last, BCTR_PROFILE_BOTH, foreign);
		n_partial += first.info.n_partial_fits;
		bctr_snapshot_free(foreign);
		bctr_snapshot_free(first.profile);
		foreign =
			run_by(&code, name, BCTR_PROFILE_BLOCKS, NULL).profile;
		own = run_by(&code, name, BCTR_PROFILE_BOTH, foreign);
		ck_assert_uint_eq(own.result, first.result);
		ck_assert_uint_gt(own.info.n_whole_fits, 0);
		ck_assert_uint_eq(own.info.n_partial_fits, 0);
		bctr_snapshot_free(own.profile);
		free_bytecode(&code);
	}
	ck_assert_uint_gt(n_partial, 0);
	bctr_snapshot_free(foreign);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, probes_keep_off_the_usual_way, 0, 2);
	tcase_add_test(tests, random_programs_stay_exact);
}

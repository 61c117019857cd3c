// SPDX-License-Identifier: MIT
/*
 * Random functions with every kind of edge, against a tally that they keep
 * themselves. Each block learns from a phi where it came from.
 */
#include "tests/llvm/run.h"

#include <setjmp.h>
#include <stdlib.h>

#define N_BLOCKS 14
#define MAX_WAYS 4
#define N_CALLS 60
#define MAX_STEPS 40

enum ending {
	JUMP,
	BRANCH,
	SWITCH,
	INDIRECT,
	INVOKE,
	RETURN,
	N_ENDINGS
};

static struct block {
	enum ending ending;
	int n_ways, to[MAX_WAYS]; /* the first leads forward */
} blocks[N_BLOCKS];

static uint64_t state, tally[N_BLOCKS][N_BLOCKS];
static int steps_left;
static jmp_buf way_out;

static int below(int n)
{
	return next_random(&state) % n;
}

static bool is_pad(int block)
{
	return block % 6 == 4;
}

static int target_from(int lowest)
{
	int to = lowest + below(N_BLOCKS - lowest);

	return to + is_pad(to);
}

static void choose_blocks(void)
{
	static const int n_ways[] = { 1, 2, MAX_WAYS, MAX_WAYS, 2, 0 };

	for (int i = 0; i < N_BLOCKS; i++) {
		struct block *block = &blocks[i];

		block->ending = i == N_BLOCKS - 1 ?
					RETURN :
					below(i ? N_ENDINGS : RETURN);
		block->n_ways = n_ways[block->ending];
		for (int way = 0; way < block->n_ways; way++)
			block->to[way] = target_from(way ? 1 : i + 1);
		if (block->ending == INVOKE)
			block->to[1] = 4 + 6 * below(2);
	}
}

/* Returns whether anything leads to the block. */
static bool write_phi(FILE *out, int i)
{
	int n = 0;

	for (int from = 0; from < N_BLOCKS; from++)
		for (int way = 0; way < blocks[from].n_ways; way++) {
			if (blocks[from].to[way] != i)
				continue;
			fprintf(out, n++ ? "," : "%%from%d = phi i32", i);
			fprintf(out, " [%d, %%b%d]\n", from, from);
		}
	return n;
}

static void write_ending(FILE *out, int i)
{
	const int *to = blocks[i].to;

	switch (blocks[i].ending) {
	case JUMP:
		fprintf(out, "br label %%b%d\n", to[0]);
		break;
	case BRANCH:
		fprintf(out, "br i1 %%odd%d, label %%b%d, label %%b%d\n", i,
			to[1], to[0]);
		break;
	case SWITCH:
		fprintf(out, "switch i32 %%way%d, label %%b%d [", i, to[0]);
		for (int way = 1; way < MAX_WAYS; way++)
			fprintf(out, " i32 %d, label %%b%d", way, to[way]);
		fputs("]\n", out);
		break;
	case INDIRECT:
		fprintf(out, "%%to%d = extractelement <%d x i8*> ", i,
			MAX_WAYS);
		for (int way = 0; way < MAX_WAYS; way++)
			fprintf(out, "%ci8* blockaddress(@f, %%b%d)",
				way ? ',' : '<', to[way]);
		fprintf(out, ">, i32 %%way%d\nindirectbr i8* %%to%d, ", i, i);
		for (int way = 0; way < MAX_WAYS; way++)
			fprintf(out, "%clabel %%b%d", way ? ',' : '[', to[way]);
		fputs("]\n", out);
		break;
	case INVOKE:
		fprintf(out,
			"invoke void @throw_if(i1 %%odd%d) to label %%b%d unwind label %%b%d\n",
			i, to[0], to[1]);
		break;
	default:
		fputs("ret void\n", out);
	}
}

static void write_block(FILE *out, int i)
{
	bool has_phi;

	fprintf(out, "b%d:\n", i);
	has_phi = write_phi(out, i);
	if (is_pad(i))
		fprintf(out,
			"%%e%d = landingpad {i8*, i32} catch i8* null\n"
			"%%p%d = extractvalue {i8*, i32} %%e%d, 0\n"
			"call i8* @__cxa_begin_catch(i8* %%p%d)\n"
			"call void @__cxa_end_catch()\n",
			i, i, i, i);
	if (!has_phi)
		fprintf(out, "%%from%d = add i32 0, 0\n", i);
	fprintf(out,
		"%%way%d = call i32 %%step(i32 %%from%d, i32 %d) nounwind willreturn\n"
		"%%odd%d = trunc i32 %%way%d to i1\n",
		i, i, i, i, i);
	if (!below(5))
		fputs("call void %may_leave()\n", out);
	write_ending(out, i);
}

/* Entries go down as 0 -> 0. Returns the way to take next. */
static int step(int from, int to)
{
	tally[from][to]++;
	return steps_left-- > 0 ? below(MAX_WAYS) : 0;
}

static void may_leave(void)
{
	if (!below(8))
		longjmp(way_out, 1);
}

static void call(void (*f)(typeof(step) *, typeof(may_leave) *))
{
	steps_left = MAX_STEPS;
	if (!setjmp(way_out))
		f(step, may_leave);
}

static void compare_block(int to)
{
	uint64_t runs = 0;
	char label[30];

	for (int from = 0; from < N_BLOCKS; from++) {
		snprintf(label, sizeof(label), "b%d->b%d", from, to);
		ck_assert_uint_eq(count_of("f", "edges", label),
				  to ? tally[from][to] : 0);
		runs += tally[from][to];
	}
	snprintf(label, sizeof(label), "b%d", to);
	ck_assert_uint_eq(count_of("f", "blocks", label), runs);
}

/* Of the function that `seed` gives. The caller frees it. */
static char *write_function(uint64_t seed)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	state = seed;
	choose_blocks();
	fputs(EXCEPTIONS
	      "define void @f(i32 (i32, i32)* %step, void ()* %may_leave)" PERSONALITY
	      "{\n",
	      out);
	for (int i = 0; i < N_BLOCKS; i++)
		write_block(out, i);
	fputs("}\n", out);
	fclose(out);
	return text;
}

static void run_and_compare(void *f, uint64_t seed)
{
	state = seed;
	memset(tally, 0, sizeof(tally));
	for (int i = 0; i < N_CALLS; i++)
		call(f);
	take_rows();
	ck_assert(is_exact("f"));
	ck_assert_uint_eq(count_of("f", "entries", NULL), N_CALLS);
	for (int i = 0; i < N_BLOCKS; i++)
		compare_block(i);
}

START_TEST(counts_equal_the_tally)
{
	char *text = write_function(_i);

	run_and_compare(compile(instrumented(text)), state);
	free(text);
}
END_TEST

/* Returns how many probes have run so far, and replaces the weights. */
static uint64_t run_by(uint64_t seed, struct bctr_snapshot **weights,
		       enum bctr_fit fit)
{
	BCTR_SIZED(bctr_llvm_options, options, .weights = *weights);
	char *text = write_function(seed);
	LLVMModuleRef module = parse(text);
	struct bctr_llvm_profile *profile;

	assert_ok(bctr_llvm_instrument(module, &options, &profile));
	ck_assert_uint_gt(bctr_llvm_profile_fits(profile, fit), 0);
	ck_assert_uint_eq(bctr_llvm_profile_fits(profile, BCTR_FIT_PART),
			  fit == BCTR_FIT_PART);
	run_and_compare(compile(module), seed);
	bctr_snapshot_free(*weights);
	assert_ok(bctr_snapshot_take(NULL, weights));
	bctr_llvm_profile_free(profile);
	free(text);
	return probes_run();
}

START_TEST(earlier_profile_saves_probes)
{
	struct bctr_snapshot *weights = NULL;
	uint64_t first = run_by(_i, &weights, BCTR_FIT_NONE);
	uint64_t both = run_by(_i, &weights, BCTR_FIT_WHOLE);

	ck_assert_uint_lt(both - first, first);
	run_by(_i + 100, &weights, BCTR_FIT_PART);
	bctr_snapshot_free(weights);
}
END_TEST

void add_random_tests(TCase *tests)
{
	tcase_add_loop_test(tests, counts_equal_the_tally, 0, 30);
	tcase_add_loop_test(tests, earlier_profile_saves_probes, 0, 4);
}

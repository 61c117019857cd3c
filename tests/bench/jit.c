// SPDX-License-Identifier: MIT
/*
 * The examples through the JIT: what each strategy's polls cost, and how far
 * the code is from the C compiler's. Counting is compiled out on both sides.
 * As in the harness, each ratio is the median over pairs run back to back.
 */
#include "examples/bpf/native/list.h"
#include "sample.h"
#include "sections.h"

#include <benchctr/jit.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY_SIZE ((size_t)256 * 1024)
#define REPEATS 31
#define SAMPLE_NS 5e6
#define MIN_CPU_SHARE 0.95
#define POLL_TARGET 1.02
#define NATIVE_TARGET 1.6

/* One example, as native code or under one strategy. */
struct variant {
	const struct example *example;
	struct bctr_program *program; /* NULL for native code */
	void *memory;
	uint64_t expected;
};

/* Each compares a strategy with `none`, but the last with native code. */
static const enum bctr_strategy columns[] = {
	BCTR_STRATEGY_UNCOVERED,
	BCTR_STRATEGY_BACK_EDGE,
	BCTR_STRATEGY_PATH,
	BCTR_STRATEGY_UNCOVERED,
};

#define N_COLUMNS ARRAY_SIZE(columns)
#define AGAINST_NATIVE (N_COLUMNS - 1)

static double cpu_share_sum;
static unsigned int n_samples;

static void run_variant(void *state, uint64_t rounds)
{
	const struct variant *variant = state;
	uint64_t result;

	while (rounds--) {
		if (variant->program)
			bench_check(bctr_jit_run(variant->program,
						 variant->memory, MEMORY_SIZE,
						 &result));
		else
			result = variant->example->entry(variant->memory,
							 MEMORY_SIZE);
		if (result != variant->expected)
			bench_die("%s: the result is wrong",
				  variant->example->name);
	}
}

static double time_variant(struct variant *variant, uint64_t rounds,
			   unsigned int core)
{
	const struct bench_case what = { .run = run_variant, .state = variant };
	struct sample sample = take_sample(&what, rounds, 1, core);

	cpu_share_sum += sample.cpu_share;
	n_samples++;
	return sample.ns_per_round;
}

static struct variant compile(const struct variant *native,
			      enum bctr_strategy strategy)
{
	static char object[1 << 20];
	struct variant variant = *native;
	char path[4096];
	const struct bctr_jit_options options = {
		.size = sizeof(options),
		.name = path,
		.strategy = strategy,
	};
	size_t length;
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s.bench.bpf.o", EXAMPLES_FOLDER,
		 native->example->name);
	file = fopen(path, "rbe");
	if (!file)
		bench_die("%s: %s", path, strerror(errno));
	length = fread(object, 1, sizeof(object), file);
	fclose(file);
	bench_check(
		bctr_jit_load_elf(object, length, &options, &variant.program));
	return variant;
}

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double median_ratio(struct variant *variant, struct variant *reference,
			   uint64_t rounds)
{
	double ratios[REPEATS];

	for (unsigned int i = 0; i < REPEATS; i++) {
		/* They take turns at going first, on each core. */
		bool reference_first = i % 2;
		double first = time_variant(
			reference_first ? reference : variant, rounds, i / 2);
		double second = time_variant(
			reference_first ? variant : reference, rounds, i / 2);

		ratios[i] = reference_first ? second / first : first / second;
	}
	qsort(ratios, REPEATS, sizeof(*ratios), compare_doubles);
	return ratios[REPEATS / 2];
}

/* Prints the example's row, and multiplies its ratios into `products`. */
static void measure_example(const struct example *example, void *memory,
			    double *products)
{
	struct variant native = {
		.example = example,
		.memory = memory,
		.expected = example->entry(memory, MEMORY_SIZE),
	};
	struct variant none = compile(&native, BCTR_STRATEGY_NONE);
	double none_ns = time_variant(&none, 4, 0);
	uint64_t rounds = (uint64_t)(SAMPLE_NS / none_ns) + 1;

	printf("%-10s %8.0f", example->name, none_ns / 1000);
	for (size_t i = 0; i < N_COLUMNS; i++) {
		struct variant polled = compile(&native, columns[i]);
		double ratio = median_ratio(
			&polled, i == AGAINST_NATIVE ? &native : &none, rounds);

		products[i] *= ratio;
		if (i == AGAINST_NATIVE)
			printf(" %11.2f\n", ratio);
		else
			printf(" %+7.1f%% (%2u)", 100 * (ratio - 1),
			       bctr_jit_info(polled.program)->n_polls);
		bctr_jit_free(polled.program);
	}
	fflush(stdout);
	bctr_jit_free(none.program);
}

static const char *verdict(double value, double target)
{
	return value <= target ? "met" : "MISSED";
}

static void print_means(const double *products)
{
	double means[N_COLUMNS];

	for (size_t i = 0; i < N_COLUMNS; i++)
		means[i] = pow(products[i], 1.0 / (double)n_examples);
	printf("%-19s", "geometric mean");
	for (size_t i = 0; i < AGAINST_NATIVE; i++)
		printf(" %+7.1f%% %4s", 100 * (means[i] - 1), "");
	printf(" %11.2f\n", means[AGAINST_NATIVE]);
	printf("Default polls, at most %+.0f%%: %s. Over native code, at most %.1f: %s.\n",
	       100 * (POLL_TARGET - 1), verdict(means[0], POLL_TARGET),
	       NATIVE_TARGET, verdict(means[AGAINST_NATIVE], NATIVE_TARGET));
}

void bench_jit(void)
{
	void *memory = bench_calloc(1, MEMORY_SIZE);
	double products[N_COLUMNS], cpu_share;

	printf("The examples on %zu KiB, without counts: each strategy over none (and its\n"
	       "polls), and the default over native code. BPF by %s, native by %s -O2.\n",
	       MEMORY_SIZE / 1024, BPF_COMPILER, NATIVE_COMPILER);
	printf("%-10s %8s", "", "none, us");
	for (size_t i = 0; i < AGAINST_NATIVE; i++)
		printf(" %13s", bctr_strategy_name(columns[i]));
	printf(" %11s\n", "over native");

	for (size_t i = 0; i < N_COLUMNS; i++)
		products[i] = 1;
	for (size_t i = 0; i < n_examples; i++)
		measure_example(&examples[i], memory, products);
	print_means(products);
	cpu_share = cpu_share_sum / n_samples;
	if (cpu_share < MIN_CPU_SHARE)
		printf("The machine was busy: other work took %.0f%% of the time.\n",
		       100 * (1 - cpu_share));
	putchar('\n');
	free(memory);
}

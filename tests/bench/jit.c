// SPDX-License-Identifier: MIT
/*
 * The examples through the JIT: what each strategy's polls cost, and how far
 * the code is from the C compiler's. Counting is compiled out on both sides.
 */
#include "harness.h"
#include "sections.h"
#include "variant.h"

#include <math.h>

#define POLL_TARGET 1.02
#define NATIVE_TARGET 1.6

/* Each compares a strategy with `none`, but the last with native code. */
static const enum bctr_strategy columns[] = {
	BCTR_STRATEGY_UNCOVERED,
	BCTR_STRATEGY_BACK_EDGE,
	BCTR_STRATEGY_PATH,
	BCTR_STRATEGY_UNCOVERED,
};

#define N_COLUMNS ARRAY_SIZE(columns)
#define AGAINST_NATIVE (N_COLUMNS - 1)

/* Prints the example's row, and multiplies its ratios into `products`. */
static void measure_example(const struct example *example, double *products)
{
	struct variant native = native_variant(example);
	struct variant none =
		compile_variant(&native, BCTR_STRATEGY_NONE, BCTR_PROFILE_NONE);

	printf("%-10s %8.0f", example->name, time_roughly(&none) / 1000);
	for (size_t i = 0; i < N_COLUMNS; i++) {
		struct variant polled =
			compile_variant(&native, columns[i], BCTR_PROFILE_NONE);
		double ratio = median_ratio(
			&polled, i == AGAINST_NATIVE ? &native : &none, 1,
			MAX_PAIRS);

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
	double products[N_COLUMNS];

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
		measure_example(&examples[i], products);
	print_means(products);
	end_variants();
}

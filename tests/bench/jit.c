// SPDX-License-Identifier: MIT
/*
 * Three sets of programs through the JIT: what polls and an edge profile cost,
 * and how far the code is from the C compiler's. Their own counts are compiled
 * out on both sides.
 */
#include "tests/bench/harness.h"
#include "tests/bench/programs/list.h"
#include "tests/bench/sections.h"
#include "tests/bench/variant.h"

#include <math.h>

#define PROGRAMS_FOLDER EXAMPLES_FOLDER "/../../tests/bench/programs"

#define FEW_PAIRS \
	7 /* for a ratio that is not within a few percent of a target */

enum reference {
	NO_POLLS,
	DEFAULT_POLLS,
	WEIGHED, /* likewise, but compiled by an earlier profile */
	NATIVE
};

static const struct column {
	const char *name, *build;
	enum reference reference;
	unsigned int n_pairs;
	double target; /* for the geometric mean, or 0 */
	enum bctr_strategy strategy;
	enum bctr_profile_mode profile;
	double worst_target; /* for any one program, or 0 */
} columns[] = {
	{ "uncovered", "bench", NO_POLLS, MAX_PAIRS, 1.01,
	  BCTR_STRATEGY_UNCOVERED, BCTR_PROFILE_NONE, 0 },
	{ "back-edge", "bench", NO_POLLS, FEW_PAIRS, 0, BCTR_STRATEGY_BACK_EDGE,
	  BCTR_PROFILE_NONE, 0 },
	{ "path", "bench", NO_POLLS, FEW_PAIRS, 0, BCTR_STRATEGY_PATH,
	  BCTR_PROFILE_NONE, 0 },
	{ "edges", "bench", DEFAULT_POLLS, MAX_PAIRS, 1.05,
	  BCTR_STRATEGY_UNCOVERED, BCTR_PROFILE_EDGES, 1.25 },
	{ "earlier", "bench", WEIGHED, MAX_PAIRS, 1.03, BCTR_STRATEGY_UNCOVERED,
	  BCTR_PROFILE_EDGES, 0 },
	{ "as run", "bench", NATIVE, MAX_PAIRS, 1, BCTR_STRATEGY_UNCOVERED,
	  BCTR_PROFILE_NONE, 1.5 },
	{ "v3", "bench-v3", NATIVE, FEW_PAIRS, 1.35, BCTR_STRATEGY_UNCOVERED,
	  BCTR_PROFILE_NONE, 2 },
	{ "v1", "bench-v1", NATIVE, FEW_PAIRS, 1.35, BCTR_STRATEGY_UNCOVERED,
	  BCTR_PROFILE_NONE, 2 },
};

#define N_COLUMNS ARRAY_SIZE(columns)

/* What is left of a column's ratios, once they are printed. */
struct summary {
	double log_sum, worst;
	size_t n_rows;
};

static void add_ratio(struct summary *summary, double ratio)
{
	summary->log_sum += log(ratio);
	summary->worst = fmax(summary->worst, ratio);
	summary->n_rows++;
}

static double value_of(const struct summary *summary, bool of_worst)
{
	return of_worst ? summary->worst :
			  exp(summary->log_sum / (double)summary->n_rows);
}

static void print_ratio(const struct column *column, double ratio)
{
	if (!ratio)
		printf(" %9s", "");
	else if (column->reference == NATIVE)
		printf(" %9.2f", ratio);
	else
		printf(" %+8.1f%%", 100 * (ratio - 1));
}

static void measure_row(struct variant native, struct summary *of_set,
			struct summary *of_all)
{
	struct variant references[] = {
		[NO_POLLS] = compile_variant(&native, BCTR_STRATEGY_NONE,
					     BCTR_PROFILE_NONE),
		[DEFAULT_POLLS] = compile_variant(
			&native, BCTR_STRATEGY_UNCOVERED, BCTR_PROFILE_NONE),
		[NATIVE] = native,
	};
	struct bctr_snapshot *weights = take_weights(&native);

	native.weights = weights;
	references[WEIGHED] = compile_variant(&native, BCTR_STRATEGY_UNCOVERED,
					      BCTR_PROFILE_NONE);
	printf("%-8s %6.0f", native.example->name,
	       time_roughly(&references[NO_POLLS]) / 1000);
	for (size_t i = 0; i < N_COLUMNS; i++) {
		const struct column *column = &columns[i];
		struct variant variant;
		double ratio;

		native.build = column->build;
		native.weights = column->reference == WEIGHED ? weights : NULL;
		variant = compile_variant(&native, column->strategy,
					  column->profile);
		ratio = median_ratio(&variant, &references[column->reference],
				     1, column->n_pairs);
		bctr_jit_free(variant.program);
		add_ratio(&of_set[i], ratio);
		add_ratio(&of_all[i], ratio);
		print_ratio(column, ratio);
	}
	putchar('\n');
	fflush(stdout);
	bctr_jit_free(references[NO_POLLS].program);
	bctr_jit_free(references[DEFAULT_POLLS].program);
	bctr_jit_free(references[WEIGHED].program);
	bctr_snapshot_free(weights);
}

static void print_summary(const struct summary *summaries, bool of_worst)
{
	printf("%-15s", of_worst ? "worst" : "geometric mean");
	for (size_t i = 0; i < N_COLUMNS; i++)
		print_ratio(&columns[i], value_of(&summaries[i], of_worst));
	putchar('\n');
}

static void print_targets(const struct summary *summaries, bool of_worst)
{
	double targets[N_COLUMNS];

	print_summary(summaries, of_worst);
	printf("%-15s", "  at most");
	for (size_t i = 0; i < N_COLUMNS; i++) {
		targets[i] = of_worst ? columns[i].worst_target :
					columns[i].target;
		print_ratio(&columns[i], targets[i]);
	}
	printf("\n%-15s", "");
	for (size_t i = 0; i < N_COLUMNS; i++)
		printf(" %9s",
		       targets[i] ? verdict(value_of(&summaries[i], of_worst),
					    targets[i]) :
				    "");
	putchar('\n');
}

static void print_heading(const char *title, const char *unit)
{
	printf("\n%-8s %6s", title, unit);
	for (size_t i = 0; i < N_COLUMNS; i++)
		printf(" %9s", columns[i].name);
	putchar('\n');
}

static void measure_set(const char *title, const char *folder,
			const struct example *set, size_t n,
			struct summary *of_all)
{
	struct summary of_set[N_COLUMNS] = { 0 };

	print_heading(title, "us");
	for (size_t i = 0; i < n; i++) {
		struct variant native = native_variant(&set[i]);

		native.folder = folder;
		measure_row(native, of_set, of_all);
	}
	print_summary(of_set, false);
	print_summary(of_set, true);
}

void bench_jit(void)
{
	struct summary all[N_COLUMNS] = { 0 };

	printf("The JIT on %zu KiB: each strategy over none, and an edge profile over the default.\n"
	       "\"earlier\" is that with an earlier profile, of one run, given to both sides.\n"
	       "Then the default over %s -O2, with BPF by %s, as run compiles it,\n"
	       "and by %s with -mcpu=v3 and -mcpu=v1.\n",
	       MEMORY_SIZE / 1024, NATIVE_COMPILER, BPF_COMPILER, CLANG);
	measure_set("Examples", EXAMPLES_FOLDER, examples, n_examples, all);
	measure_set("Others", PROGRAMS_FOLDER, programs, n_programs, all);
	measure_set("Untuned", PROGRAMS_FOLDER, untuned, n_untuned, all);
	print_heading("All", "");
	print_targets(all, false);
	print_targets(all, true);
	end_variants();
}

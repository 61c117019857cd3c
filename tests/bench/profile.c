// SPDX-License-Identifier: MIT
/*
 * What a profile costs on the examples, and how many counts it loses to other
 * threads: the JIT's two modes, beside those of gcc and clang. Each is timed
 * against the same compiler's code without counters.
 */
#include "tests/bench/sample.h"
#include "tests/bench/sections.h"
#include "tests/bench/variant.h"

#include <benchctr/profile.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EDGES_TARGET 1.05
/* The column with a target to judge gets the most samples. */
#define EDGES_PAIRS 21
#define OTHER_PAIRS 5

/* It waits for locks, so on several threads its true counts are unknown. */
#define VARYING_EXAMPLE "bank"

static struct column {
	const char *name;
	enum bctr_profile_mode mode;
	/* For a peer: shared objects of all the examples, without and with. */
	const char *bare_file, *counted_file;
	void *bare, *counted;
} columns[] = {
	{ .name = "edges", .mode = BCTR_PROFILE_EDGES },
	{ .name = "blocks", .mode = BCTR_PROFILE_BLOCKS },
	{ .name = "gcc", .bare_file = "gcc-bare", .counted_file = "gcc-plain" },
	{ .name = "gcc atomic",
	  .bare_file = "gcc-bare",
	  .counted_file = "gcc-atomic" },
	{ .name = "clang",
	  .bare_file = "clang-bare",
	  .counted_file = "clang-plain" },
	{ .name = "clang atomic",
	  .bare_file = "clang-bare",
	  .counted_file = "clang-atomic" },
};

#define N_COLUMNS ARRAY_SIZE(columns)

enum table {
	ONE_THREAD,
	ALL_CORES,
	LOST,
	N_TABLES
};

/* By table and column. NAN where nothing was measured. */
typedef double row[N_TABLES][N_COLUMNS];

static void *open_peer(const struct column *column, const char *file)
{
	char path[4096];
	void *library;

	snprintf(path, sizeof(path), "%s/peers/%s.so", EXAMPLES_FOLDER, file);
	library = dlopen(path, RTLD_NOW);
	if (!library)
		printf("Left out %s: %s\n", column->name, dlerror());
	return library;
}

static void *find_symbol(void *library, const char *name)
{
	void *address = dlsym(library, name);

	if (!address)
		bench_die("%s", dlerror());
	return address;
}

static struct variant make_variant(const struct column *column, size_t example,
				   bool counted)
{
	struct variant variant = native_variant(&examples[example]);
	const struct example *theirs;

	if (column->mode)
		return compile_variant(&variant, BCTR_STRATEGY_UNCOVERED,
				       counted ? column->mode :
						 BCTR_PROFILE_NONE);
	theirs = find_symbol(counted ? column->counted : column->bare,
			     "examples");
	variant.example = &theirs[example];
	return variant;
}

static uint64_t sum_peer_counts(void *library)
{
	const uint64_t *count = find_symbol(library, "counts_start");
	const uint64_t *end = find_symbol(library, "counts_end");
	uint64_t sum = 0;

	while (count < end)
		sum += *count++;
	return sum;
}

static uint64_t sum_counts(const struct column *column,
			   const struct variant *variant)
{
	const struct bctr_profile_function *function;
	struct bctr_profile *profile;
	uint64_t sum = 0;

	if (!column->mode)
		return sum_peer_counts(column->counted);
	bench_check(bctr_profile_read(variant->program, NULL, &profile));
	for (uint32_t i = 0; (function = bctr_profile_get_function(profile, i));
	     i++) {
		for (uint32_t block = 0; block < function->n_blocks; block++)
			sum += bctr_profile_get_block(function, block)->count;
	}
	bctr_profile_free(profile);
	return sum;
}

/* Returns the ratio of times, and gives the counts that a run has added. */
static double time_and_count(const struct column *column, size_t example,
			     unsigned int n_threads, double *counts_per_run)
{
	struct variant bare = make_variant(column, example, false);
	struct variant counted = make_variant(column, example, true);
	uint64_t before = sum_counts(column, &counted);
	double ratio = median_ratio(
		&counted, &bare, n_threads,
		column->mode == BCTR_PROFILE_EDGES ? EDGES_PAIRS : OTHER_PAIRS);

	*counts_per_run = (double)(sum_counts(column, &counted) - before) /
			  (double)counted.n_runs;
	if (*counts_per_run == 0)
		bench_die("%s counted nothing", column->name);
	bctr_jit_free(bare.program);
	bctr_jit_free(counted.program);
	return ratio;
}

static void measure_example(size_t example, row found)
{
	for (size_t i = 0; i < N_COLUMNS; i++) {
		const struct column *column = &columns[i];
		double alone, together;

		for (enum table table = 0; table < N_TABLES; table++)
			found[table][i] = NAN;
		if (!column->mode && !column->counted)
			continue;
		found[ONE_THREAD][i] =
			time_and_count(column, example, 1, &alone);
		found[ALL_CORES][i] = time_and_count(column, example,
						     count_cores(), &together);
		if (strcmp(examples[example].name, VARYING_EXAMPLE) != 0)
			found[LOST][i] = 1 - together / alone;
	}
}

/* Geometric for ratios, and arithmetic for shares. */
static double mean(row *rows, enum table table, size_t column)
{
	double sum = 0, n = 0;

	for (size_t i = 0; i < n_examples; i++) {
		double value = rows[i][table][column];

		if (!isnan(value)) {
			sum += table == LOST ? value : log(value);
			n++;
		}
	}
	return table == LOST ? sum / n : exp(sum / n);
}

static void print_cell(enum table table, double value)
{
	if (isnan(value))
		printf(" %12s", "-");
	else if (table != LOST)
		printf(" %+11.1f%%", 100 * (value - 1));
	else if (value == 0)
		printf(" %12s", "none");
	else
		printf(" %11.3g%%", 100 * value);
}

static void print_table(row *rows, enum table table, const char *title)
{
	printf("\n%-14s", title);
	for (size_t i = 0; i < N_COLUMNS; i++)
		printf(" %12s", columns[i].name);
	for (size_t example = 0; example < n_examples; example++) {
		printf("\n%-14s", examples[example].name);
		for (size_t i = 0; i < N_COLUMNS; i++)
			print_cell(table, rows[example][table][i]);
	}
	printf("\n%-14s", table == LOST ? "mean" : "geometric mean");
	for (size_t i = 0; i < N_COLUMNS; i++)
		print_cell(table, mean(rows, table, i));
	putchar('\n');
}

void bench_profile(void)
{
	row *rows = bench_calloc(n_examples, sizeof(*rows));

	printf("Profiles of the examples on %zu KiB: the JIT's, gcc -O2 -fprofile-arcs and\n"
	       "clang -O2 -fprofile-instr-generate, each over its own code without counters,\n"
	       "and the counts that each loses on all %u cores. BPF by %s.\n",
	       MEMORY_SIZE / 1024, count_cores(), BPF_COMPILER);
	for (struct column *peer = columns; peer < columns + N_COLUMNS;
	     peer++) {
		if (peer->bare_file)
			peer->bare = open_peer(peer, peer->bare_file);
		if (peer->bare)
			peer->counted = open_peer(peer, peer->counted_file);
	}
	fflush(stdout);
	for (size_t i = 0; i < n_examples; i++)
		measure_example(i, rows[i]);
	print_table(rows, ONE_THREAD, "One thread");
	print_table(rows, ALL_CORES, "All cores");
	print_table(rows, LOST, "Counts lost");
	printf("Edges, at most %+.0f%%: %s on one thread, %s on all cores.\n",
	       100 * (EDGES_TARGET - 1),
	       verdict(mean(rows, ONE_THREAD, 0), EDGES_TARGET),
	       verdict(mean(rows, ALL_CORES, 0), EDGES_TARGET));
	end_variants();
	free(rows);
}

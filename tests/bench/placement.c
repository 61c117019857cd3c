// SPDX-License-Identifier: MIT
/*
 * How the time to place polls grows with the graph. One large placement is
 * longer than the harness's samples, so this takes a few of its own.
 */
#include "tests/bench/harness.h"
#include "tests/bench/sections.h"
#include "tests/flow/shapes.h"

#include <stdlib.h>
#include <time.h>

#define SMALL 100000
#define LARGE 1000000
#define TARGET 15
#define REPEATS 5

static double cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The library verifies each placement, and that is part of the time. */
static double time_placement(const struct bctr_graph *graph,
			     enum bctr_strategy strategy)
{
	struct bctr_placement_options options = { sizeof(options), strategy,
						  0 };
	struct bctr_placement *placement;
	double start = cpu_ms();

	bench_check(bctr_placement_new(graph, &options, &placement));
	if (!bctr_placement_poll_count(placement))
		bench_die("%s placed no poll", bctr_strategy_name(strategy));
	bctr_placement_free(placement);
	return cpu_ms() - start;
}

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double median(double *repeats)
{
	qsort(repeats, REPEATS, sizeof(*repeats), compare_doubles);
	return repeats[REPEATS / 2];
}

static void print_row(enum shape shape, enum bctr_strategy strategy,
		      const struct bctr_graph *small,
		      const struct bctr_graph *large)
{
	double small_ms[REPEATS], large_ms[REPEATS], ratios[REPEATS], ratio;

	for (int i = 0; i < REPEATS; i++) {
		/* Or it would pay for the caches that the large one emptied. */
		time_placement(small, strategy);
		small_ms[i] = time_placement(small, strategy);
		large_ms[i] = time_placement(large, strategy);
		ratios[i] = large_ms[i] / small_ms[i];
	}
	ratio = median(ratios);
	printf("%-20s %-10s %9.2f %9.2f %7.2f %4d %s\n", shape_names[shape],
	       bctr_strategy_name(strategy), median(small_ms), median(large_ms),
	       ratio, TARGET, ratio <= TARGET ? "met" : "MISSED");
	fflush(stdout);
}

void bench_placement(void)
{
	puts("Placing and verifying polls, in ms of CPU time, by number of blocks.");
	printf("%-31s %9s %9s %7s   target\n", "", "100,000", "1,000,000",
	       "ratio");
	for (int shape = 0; shape < N_SHAPES; shape++) {
		struct bctr_graph *small = build_shape(shape, SMALL);
		struct bctr_graph *large = build_shape(shape, LARGE);

		if (!small || !large)
			bench_die("%s", bctr_last_error());
		for (int strategy = 0; bctr_strategy_name(strategy);
		     strategy++) {
			if (strategy != BCTR_STRATEGY_NONE)
				print_row(shape, strategy, small, large);
		}
		bctr_graph_free(small);
		bctr_graph_free(large);
	}
	putchar('\n');
}

// SPDX-License-Identifier: MIT
/*
 * Each operation at a usual size, at ten times the threads, and at ten times
 * the counters. Linear growth gives 10, or somewhat more as the data outgrow a
 * cache. Quadratic growth gives 100.
 */
#include "tests/bench/host.h"
#include "tests/bench/operations.h"
#include "tests/bench/sections.h"

#define MAX_GROWTH 25
#define REPEATS 5

static void measure(const void *size, double *figures)
{
	double before = status_kib("VmRSS") + status_kib("VmPTE");
	size_t i;

	for (i = 0; i < n_operations; i++) {
		const struct operation *operation = &operations[i];
		size_t repeats = operation->repeatable ? REPEATS : 1;
		double seconds[REPEATS];

		for (size_t repeat = 0; repeat < repeats; repeat++) {
			double start = cpu_seconds();

			operation->run(size);
			seconds[repeat] = cpu_seconds() - start;
		}
		figures[i] = median(seconds, repeats) * 1e3;
		if (figures[n_operations] < status_kib("VmPTE"))
			figures[n_operations] = status_kib("VmPTE");
	}
	figures[i] = (figures[i] + status_kib("VmHWM") - before) / 1024;
}

void bench_scaling(void)
{
	static const struct size sizes[] = {
		{ 100, 10000 },
		{ 1000, 10000 },
		{ 100, 100000 },
	};
	double figures[ARRAY_SIZE(sizes)][MAX_FIGURES];

	puts("100 threads and 10,000 counters, and the growth at ten times either.");
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		run_apart(measure, &sizes[i], figures[i]);
	printf("%-34s %8s %8s %8s  target\n", "", "CPU ms", "threads",
	       "counters");
	for (size_t i = 0; i <= n_operations; i++) {
		double threads = figures[1][i] / figures[0][i];
		double counters = figures[2][i] / figures[0][i];

		printf("%-34s %8.3f %8.1f %8.1f  %d %s\n",
		       i < n_operations ? operations[i].name :
					  "peak memory, in MiB",
		       figures[0][i], threads, counters, MAX_GROWTH,
		       judge(threads > counters ? threads : counters,
			     MAX_GROWTH));
	}
	putchar('\n');
}

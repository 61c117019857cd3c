// SPDX-License-Identifier: MIT
/*
 * Times the variants in turns, in one process: a process for each timing would
 * spend nearly all of it compiling. Under callgrind, it has that count the
 * instructions of the first three instead.
 */
#include "variants.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <valgrind/callgrind.h>

#define MAX_ROUNDS 101

struct task {
	const struct workload *workload;
	struct job *job;
	pthread_t thread;
};

static void *run_task(void *arg)
{
	const struct task *task = arg;

	for (unsigned int i = 0; i < task->workload->passes; i++)
		task->workload->run(task->job);
	return NULL;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec * 1e-9;
}

static double seconds(int variant, const struct workload *workload,
		      int n_threads)
{
	struct task tasks[2];
	double start = now();

	for (int i = 0; i < n_threads; i++) {
		tasks[i].workload = workload;
		tasks[i].job = variants[variant].jobs[i];
		if (pthread_create(&tasks[i].thread, NULL, run_task, &tasks[i]))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < n_threads; i++)
		pthread_join(tasks[i].thread, NULL);
	return now() - start;
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* Each round starts with another variant, so that no place is favoured. */
static void compare(const struct workload *workload, int n_threads, int rounds)
{
	double ratios[N_VARIANTS][MAX_ROUNDS], times[N_VARIANTS];

	for (int round = 0; round < rounds; round++) {
		for (int i = 0; i < N_VARIANTS; i++) {
			int variant = (round + i) % N_VARIANTS;

			times[variant] = seconds(variant, workload, n_threads);
		}
		for (int i = 0; i < N_VARIANTS; i++)
			ratios[i][round] = times[i] / times[PLAIN];
	}
	printf("\n%s on %s: time / plain, median (quartiles) of %d rounds\n",
	       workload->name, n_threads == 1 ? "one thread" : "two threads",
	       rounds);
	for (int i = PLAIN + 1; i < N_VARIANTS; i++) {
		qsort(ratios[i], rounds, sizeof(double), ascending);
		printf("%28s  %.3f (%.2f-%.2f)\n", variants[i].name,
		       ratios[i][rounds / 2], ratios[i][rounds / 4],
		       ratios[i][rounds - 1 - rounds / 4]);
	}
}

/* On one thread the array is exact, and so says what two should count. */
static void show_losses(const struct workload *workload)
{
	uint64_t array = array_sum(), ours = our_sum(), expected;

	seconds(ARRAY, workload, 1);
	expected = 2 * (array_sum() - array);
	array = array_sum();
	seconds(ARRAY, workload, 2);
	seconds(OURS, workload, 2);
	if (our_sum() - ours != expected)
		errx(1, "benchctr's counts are not exact");
	printf("The array lost %.1f%% of its counts, and benchctr none.\n",
	       100 - 100.0 * (array_sum() - array) / expected);
}

static void count_instructions(const char *text_path)
{
	load_variants(OURS + 1, text_path);
	CALLGRIND_START_INSTRUMENTATION;
	for (int i = 0; i < N_WORKLOADS; i++)
		for (int variant = PLAIN; variant <= OURS; variant++) {
			CALLGRIND_ZERO_STATS;
			workloads[i].run(variants[variant].jobs[0]);
			CALLGRIND_DUMP_STATS_AT(workloads[i].name);
		}
}

int main(int argc, char **argv)
{
	long rounds = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (rounds < 1 || rounds > MAX_ROUNDS)
		errx(2, "usage: timings TEXT-FILE ROUNDS");
	if (RUNNING_ON_VALGRIND) {
		count_instructions(argv[1]);
		return 0;
	}
	load_variants(N_VARIANTS, argv[1]);
	for (int i = 0; i < N_WORKLOADS; i++) {
		compare(&workloads[i], 1, rounds);
		compare(&workloads[i], 2, rounds);
		show_losses(&workloads[i]);
	}
	return 0;
}

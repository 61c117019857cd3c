// SPDX-License-Identifier: MIT
/* Scopes that come and go, against an array from calloc() for each. */
#include "tests/bench/host.h"
#include "tests/bench/sections.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define N_COUNTERS 10
#define N_SCOPES 2000000
#define MIB_TARGET 32
#define PAIRS 21
#define LIVES_PER_SAMPLE 2000
#define NAME "trace 17, in render() at scene.lua:212"

enum figure {
	PLAIN_NS,
	SCOPE_NS,
	MIB,
	DUMP_MS,
	DUMP_ROWS
};

static void plain_life(void)
{
	uint64_t *counts = bench_calloc(N_COUNTERS, sizeof(*counts));
	char *name = strdup(NAME);

	for (int i = 0; i < N_COUNTERS; i++)
		((volatile uint64_t *)counts)[i]++;
	__asm__ volatile("" : : "r"(name) : "memory");
	free(name);
	free(counts);
}

static void life_with_names(void)
{
	static const char *const names[N_COUNTERS] = {
		NAME_MARK "0", NAME_MARK "1", NAME_MARK "2", NAME_MARK "3",
		NAME_MARK "4", NAME_MARK "5", NAME_MARK "6", NAME_MARK "7",
		NAME_MARK "8", NAME_MARK "9"
	};
	struct bctr_scope *scope;
	bctr_id id;

	bench_check(bctr_scope_new("jit", NAME, NULL, &scope));
	for (int i = 0; i < N_COUNTERS; i++) {
		bench_check(bctr_scope_register(scope, names[i], &id));
		bctr_inc(id);
	}
	bench_check(bctr_scope_release(scope));
}

static void life_with_family(void)
{
	struct bctr_scope *scope;
	struct bctr_family exits;

	bench_check(bctr_scope_new("jit", NAME, NULL, &scope));
	bench_check(bctr_scope_family_register(scope, "exits", N_COUNTERS, NULL,
					       &exits));
	for (int i = 0; i < N_COUNTERS; i++)
		bctr_family_add(&exits, i, 1);
	bench_check(bctr_scope_release(scope));
}

static void expect_lives(uint64_t lives)
{
	const struct bctr_counter *row;
	struct bctr_snapshot *snapshot;
	uint64_t total = 0;

	bench_check(bctr_snapshot_take(NULL, &snapshot));
	for (size_t i = 0; (row = bctr_snapshot_counter(snapshot, i)); i++)
		total += row->total;
	bctr_snapshot_free(snapshot);
	if (total != lives * N_COUNTERS)
		bench_die("the totals of scopes are wrong");
}

static double time_lives(void (*life)(void))
{
	double start = clock_seconds(CLOCK_THREAD_CPUTIME_ID);

	for (int i = 0; i < LIVES_PER_SAMPLE; i++)
		life();
	return (clock_seconds(CLOCK_THREAD_CPUTIME_ID) - start) * 1e9 /
	       LIVES_PER_SAMPLE;
}

struct setting {
	const char *name;
	void (*life)(void);
	size_t threads;
};

static void measure_life(const void *arg, double *figures)
{
	const struct setting *setting = arg;
	double plain[PAIRS], scoped[PAIRS];

	start_crowd(setting->threads - 1, setting->life);
	for (int i = 0; i < PAIRS; i++) {
		plain[i] = time_lives(plain_life);
		scoped[i] = time_lives(setting->life);
	}
	expect_lives((size_t)PAIRS * LIVES_PER_SAMPLE + setting->threads - 1);
	figures[PLAIN_NS] = median(plain, PAIRS);
	figures[SCOPE_NS] = median(scoped, PAIRS);
}

static void print_lives(void)
{
	static const struct setting settings[] = {
		{ "ten names", life_with_names, 1 },
		{ "ten names", life_with_names, 10 },
		{ "ten names", life_with_names, 1000 },
		{ "a family of ten", life_with_family, 1 },
		{ "a family of ten", life_with_family, 10 },
		{ "a family of ten", life_with_family, 1000 },
	};

	puts("Making, filling and releasing a scope, and calloc, strdup and free.");
	printf("%-18s %7s %9s %9s  target\n", "", "threads", "plain ns",
	       "scope ns");
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		double figures[MAX_FIGURES], target;

		run_apart(measure_life, &settings[i], figures);
		target = 5 * figures[PLAIN_NS] + 1000;
		printf("%-18s %7zu %9.0f %9.0f", settings[i].name,
		       settings[i].threads, figures[PLAIN_NS],
		       figures[SCOPE_NS]);
		if (settings[i].threads == 1)
			printf("  %.0f %s", target,
			       judge(figures[SCOPE_NS], target));
		putchar('\n');
	}
	putchar('\n');
}

static void *live_half(void *n)
{
	for (size_t i = *(const size_t *)n / 2; i; i--)
		life_with_names();
	return NULL;
}

static void measure_churn(const void *n, double *figures)
{
	size_t lives = *(const size_t *)n;
	pthread_t other;

	if (pthread_create(&other, NULL, live_half, &lives))
		bench_die("cannot start a thread");
	live_half(&lives);
	pthread_join(other, NULL);
	expect_lives(lives);
	figures[MIB] = status_kib("VmHWM") / 1024;
	start_dumper(BCTR_FORMAT_JSON, 0);
	figures[DUMP_MS] = -cpu_seconds() * 1e3;
	dump_once();
	figures[DUMP_MS] += cpu_seconds() * 1e3;
	figures[DUMP_ROWS] = (double)end_dumper();
}

void bench_scopes(void)
{
	static const size_t sizes[] = { N_SCOPES / 1000, N_SCOPES };

	print_lives();
	puts("After scopes of ten counters have come and gone on two threads.");
	printf("%9s %8s %10s %9s  target\n", "scopes", "dump ms", "dump rows",
	       "peak MiB");
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		double figures[MAX_FIGURES];

		run_apart(measure_churn, &sizes[i], figures);
		printf("%9zu %8.2f %10.0f %9.1f  %d %s\n", sizes[i],
		       figures[DUMP_MS], figures[DUMP_ROWS], figures[MIB],
		       MIB_TARGET, judge(figures[MIB], MIB_TARGET));
	}
	putchar('\n');
}

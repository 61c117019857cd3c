// SPDX-License-Identifier: MIT
/* What counting adds to a thread: to the life of a short one, and to memory. */
#include "tests/bench/host.h"
#include "tests/bench/sample.h"
#include "tests/bench/sections.h"

#include <pthread.h>
#include <stdlib.h>

#define PAIRS 21
/* Several folds' worth, as attaching pays for those of earlier threads. */
#define THREADS_PER_SAMPLE 256
#define LIFE_TARGET 1.25

#define LIVE_THREADS 10000
#define COUNTERS_USED 100
#define KIB_TARGET 16

struct setting {
	const char *name;
	size_t counters, others_alive;
	bool scattered; /* each thread bumps another counter */
};

enum figure {
	BARE_SECONDS,
	RATIO,
	KIB
};

static void *do_nothing(void *unused)
{
	return NULL;
}

static void *count_once(void *id)
{
	bctr_inc(*(bctr_id *)id);
	return NULL;
}

static void count_on_a_few(void)
{
	for (bctr_id id = 1; id <= COUNTERS_USED; id++)
		bctr_inc(id);
}

static void stay_away(void)
{
}

static uint64_t sum_of_totals(uint64_t *totals, size_t counters)
{
	uint64_t sum = 0;

	bctr_read_all(totals, counters + 1);
	for (size_t id = 1; id <= counters; id++)
		sum += totals[id];
	return sum;
}

static double time_lives(const struct setting *setting, void *(*run)(void *))
{
	static size_t place;
	double start = cpu_seconds();

	for (int i = 0; i < THREADS_PER_SAMPLE; i++) {
		bctr_id id = setting->counters - place % setting->counters;
		pthread_t thread;

		place += setting->scattered ? 104729 : 0;
		if (pthread_create(&thread, NULL, run, &id))
			bench_die("cannot start a thread");
		pthread_join(thread, NULL);
	}
	return (cpu_seconds() - start) / THREADS_PER_SAMPLE;
}

static void measure_lives(const void *arg, double *figures)
{
	const struct setting *setting = arg;
	uint64_t *totals = bench_calloc(setting->counters + 1, sizeof(*totals));
	double bare[PAIRS], ratios[PAIRS];

	/*
	 * Waking another core would cost both sides more, and hide our share.
	 */
	pin_to_core(0);
	fill_registry(setting->counters, 1);
	time_lives(setting, count_once);
	start_crowd(setting->others_alive, count_on_a_few);
	for (int i = 0; i < PAIRS; i++) {
		bare[i] = time_lives(setting, do_nothing);
		ratios[i] = time_lives(setting, count_once) / bare[i];
	}
	if (sum_of_totals(totals, setting->counters) !=
	    (size_t)(PAIRS + 1) * THREADS_PER_SAMPLE +
		    setting->others_alive * COUNTERS_USED)
		bench_die("%s: the counts are wrong", setting->name);
	figures[BARE_SECONDS] = median(bare, PAIRS);
	figures[RATIO] = median(ratios, PAIRS);
	free(totals);
}

static void print_lives(void)
{
	static const struct setting settings[] = {
		{ "100 counters", 100, 0, false },
		{ "10,000 counters", 10000, 0, false },
		{ "1,000,000 counters", 1000000, 0, false },
		{ "the same, each on another counter", 1000000, 0, true },
		{ "100, and 5,000 threads alive", 100, 5000, false },
	};

	puts("A short thread that counts once, over one that does not.");
	printf("%-34s %7s %7s  target\n", "", "bare us", "ratio");
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		double figures[MAX_FIGURES];

		run_apart(measure_lives, &settings[i], figures);
		printf("%-34s %7.2f %7.2f  %.2f %s\n", settings[i].name,
		       figures[BARE_SECONDS] * 1e6, figures[RATIO], LIFE_TARGET,
		       judge(figures[RATIO], LIFE_TARGET));
	}
	putchar('\n');
}

/*
 * After a read of all totals, which could add pages of its own to each block.
 */
static double kib_per_thread(size_t counters, void (*work)(void), uint64_t each)
{
	uint64_t *totals = bench_calloc(counters + 1, sizeof(*totals));
	double kib;

	fill_registry(counters, 1);
	sum_of_totals(totals, counters);
	kib = -status_kib("VmRSS") - status_kib("VmPTE");
	start_crowd(LIVE_THREADS, work);
	if (sum_of_totals(totals, counters) != each * LIVE_THREADS)
		bench_die("the counts of live threads are wrong");
	kib += status_kib("VmRSS") + status_kib("VmPTE");
	free(totals);
	return kib / LIVE_THREADS;
}

static void measure_bare(const void *unused, double *figures)
{
	figures[KIB] = kib_per_thread(0, stay_away, 0);
}

static void measure_counting(const void *arg, double *figures)
{
	const struct setting *setting = arg;

	figures[KIB] = kib_per_thread(setting->counters, count_on_a_few,
				      COUNTERS_USED);
}

static void print_memory(void)
{
	static const struct setting settings[] = {
		{ "100 counters", COUNTERS_USED, 0, false },
		{ "100 used, of 1,000,000", 1000000, 0, false },
	};
	double bare[MAX_FIGURES], counting[MAX_FIGURES];

	puts("Memory and page tables for each of 10,000 live threads.");
	run_apart(measure_bare, NULL, bare);
	printf("%-34s %7.2f KiB\n", "a thread that does not count", bare[KIB]);
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		double more;

		run_apart(measure_counting, &settings[i], counting);
		more = counting[KIB] - bare[KIB];
		printf("%-34s %+7.2f KiB  target %d %s\n", settings[i].name,
		       more, KIB_TARGET, judge(more, KIB_TARGET));
	}
	putchar('\n');
}

void bench_threads(void)
{
	print_lives();
	print_memory();
}

// SPDX-License-Identifier: MIT
/* What it costs to add to a distribution, and to time a phase. */
#include "tests/bench/host.h"
#include "tests/bench/increments.h"
#include "tests/bench/sections.h"

#include <time.h>

#define N_VALUES 1024

/* Like pauses: from 1 us to 16 ms, with as many in each power of two. */
static uint64_t values[N_VALUES];

static void make_values(void)
{
	uint64_t state = 1;

	for (size_t i = 0; i < N_VALUES; i++) {
		unsigned int octave;

		state = state * 6364136223846793005u + 1442695040888963407u;
		octave = 10 + (state >> 56) % 14;
		values[i] = 1u << octave | (state >> 24) % (1u << octave);
	}
}

/* A round adds the next eight values. */
#define FOR_VALUES(rounds, add)                                          \
	for (size_t at = 0; (rounds)--; at = (at + COUNTERS) % N_VALUES) \
	ROUND(uint64_t value = values[at + NTH]; add)

static uint64_t count_buckets(const struct bctr_family *cells)
{
	uint64_t count = 0;

	for (uint32_t i = 0; i < cells->n; i++)
		count += bctr_read(cells->first + i);
	return count;
}

static struct bctr_family bare;

static void run_bare(void *state, uint64_t rounds)
{
	FOR_VALUES(rounds,
		   bctr_add(bctr_family_id(&bare,
					   value ? 64 - __builtin_clzll(value) :
						   0),
			    1));
}

static struct bctr_histogram histogram;

static void run_histogram(void *state, uint64_t rounds)
{
	FOR_VALUES(rounds, bctr_histogram_add(&histogram, value, 1));
}

static struct bctr_distribution distribution;

static void run_distribution(void *state, uint64_t rounds)
{
	FOR_VALUES(rounds, bctr_distribution_add(&distribution, value));
}

static bool verify_adds(void *cells, uint64_t rounds)
{
	return count_buckets(cells) == COUNTERS * rounds;
}

static void measure_adds(void)
{
	static const struct bench_case cases[] = {
		{ "0.1.0's histogram, with no sum", NULL, run_bare, verify_adds,
		  &bare },
		{ "bctr_histogram_add()", NULL, run_histogram, verify_adds,
		  &histogram.cells },
		{ "bctr_distribution_add()", NULL, run_distribution,
		  verify_adds, &distribution.cells },
	};
	static const struct bench_row rows[] = {
		{ &cases[0], 0, 0 },
		{ &cases[1], 0, 0 },
		{ &cases[2], 2.5, 0 },
	};
	const struct bench_table table = {
		.title = "Adding values from 1,024 to 16,777,215.",
		.rows = rows,
		.n_rows = ARRAY_SIZE(rows),
		.unit = "ns",
		.ns_per_unit = 1,
		.ops_per_round = COUNTERS,
	};

	make_values();
	bench_check(bctr_family_register("values", "bare",
					 BCTR_HISTOGRAM_BUCKETS, NULL, &bare));
	bench_check(bctr_histogram_register("values", "histogram", &histogram));
	bench_check(bctr_distribution_register("values", "distribution", NULL,
					       &distribution));
	bench_run_table(&table);
}

static struct timespec before, after;

static void run_clocks(void *state, uint64_t rounds)
{
	while (rounds--) {
		clock_gettime(CLOCK_MONOTONIC, &before);
		clock_gettime(CLOCK_MONOTONIC, &after);
	}
}

static bool verify_clocks(void *state, uint64_t rounds)
{
	return after.tv_sec > before.tv_sec ||
	       (after.tv_sec == before.tv_sec &&
		after.tv_nsec >= before.tv_nsec);
}

static void run_timer(void *state, uint64_t rounds)
{
	while (rounds--) {
		BCTR_TIME("phases", "empty");
	}
}

static bool verify_timer(void *state, uint64_t rounds)
{
	struct bctr_distribution times;

	bench_check(
		bctr_distribution_register("phases", "empty", NULL, &times));
	return count_buckets(&times.cells) == rounds;
}

static void measure_timer(void)
{
	static const struct bench_case cases[] = {
		{ "two calls of clock_gettime()", NULL, run_clocks,
		  verify_clocks, NULL },
		{ "BCTR_TIME()", NULL, run_timer, verify_timer, NULL },
	};
	static const struct bench_row rows[] = {
		{ &cases[0], 0, 0 },
		{ &cases[1], 1.2, 0 },
	};
	const struct bench_table table = {
		.title = "Timing an empty phase.",
		.rows = rows,
		.n_rows = ARRAY_SIZE(rows),
		.unit = "ns",
		.ns_per_unit = 1,
		.ops_per_round = 1,
	};

	bench_run_table(&table);
}

static void measure(const void *unused, double *figures)
{
	measure_adds();
	measure_timer();
}

/* Apart, as its thousands of cells would slow the sums of later sections. */
void bench_distributions(void)
{
	double figures[MAX_FIGURES];

	run_apart(measure, NULL, figures);
}

// SPDX-License-Identifier: MIT
/* What it costs to read the totals of many live threads. */
#include "tests/bench/host.h"
#include "tests/bench/sample.h"
#include "tests/bench/sections.h"

#include <benchctr/benchctr.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define THREADS 64
#define COUNTERS 10000
#define SLOTS ((size_t)THREADS * COUNTERS)

static bctr_id ids[COUNTERS];

/* Passed once when all owners have counted, and again to let them exit. */
static pthread_barrier_t barrier;

/* What each thread adds to counter `i`. */
static uint64_t share(size_t i)
{
	return i + 1;
}

static void *own_a_block(void *unused)
{
	for (size_t i = 0; i < COUNTERS; i++)
		bctr_add(ids[i], share(i));
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return NULL;
}

/*
 * Each verify wipes the result, so that the next one cannot pass on old work.
 */

static uint64_t original[SLOTS], copy[SLOTS];

static void setup_memcpy(void *state)
{
	for (size_t i = 0; i < SLOTS; i++)
		original[i] = share(i);
}

static void run_memcpy(void *state, uint64_t rounds)
{
	while (rounds--) {
		memcpy(copy, original, sizeof(copy));
		/* Or the compiler would keep only the last round. */
		__asm__ volatile("" : : "r"(copy) : "memory");
	}
}

static bool verify_memcpy(void *state, uint64_t rounds)
{
	bool right = !memcmp(copy, original, sizeof(copy));

	memset(copy, 0, sizeof(copy));
	return right;
}

static const struct bench_case copying = {
	.name = "memcpy() of the same bytes",
	.setup = setup_memcpy,
	.run = run_memcpy,
	.verify = verify_memcpy,
};

static uint64_t *totals;
static size_t n_totals;

static void setup_read_all(void *state)
{
	n_totals = ids[COUNTERS - 1] + 1;
	totals = bench_calloc(n_totals, sizeof(*totals));
}

static void run_read_all(void *state, uint64_t rounds)
{
	while (rounds--)
		bctr_read_all(totals, n_totals);
}

static bool verify_read_all(void *state, uint64_t rounds)
{
	for (size_t i = 0; i < COUNTERS; i++) {
		if (totals[ids[i]] != THREADS * share(i))
			return false;
		totals[ids[i]] = 0;
	}
	return true;
}

static const struct bench_case reading_all = {
	.name = "bctr_read_all()",
	.setup = setup_read_all,
	.run = run_read_all,
	.verify = verify_read_all,
};

static struct bctr_snapshot *snapshot;

static void run_snapshot(void *state, uint64_t rounds)
{
	while (rounds--) {
		bctr_snapshot_free(snapshot);
		bench_check(bctr_snapshot_take(NULL, &snapshot));
	}
}

static bool verify_snapshot(void *state, uint64_t rounds)
{
	bool right = true;

	for (size_t i = 0; right && i < COUNTERS; i++) {
		const struct bctr_counter *counter;
		char name[24];

		snprintf(name, sizeof(name), "%zu", i);
		counter = bctr_snapshot_find(snapshot, "sums", name);
		right = counter && counter->total == THREADS * share(i);
	}
	bctr_snapshot_free(snapshot);
	snapshot = NULL;
	return right;
}

static const struct bench_case taking_snapshot = {
	.name = "bctr_snapshot_take() and free",
	.run = run_snapshot,
	.verify = verify_snapshot,
};

static void measure(const void *unused, double *figures)
{
	static const struct bench_row rows[] = {
		{ &copying, 0, 0 },
		{ &reading_all, 1, 0 },
		{ &taking_snapshot, 0, 0 },
	};
	const struct bench_table table = {
		.title = "Summing 64 live threads of 10,000 counters.",
		.rows = rows,
		.n_rows = ARRAY_SIZE(rows),
		.unit = "us",
		.ns_per_unit = 1000,
		.ops_per_round = 1,
	};
	pthread_t owners[THREADS];

	samples_attach = false;
	for (int i = 0; i < COUNTERS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%d", i);
		bench_check(bctr_register("sums", name, &ids[i]));
	}
	pthread_barrier_init(&barrier, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++) {
		if (pthread_create(&owners[i], NULL, own_a_block, NULL))
			bench_die("cannot start %d threads", THREADS);
	}
	pthread_barrier_wait(&barrier);

	bench_run_table(&table);

	pthread_barrier_wait(&barrier);
	for (int i = 0; i < THREADS; i++)
		pthread_join(owners[i], NULL);
	pthread_barrier_destroy(&barrier);
	free(totals);
}

/* Apart, or blocks of earlier sections' threads would be summed too. */
void bench_sums(void)
{
	double figures[MAX_FIGURES];

	run_apart(measure, NULL, figures);
}

/* SPDX-License-Identifier: MIT */
/* The harness: times cases against a reference, and knows none of them. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct bench_case {
	const char *name;
	/* Runs once, untimed. May be NULL. */
	void (*setup)(void *state);
	/* The work that is timed, on several threads at once if asked. */
	void (*run)(void *state, uint64_t rounds);
	/* Are the results right for this many rounds, over all threads? */
	bool (*verify)(void *state, uint64_t rounds);
	void *state;
};

struct bench_row {
	const struct bench_case *what;
	/* The highest ratio that is promised, or 0. */
	double target;
	/* Likewise for the cost on all cores over the cost on one. */
	double scaling_target;
};

/* A promise about a row's cost over that of the row above it. */
struct bench_step {
	const struct bench_case *what;
	double target;
};

struct bench_table {
	const char *title;
	/* rows[0] is the reference that all ratios are taken to. */
	const struct bench_row *rows;
	size_t n_rows;
	/* The rows from here on are peers, to be beaten. 0 if there is none. */
	size_t first_peer;
	const struct bench_step *steps;
	size_t n_steps;
	/* Times are printed in this unit, per operation. */
	const char *unit;
	double ns_per_unit;
	unsigned int ops_per_round;
	bool on_all_cores;
};

/* Measures and prints. A missed target is only shown; a wrong result exits. */
void bench_run_table(const struct bench_table *table);

/* Prints a message, and exits with status 1. */
void bench_die(const char *format, ...)
	__attribute__((noreturn, format(printf, 1, 2)));

/* Returns the result of a library call, and dies if that is an error. */
int bench_check(int result);

void *bench_calloc(size_t count, size_t size);

/* For qsort(). */
int bench_compare_doubles(const void *left, const void *right);

#ifdef __cplusplus
}
#endif

#endif

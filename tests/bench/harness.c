// SPDX-License-Identifier: MIT
/*
 * A machine's speed drifts, a virtual one's most of all. So each ratio is taken
 * between two samples that ran back to back, the rows take turns, and the
 * median of the repeats is what is shown.
 */
#include "tests/bench/harness.h"
#include "tests/bench/sample.h"

#include <benchctr/benchctr.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#define REPEATS 41
#define SAMPLE_NS 10e6
#define MIN_CPU_SHARE 0.95

struct result {
	const struct bench_case *what;
	uint64_t rounds_per_sample;
	uint64_t rounds_run;
	double cpu_share_sum;
	unsigned int n_samples;
	double ns[REPEATS];
	double ratio[REPEATS];
	double step[REPEATS];
	double scaling[REPEATS];
};

void bench_die(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fputs("bench: ", stderr);
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
	va_end(args);
	exit(1);
}

int bench_check(int result)
{
	if (result < 0)
		bench_die("%s", bctr_last_error());
	return result;
}

void *bench_calloc(size_t count, size_t size)
{
	void *memory = calloc(count, size);

	if (!memory)
		bench_die("out of memory");
	return memory;
}

/* Returns nanoseconds a round, once the case has shown that it did the work. */
static double measure(struct result *result, unsigned int n_threads,
		      unsigned int first_core)
{
	struct sample sample = take_sample(
		result->what, result->rounds_per_sample, n_threads, first_core);

	result->rounds_run += sample.rounds_run;
	result->cpu_share_sum += sample.cpu_share;
	result->n_samples++;
	if (!result->what->verify(result->what->state, result->rounds_run))
		bench_die("%s: the counts are wrong", result->what->name);
	return sample.ns_per_round;
}

/* Finds how many rounds fill a sample. */
static void calibrate(struct result *result)
{
	double ns;

	result->rounds_per_sample = 1;
	do {
		result->rounds_per_sample *= 4;
		ns = measure(result, 1, 0);
	} while (ns * (double)result->rounds_per_sample < SAMPLE_NS / 8);
	result->rounds_per_sample = (uint64_t)(SAMPLE_NS / ns) + 1;
}

int bench_compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

/* The second quartile is the median. */
static double quartile(double *repeats, unsigned int which)
{
	qsort(repeats, REPEATS, sizeof(*repeats), bench_compare_doubles);
	return repeats[(REPEATS - 1) * which / 4];
}

static void print_verdict(double value, double target)
{
	if (target > 0)
		printf(" %4.1f %-6s", target,
		       value <= target ? "met" : "MISSED");
	else
		printf(" %11s", "");
}

static void print_row(const struct bench_table *table,
		      const struct bench_row *row, struct result *result)
{
	double ratio = quartile(result->ratio, 2);
	double spread = quartile(result->ratio, 3) - quartile(result->ratio, 1);

	printf("%-34s %7.2f %7.2f %5.0f%%", row->what->name,
	       quartile(result->ns, 2) / table->ns_per_unit /
		       table->ops_per_round,
	       ratio, 100 * spread / ratio);
	print_verdict(ratio, row->target);
	if (table->on_all_cores) {
		printf(" %7.2f", quartile(result->scaling, 2));
		print_verdict(quartile(result->scaling, 2),
			      row->scaling_target);
	}
	putchar('\n');
}

/* Only benchctr's own rows have a scaling target. */
static void print_lead(const struct bench_table *table, struct result *results)
{
	double peer = INFINITY;
	bool ahead = true;

	for (size_t i = table->first_peer; i < table->n_rows; i++)
		if (quartile(results[i].ratio, 2) < peer)
			peer = quartile(results[i].ratio, 2);
	for (size_t i = 0; i < table->first_peer; i++) {
		if (table->rows[i].scaling_target > 0 &&
		    quartile(results[i].ratio, 2) >= peer) {
			printf("MISSED: a peer is ahead of \"%s\".\n",
			       table->rows[i].what->name);
			ahead = false;
		}
	}
	if (ahead)
		printf("Each of benchctr's rows is ahead of the best peer, at %.2f.\n",
		       peer);
}

static void print_step(const struct bench_step *step, struct result *result)
{
	double ratio;

	while (result->what != step->what)
		result++;
	ratio = quartile(result->step, 2);
	printf("\"%s\" over the row above: %.2f, target %g %s\n",
	       step->what->name, ratio, step->target,
	       ratio <= step->target ? "met" : "MISSED");
}

static void print_table(const struct bench_table *table, struct result *results)
{
	/* Some cases sleep on locks, so only the reference can tell. */
	double cpu_share = results[0].cpu_share_sum / results[0].n_samples;

	printf("%-34s %7s %7s %6s %-11s", "", table->unit, "ratio", "spread",
	       " target");
	if (table->on_all_cores)
		printf("%2u cores  target", count_cores());
	putchar('\n');
	for (size_t i = 0; i < table->n_rows; i++)
		print_row(table, &table->rows[i], &results[i]);
	for (size_t i = 0; i < table->n_steps; i++)
		print_step(&table->steps[i], results);
	if (table->first_peer)
		print_lead(table, results);
	if (cpu_share < MIN_CPU_SHARE)
		printf("The machine was busy: other work took %.0f%% of the time.\n",
		       100 * (1 - cpu_share));
	putchar('\n');
}

void bench_run_table(const struct bench_table *table)
{
	struct result *results = bench_calloc(table->n_rows, sizeof(*results));

	puts(table->title);
	fflush(stdout);
	for (size_t i = 0; i < table->n_rows; i++) {
		results[i].what = table->rows[i].what;
		if (results[i].what->setup)
			results[i].what->setup(results[i].what->state);
		calibrate(&results[i]);
	}
	/* Each repeat moves on to the next core, as cores may differ. */
	for (unsigned int repeat = 0; repeat < REPEATS; repeat++) {
		for (size_t i = 0; i < table->n_rows; i++) {
			struct result *result = &results[i];
			double reference = measure(&results[0], 1, repeat);
			double ns = measure(result, 1, repeat);

			result->ns[repeat] = ns;
			result->ratio[repeat] = ns / reference;
			if (i)
				result->step[repeat] =
					ns / results[i - 1].ns[repeat];
			if (table->on_all_cores)
				result->scaling[repeat] =
					measure(result, count_cores(), 0) / ns;
		}
	}
	print_table(table, results);
	free(results);
}

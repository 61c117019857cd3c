// SPDX-License-Identifier: MIT
#include "tests/bench/variant.h"
#include "tests/bench/sample.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLE_NS 5e6
#define MIN_CPU_SHARE 0.95

/* By processor: each thread of a sample is pinned to one of its own. */
static void *memories[CPU_SETSIZE];

static double cpu_share_sum;
static unsigned int n_samples;

static void *own_memory(void)
{
	unsigned int cpu = sched_getcpu();

	if (cpu >= CPU_SETSIZE)
		bench_die("cannot tell which core this is");
	if (!memories[cpu])
		memories[cpu] = bench_calloc(1, MEMORY_SIZE);
	return memories[cpu];
}

static void run_variant(void *state, uint64_t rounds)
{
	const struct variant *variant = state;
	void *memory = own_memory();
	uint64_t result;

	while (rounds--) {
		if (variant->program)
			bench_check(bctr_jit_run(variant->program, memory,
						 MEMORY_SIZE, &result));
		else
			result = variant->example->entry(memory, MEMORY_SIZE);
		if (result != variant->expected)
			bench_die("%s: the result is wrong",
				  variant->example->name);
	}
}

static double time_variant(struct variant *variant, uint64_t rounds,
			   unsigned int n_threads, unsigned int core)
{
	const struct bench_case what = { .run = run_variant, .state = variant };
	struct sample sample = take_sample(&what, rounds, n_threads, core);

	variant->n_runs += sample.rounds_run;
	cpu_share_sum += sample.cpu_share;
	n_samples++;
	return sample.ns_per_round;
}

double time_roughly(struct variant *variant)
{
	return time_variant(variant, 4, 1, 0);
}

struct variant native_variant(const struct example *example)
{
	return (struct variant){
		.example = example,
		.folder = EXAMPLES_FOLDER,
		.build = "bench",
		.expected = example->entry(own_memory(), MEMORY_SIZE),
	};
}

struct variant compile_variant(const struct variant *native,
			       enum bctr_strategy strategy,
			       enum bctr_profile_mode profile)
{
	static char object[1 << 20];
	struct variant variant = { .example = native->example,
				   .expected = native->expected };
	char path[4096];
	const struct bctr_jit_options options = {
		.size = sizeof(options),
		.name = path,
		.strategy = strategy,
		.profile = profile,
		.weights = native->weights,
	};
	size_t length;
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s.%s.bpf.o", native->folder,
		 native->example->name, native->build);
	file = fopen(path, "rbe");
	if (!file)
		bench_die("%s: %s", path, strerror(errno));
	length = fread(object, 1, sizeof(object), file);
	fclose(file);
	bench_check(
		bctr_jit_load_elf(object, length, &options, &variant.program));
	if (native->weights && !bctr_jit_info(variant.program)->n_whole_fits)
		bench_die("%s: its earlier profile does not fit", path);
	return variant;
}

struct bctr_snapshot *take_weights(const struct variant *native)
{
	struct variant variant = compile_variant(
		native, BCTR_STRATEGY_UNCOVERED, BCTR_PROFILE_EDGES);
	struct bctr_snapshot *weights;

	run_variant(&variant, 1);
	bench_check(bctr_snapshot_take(NULL, &weights));
	bctr_jit_free(variant.program);
	return weights;
}

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

double median_ratio(struct variant *variant, struct variant *reference,
		    unsigned int n_threads, unsigned int n_pairs)
{
	struct variant *pair[] = { variant, reference };
	double ratios[MAX_PAIRS], ns[2];
	uint64_t rounds = (uint64_t)(SAMPLE_NS / time_roughly(reference)) + 1;

	for (unsigned int i = 0; i < n_pairs; i++) {
		/* They take turns at going first, on each core. */
		unsigned int first = i % 2;

		ns[first] = time_variant(pair[first], rounds, n_threads, i / 2);
		ns[!first] =
			time_variant(pair[!first], rounds, n_threads, i / 2);
		ratios[i] = ns[0] / ns[1];
	}
	qsort(ratios, n_pairs, sizeof(*ratios), compare_doubles);
	return ratios[n_pairs / 2];
}

const char *verdict(double value, double target)
{
	return value <= target ? "met" : "MISSED";
}

void end_variants(void)
{
	double cpu_share = cpu_share_sum / n_samples;

	if (cpu_share < MIN_CPU_SHARE)
		printf("The machine was busy: other work took %.0f%% of the time.\n",
		       100 * (1 - cpu_share));
	putchar('\n');
	cpu_share_sum = 0;
	n_samples = 0;
}

// SPDX-License-Identifier: MIT
/* The time and memory of a load, at the largest size and at a tenth of it. */
#include "tests/bench/harness.h"
#include "tests/bench/sections.h"
#include "tests/bench/variant.h"
#include "tests/jit/bytecode.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define GROWTH_TARGET 15.0
#define REPEATS 2

/* Each gives instruction `at` of `n`, but for the last, which is an exit. */
typedef struct insn shape_fn(int32_t at, int32_t n);

static struct insn work(int32_t at)
{
	static const struct insn insns[] = {
		INSN(ALU64 | MOV | X, R3, R1, 0, 0),
		INSN(ALU64 | ADD | X, R3, R2, 0, 0),
		INSN(LDX | MEM | W, R4, R3, 8, 0),
		INSN(ALU64 | XOR | X, R0, R4, 0, 0),
		INSN(ALU64 | MOD | K, R0, 0, 0, 1000),
		INSN(STX | MEM | DW, R10, R0, -8, 0),
	};

	return insns[at % ARRAY_SIZE(insns)];
}

static struct insn branch(int16_t distance)
{
	return (struct insn)INSN(JMP | JLT | X, R0, R2, distance, 0);
}

static struct insn call(int32_t at, int32_t to)
{
	return (struct insn)INSN(JMP | CALL, 0, CALL_LOCAL, 0, to - at - 1);
}

static struct insn one_block(int32_t at, int32_t n)
{
	return work(at);
}

static struct insn branches(int32_t at, int32_t n)
{
	return at % 8 || at + 8 > n ? work(at) : branch(at % 5 + 1);
}

static struct insn small_loops(int32_t at, int32_t n)
{
	return at % 16 == 15 ? branch(-12) : work(at);
}

/* The second half closes a loop with every 16 instructions. */
static struct insn deep_loops(int32_t at, int32_t n)
{
	if (at < n / 2 || at % 16 < 14)
		return work(at);
	if (at % 16 == 14)
		return branch(at + 2 < n);
	return (struct insn)INSN(JMP32 | JA, 0, 0, 0, n - 2 * at - 2);
}

/* Each has 16 instructions, and calls the next. */
static struct insn functions(int32_t at, int32_t n)
{
	if (at % 16 == 15)
		return (struct insn)EXIT_INSN;
	return at % 16 == 13 && at + 3 < n ? call(at, at + 3) : work(at);
}

static struct insn calls(int32_t at, int32_t n)
{
	if (at % 256 == 0)
		return (struct insn)INSN(JMP | CALL | X, R6, 0, 0, 0);
	return at % 2 ? call(at, 0) : work(at / 2);
}

static const struct shape {
	const char *name;
	shape_fn *insn;
} shapes[] = {
	{ "one block", one_block },	{ "branches", branches },
	{ "small loops", small_loops }, { "deep loops", deep_loops },
	{ "functions", functions },	{ "calls", calls },
};

struct cost {
	double ms, mib;
};

static double cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double peak_mib(void)
{
	FILE *status = fopen("/proc/self/status", "re");
	char line[256];
	double kib = 0;

	while (status && fgets(line, sizeof(line), status))
		if (sscanf(line, "VmHWM: %lf", &kib) == 1)
			break;
	if (!status || fclose(status) || !kib)
		bench_die("cannot read the peak of memory");
	return kib / 1024;
}

/* Memory that earlier sections have freed must not hide what a load takes. */
static void reset_peak(void)
{
	FILE *file = fopen("/proc/self/clear_refs", "we");

	malloc_trim(0);
	if (!file || fputs("5", file) < 0 || fclose(file))
		bench_die("cannot reset the peak of memory");
}

static struct cost load(const struct shape *shape, int32_t n,
			enum bctr_profile_mode profile)
{
	const struct bctr_jit_options options = { .size = sizeof(options),
						  .profile = profile };
	struct insn *insns = bench_calloc(n, sizeof(*insns));
	struct bctr_program *program;
	struct cost before;

	for (int32_t at = 0; at < n - 1; at++)
		insns[at] = shape->insn(at, n);
	insns[n - 1] = (struct insn)EXIT_INSN;
	reset_peak();
	before.mib = peak_mib();
	before.ms = cpu_ms();
	bench_check(
		bctr_jit_load(insns, n * sizeof(*insns), &options, &program));
	free(insns);
	return (struct cost){ cpu_ms() - before.ms, peak_mib() - before.mib };
}

/* In a child, so that each has a peak of its own. */
static struct cost load_apart(const struct shape *shape, int32_t n,
			      enum bctr_profile_mode profile)
{
	struct cost cost;
	int ends[2];
	pid_t child;

	fflush(stdout);
	if (pipe(ends) || (child = fork()) < 0)
		bench_die("cannot start a child: %s", strerror(errno));
	if (!child) {
		cost = load(shape, n, profile);
		_exit(write(ends[1], &cost, sizeof(cost)) < 0);
	}
	close(ends[1]);
	if (read(ends[0], &cost, sizeof(cost)) != sizeof(cost))
		bench_die("%s did not load", shape->name);
	close(ends[0]);
	waitpid(child, NULL, 0);
	return cost;
}

static struct cost least_cost(const struct shape *shape, int32_t n,
			      enum bctr_profile_mode profile)
{
	struct cost least = { INFINITY, INFINITY };

	for (int i = 0; i < REPEATS; i++) {
		struct cost cost = load_apart(shape, n, profile);

		least.ms = fmin(least.ms, cost.ms);
		least.mib = fmin(least.mib, cost.mib);
	}
	return least;
}

/* Returns the larger of the two ratios. */
static double measure_shape(const struct shape *shape,
			    enum bctr_profile_mode profile)
{
	struct cost small = least_cost(shape, BCTR_JIT_MAX_INSNS / 10, profile);
	struct cost large = least_cost(shape, BCTR_JIT_MAX_INSNS, profile);

	printf("%-12s %-7s %8.1f %8.1f %6.1f %8.1f %8.1f %6.1f\n", shape->name,
	       profile ? "edges" : "none", small.ms, large.ms,
	       large.ms / small.ms, small.mib, large.mib,
	       large.mib / small.mib);
	return fmax(large.ms / small.ms, large.mib / small.mib);
}

void bench_loads(void)
{
	double worst = 0;

	printf("Loading %d and %d instructions: CPU time, and the peak of memory.\n"
	       "%-12s %-7s %8s %8s %6s %8s %8s %6s\n",
	       BCTR_JIT_MAX_INSNS / 10, BCTR_JIT_MAX_INSNS, "Shape", "Profile",
	       "ms", "ms", "ratio", "MiB", "MiB", "ratio");
	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		worst = fmax(worst,
			     measure_shape(&shapes[i], BCTR_PROFILE_NONE));
		worst = fmax(worst,
			     measure_shape(&shapes[i], BCTR_PROFILE_EDGES));
	}
	printf("Each ratio, at most %.0f: %s.\n\n", GROWTH_TARGET,
	       verdict(worst, GROWTH_TARGET));
}

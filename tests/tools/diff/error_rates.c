// SPDX-License-Identifier: MIT
/*
 * How often the gate errs, by seeded simulation of the command's own judge.
 * BENCHCTR_TEST_TRIALS=2000 prints the table in docs/gate.md.
 */
#include "tests/support/support.h"
#undef fail /* the command has its own */
#include "tools/diff/diff.h"

#include <stdlib.h>

#define MAX_NUMBERS 1000
#define MAX_RUNS 10

static uint64_t seed;

static double uniform(void)
{
	return ((next_random(&seed) >> 11) + 0.5) / 0x1p53;
}

/* Each noise has a mean of 0 and a standard deviation of 1. */
static double normal(void)
{
	double radius = sqrt(-2 * log(uniform()));

	return radius * cos(2 * M_PI * uniform());
}

static double skewed(void)
{
	return -log(uniform()) - 1;
}

static double two_values(void)
{
	return uniform() < 0.5 ? -1 : 1;
}

static double two_peaks(void)
{
	double peak = 0.98 * two_values();

	return peak + 0.2 * normal();
}

static const struct noise {
	const char *name;
	double (*draw)(void);
} noises[] = {
	{ "normal", normal },
	{ "skewed", skewed },
	{ "two peaks", two_peaks },
	{ "two values", two_values },
};

struct setting {
	const struct noise *noise;
	size_t numbers, runs;
	bool is_mixed; /* spreads from 0.1% to 30%, in place of 3% */
};

static const struct diff_options options = { .max_rise = 2,
					     .max_fall = INFINITY };
static long double values[MAX_NUMBERS][SIDES][MAX_RUNS];
static struct series series[MAX_NUMBERS][SIDES];
static struct change changes[MAX_NUMBERS];

static void draw_runs(const struct setting *setting, size_t i, enum side side,
		      double size, double spread)
{
	series[i][side] = (struct series){
		.samples = { values[i][side], setting->runs },
		.quality = QUALITY_OK,
	};
	for (size_t run = 0; run < setting->runs; run++)
		values[i][side][run] = round(
			size * fmax(0, 1 + spread * setting->noise->draw()));
	samples_sort(&series[i][side].samples);
}

/* Both sides alike. The first number always has a spread of 3%. */
static void draw_files(const struct setting *setting)
{
	for (size_t i = 0; i < setting->numbers; i++) {
		double spread = setting->is_mixed && i ?
					0.001 * pow(300, uniform()) :
					0.03;

		draw_runs(setting, i, OLD, 1e6, spread);
		draw_runs(setting, i, NEW, 1e6, spread);
	}
}

static bool gate_fails(const struct setting *setting)
{
	struct diff diff = { .options = &options,
			     .changes = changes,
			     .n_changes = setting->numbers };
	bool fails = false;

	for (size_t i = 0; i < setting->numbers; i++)
		changes[i] = (struct change){
			.sides = { &series[i][OLD], &series[i][NEW] },
			.is_gated = true,
		};
	/* An assertion that holds costs a system call. */
	if (diff_judge(&diff))
		ck_abort();
	for (size_t i = 0; i < setting->numbers; i++)
		fails |= changes[i].fails;
	return fails;
}

/* In percent of the trials. */
struct rates {
	double false_alarms;
	double caught; /* the first number, once it has risen by 25% */
	double caught_exact; /* likewise if it has no spread, and rises 3% */
};

static struct rates simulate(const struct setting *setting)
{
	const char *asked = getenv("BENCHCTR_TEST_TRIALS");
	const int trials = asked		  ? strtol(asked, NULL, 10) :
			   setting->numbers < 100 ? 2000 :
						    200;
	struct rates rates = { 0 };

	seed = 1;
	for (int trial = 0; trial < trials; trial++) {
		draw_files(setting);
		rates.false_alarms += gate_fails(setting);
		draw_runs(setting, 0, NEW, 1.25e6, 0.03);
		gate_fails(setting);
		rates.caught += changes[0].fails;
		draw_runs(setting, 0, OLD, 1e6, 0);
		draw_runs(setting, 0, NEW, 1.03e6, 0);
		gate_fails(setting);
		rates.caught_exact += changes[0].fails;
	}
	rates = (struct rates){ 100 * rates.false_alarms / trials,
				100 * rates.caught / trials,
				100 * rates.caught_exact / trials };
	printf("| %s%s | %zu | %zu | %.1f%% | %.1f%% | %.1f%% |\n",
	       setting->noise->name, setting->is_mixed ? ", mixed" : "",
	       setting->numbers, setting->runs, rates.false_alarms,
	       rates.caught, rates.caught_exact);
	fflush(stdout);
	return rates;
}

START_TEST(five_runs_err_at_most_once_in_twenty)
{
	for (size_t numbers = 1; numbers <= MAX_NUMBERS; numbers *= 10) {
		struct rates rates = simulate(
			&(struct setting){ &noises[_i], numbers, 5, false });

		ck_assert_double_le(rates.false_alarms, 5);
		ck_assert_double_ge(rates.caught, 95);
		if (noises[_i].draw != two_values)
			ck_assert_double_ge(rates.caught_exact, 95);
	}
}
END_TEST

START_TEST(other_counts_of_runs_catch_the_rise_too)
{
	static const size_t counts[] = { 2, 3, 4, MAX_RUNS };
	struct rates rates =
		simulate(&(struct setting){ noises, 100, counts[_i], false });

	ck_assert_double_ge(rates.caught, 90);
	ck_assert_double_ge(rates.caught_exact, 95);
	if (counts[_i] > 3)
		ck_assert_double_le(rates.false_alarms, 5);
}
END_TEST

START_TEST(unlike_spreads_hide_little)
{
	struct rates rates =
		simulate(&(struct setting){ noises, 100, 5 << _i, true });

	ck_assert_double_le(rates.false_alarms, 8);
	ck_assert_double_ge(rates.caught, 85);
	ck_assert_double_ge(rates.caught_exact, 95);
}
END_TEST

START_TEST(a_worse_run_never_turns_a_failure_into_a_pass)
{
	size_t turned_to_failure = 0;

	for (int trial = 0; trial < 1000; trial++) {
		struct setting setting = {
			.noise = &noises[trial % ARRAY_SIZE(noises)]
		};
		bool failed[100] = { 0 };

		setting.numbers = 1 + next_random(&seed) % ARRAY_SIZE(failed);
		setting.runs = 1 + next_random(&seed) % MAX_RUNS;
		setting.is_mixed = next_random(&seed) % 2;
		draw_files(&setting);
		draw_runs(&setting, 0, OLD, 1e6, 0.005);
		draw_runs(&setting, 0, NEW, 1e6 + 1e5 * uniform(), 0.005);
		for (int step = 0; step < 20; step++) {
			/* Mostly the same two, so that they come to fail. */
			size_t i = next_random(&seed) % (step % 4 ? 2 : 100) %
				   setting.numbers;
			size_t run = next_random(&seed) % setting.runs;

			values[i][NEW][run] += round(1e4 * pow(100, uniform()));
			samples_sort(&series[i][NEW].samples);
			gate_fails(&setting);
			for (i = 0; i < setting.numbers; i++) {
				if (failed[i] && !changes[i].fails)
					ck_abort_msg("trial %d, step %d", trial,
						     step);
				turned_to_failure += !failed[i] &&
						     changes[i].fails;
				failed[i] = changes[i].fails;
			}
		}
	}
	ck_assert_uint_gt(turned_to_failure, 1000);
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, five_runs_err_at_most_once_in_twenty, 0,
			    ARRAY_SIZE(noises));
	tcase_add_loop_test(tests, other_counts_of_runs_catch_the_rise_too, 0,
			    4);
	tcase_add_loop_test(tests, unlike_spreads_hide_little, 0, 2);
	tcase_add_test(tests, a_worse_run_never_turns_a_failure_into_a_pass);
}

// SPDX-License-Identifier: MIT
/*
 * A rank test gives p, the chance that new runs lie so far above old ones when
 * nothing has changed. With 5 runs on each side p is at least 1/252, so among
 * 1,000 numbers a few always get there, and to multiply p by 1,000 would let
 * every rise pass. So p is multiplied only by the number's rivals: those whose
 * old runs vary so much that chance could have given them such a rise.
 *
 * Every spread here is of the old runs. The new ones enter only by their ranks
 * and quantiles, and higher is always more evidence. That is why a worse run
 * cannot turn a failure into a pass. Keep it so.
 *
 * Distances are fractions of a number's old size. A fall is a rise with all
 * values negated. tests/tools/diff/error_rates.c measures what the constants
 * give.
 */
#include "tools/diff/noise.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For one direction, so 5% for both. */
#define LEVEL 0.025
/* One stray run in ten gives a p just under this. */
#define STRAY_LEVEL 0.08
/* Chance moves a median by up to this many times the middle half's width. */
#define REACH 1.9
/* With more pairs of runs than this, U is as good as normal. */
#define MAX_EXACT_PAIRS 1024

struct rival {
	double reach;
	double step; /* the widest between neighbours in the middle half */
	double rest; /* of its range, without that step */
};

/* A side's runs, as seen in the direction of the change. */
struct runs {
	const struct samples *samples;
	int sign;
};

static long double at(struct runs runs, double q)
{
	return runs.sign *
	       samples_quantile(runs.samples, runs.sign > 0 ? q : 1 - q);
}

static long double nth(struct runs runs, size_t i)
{
	const struct samples *samples = runs.samples;

	return runs.sign *
	       samples->values[runs.sign > 0 ? i : samples->n - 1 - i];
}

static long double size_of(const struct samples *old)
{
	long double low = samples_quantile(old, 0);

	return fabsl(samples_median(old))		     ?:
		       fmaxl(-low, samples_quantile(old, 1)) ?:
							       1;
}

static struct rival as_rival(const struct samples *old)
{
	const long double *values = old->values, size = size_of(old);
	long double middle =
		samples_quantile(old, 0.75) - samples_quantile(old, 0.25);
	size_t quarter = (old->n - 1) / 4;
	long double step = 0;

	for (size_t i = quarter + 1; i < old->n - quarter; i++)
		step = fmaxl(step, values[i] - values[i - 1]);
	return (struct rival){ REACH * middle / size, step / size,
			       (values[old->n - 1] - values[0] - step) / size };
}

enum status rivals_add(struct rivals *rivals, const struct samples *old)
{
	if (old->values[0] == old->values[old->n - 1])
		return STATUS_OK;
	if (rivals->n == rivals->room) {
		size_t room = 2 * rivals->room ?: 64;
		struct rival *list =
			reallocarray(rivals->list, room, sizeof(*list));

		if (!list)
			return fail("out of memory");
		rivals->list = list;
		rivals->room = room;
	}
	rivals->list[rivals->n++] = as_rival(old);
	return STATUS_OK;
}

static int by_reach(const void *left, const void *right)
{
	const struct rival *a = left, *b = right;

	return (a->reach < b->reach) - (a->reach > b->reach);
}

void rivals_sort(struct rivals *rivals)
{
	if (rivals->n)
		qsort(rivals->list, rivals->n, sizeof(*rivals->list), by_reach);
}

void rivals_clear(struct rivals *rivals)
{
	free(rivals->list);
	*rivals = (struct rivals){ 0 };
}

static size_t count_reaching(const struct rivals *rivals, double rise)
{
	size_t low = 0, high = rivals->n;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (rivals->list[middle].reach >= rise)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Those with two narrow peaks: each side's runs may all fall on one. */
static size_t count_jumping(const struct rivals *rivals, double gap,
			    double range)
{
	size_t candidates = count_reaching(rivals, gap / 2), n = 0;

	for (size_t i = 0; i < candidates; i++)
		n += rivals->list[i].step >= gap / 2 &&
		     rivals->list[i].rest <= 1.5 * range;
	return n;
}

/* Mann and Whitney's U: the pairs in which the old run is the higher. */
static uint64_t count_inversions(struct runs old, struct runs new)
{
	size_t n = new.samples->n, below = 0, not_above = 0;
	uint64_t halves = 0; /* a tie is half of one */

	for (size_t i = 0; i < old.samples->n; i++) {
		while (below < n && nth(new, below) < nth(old, i))
			below++;
		while (not_above < n && nth(new, not_above) <= nth(old, i))
			not_above++;
		halves += below + not_above;
	}
	return (halves + 1) / 2;
}

/* The share of all orders of m and n runs that have at most u inversions. */
static double rank_chance(size_t m, size_t n, uint64_t u)
{
	double pairs = (double)m * n, shares[MAX_EXACT_PAIRS + 1], sum = 0;

	if (pairs > MAX_EXACT_PAIRS)
		return 0.5 * erfc((pairs / 2 - u - 0.5) /
				  sqrt(pairs * (m + n + 1) / 6));
	memset(shares, 0, (u + 1) * sizeof(*shares));
	shares[0] = 1;
	/* The product of (1 - x^(n + i)) / (1 - x^i) counts them by power. */
	for (size_t i = 1; i <= m; i++) {
		for (size_t k = u; k >= n + i; k--)
			shares[k] -= shares[k - n - i];
		for (size_t k = i; k <= u; k++)
			shares[k] += shares[k - i];
	}
	for (size_t k = 0; k <= u; k++)
		sum += shares[k];
	for (size_t i = 1; i <= m; i++)
		sum *= (double)i / (n + i);
	return sum;
}

bool are_enough_runs(size_t n_old, size_t n_new)
{
	return n_old > 1 && rank_chance(n_old, n_new, 0) <= LEVEL;
}

/*
 * A steady number among noisy ones has them all as rivals. But broad noise
 * seldom leaves a gap that is wide beside the old runs' range: for even noise,
 * `narrowness` is just that chance. Only noise with two peaks does so often.
 */
static bool is_far_above(struct runs old, struct runs new, double p,
			 const struct rivals *rivals)
{
	long double size = size_of(old.samples);
	double range = (at(old, 1) - at(old, 0)) / size;
	double gap = (at(new, 0) - at(old, 1)) / size, narrowness;

	if (gap <= 0)
		return false;
	narrowness = pow(range / (range + gap), old.samples->n - 1);
	return p * narrowness * rivals->n <= LEVEL &&
	       p * (1 + count_jumping(rivals, gap, range)) <= LEVEL;
}

/* One stray run spoils the ranks of five, but not their middle halves. */
static bool is_beyond_all_noise(struct runs old, struct runs new, double p,
				const struct rivals *rivals)
{
	double gap = (at(new, 0.25) - at(old, 0.75)) / size_of(old.samples);

	return p <= STRAY_LEVEL && gap > as_rival(old.samples).reach &&
	       !count_reaching(rivals, gap);
}

/*
 * Twice the old runs' range. Two or three runs may lie close by chance, so the
 * range is taken to be as the noisier rivals' are, up to five times its own.
 */
static bool is_large(const struct samples *old, double rise,
		     const struct rivals *rivals)
{
	const struct rival own = as_rival(old);
	const struct rival *noisy = rivals->n ? &rivals->list[rivals->n / 4] :
						&own;
	double range = own.step + own.rest;

	return rise >
	       2 * fmax(range, fmin(5 * range, noisy->step + noisy->rest));
}

enum evidence weigh_change(const struct samples *from, const struct samples *to,
			   const struct rivals *rivals, bool is_listed)
{
	const int sign = samples_median(to) < samples_median(from) ? -1 : 1;
	const struct runs old = { from, sign }, new = { to, sign };
	double rise = (at(new, 0.5) - at(old, 0.5)) / size_of(from), p;
	size_t others;

	/* A gate that cannot test must not let a large rise through. */
	if (!are_enough_runs(from->n, to->n))
		return is_large(from, rise, rivals) ? EVIDENCE_REAL :
						      EVIDENCE_UNSURE;
	p = rank_chance(from->n, to->n, count_inversions(old, new));
	others = count_reaching(rivals, rise);
	others -= others && is_listed && as_rival(from).reach >= rise;
	if (p * (1 + others) <= LEVEL ||
	    is_beyond_all_noise(old, new, p, rivals) ||
	    is_far_above(old, new, p, rivals))
		return EVIDENCE_REAL;
	return p <= LEVEL || is_large(from, rise, rivals) ? EVIDENCE_UNSURE :
							    EVIDENCE_NOISE;
}

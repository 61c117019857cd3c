/* SPDX-License-Identifier: MIT */
/*
 * How often blocks run, and how likely branches are. The arithmetic is on
 * integers, so it is the same on every host, and it saturates: a hot block
 * never wraps round to look cold. The inline calls are exported too.
 */
#ifndef BENCHCTR_FREQUENCY_H
#define BENCHCTR_FREQUENCY_H

#include <benchctr/flow.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A count, or an estimate of one. */
typedef uint64_t bctr_freq;
#define BCTR_FREQ_MAX UINT64_MAX

/* In units of 2^-31. The arithmetic takes more than BCTR_PROB_ONE as that. */
typedef uint32_t bctr_prob;
#define BCTR_PROB_BITS 31
#define BCTR_PROB_ONE 0x80000000u

/* n out of d, rounded to the nearest, with halves up. 0 if d is 0. */
BCTR_API bctr_prob bctr_prob_of(uint64_t n, uint64_t d);

/* These stop at BCTR_FREQ_MAX, and at 0. */
BCTR_API bctr_freq bctr_freq_add(bctr_freq a, bctr_freq b);
BCTR_API bctr_freq bctr_freq_sub(bctr_freq a, bctr_freq b);

/* These round down. Dividing by 0 gives BCTR_FREQ_MAX. */
BCTR_API bctr_freq bctr_freq_mul(bctr_freq a, bctr_prob p);
BCTR_API bctr_freq bctr_freq_div(bctr_freq a, bctr_prob p);

/* a >> n for any n, but at least 1: scaling down makes no block look dead. */
BCTR_API bctr_freq bctr_freq_shr(bctr_freq a, unsigned int n);

/* Fails with -EOVERFLOW, and *product is then BCTR_FREQ_MAX. */
BCTR_API int bctr_freq_mul_int(bctr_freq a, uint64_t n, bctr_freq *product);

/* -1, 0 or 1, as a is less than, equal to or greater than b. */
BCTR_API int bctr_freq_compare(bctr_freq a, bctr_freq b);

#define BCTR_FREQ_MAX_DIGITS 20
/* Room for any text of bctr_freq_format(), with its NUL. */
#define BCTR_FREQ_TEXT_SIZE 48

/*
 * Writes a / entry as in "12", "0.5" or "0.000333", in any locale. The fraction
 * is rounded so as to leave `digits` significant digits; the whole part keeps
 * all of its own. Returns the length, -EDOM if `entry` is 0, or -ENOSPC.
 */
BCTR_API int bctr_freq_format(char *buf, size_t cap, bctr_freq a,
			      bctr_freq entry, unsigned int digits);

/* The trips that a loop with no way out is taken to make. */
#define BCTR_FREQ_ENDLESS_TRIPS 4096

/*
 * How often each block is expected to run in `calls` calls, to the nearest.
 *
 * `probabilities` has one per edge, or is NULL. Each block's are scaled to sum
 * to one, so any weights will do, and if they are all 0 they count as equal.
 *
 * An edge into the side of an irreducible loop is taken to go to the header of
 * the outermost loop that it enters. Returns how many edges do so: with none,
 * nothing is approximated.
 */
BCTR_API int bctr_graph_frequencies(const struct bctr_graph *graph,
				    const bctr_prob *probabilities,
				    bctr_freq calls, bctr_freq *frequencies);

BCTR_INLINE_ bctr_freq bctr_freq_add(bctr_freq a, bctr_freq b)
{
	return a + b < a ? BCTR_FREQ_MAX : a + b;
}

BCTR_INLINE_ bctr_freq bctr_freq_sub(bctr_freq a, bctr_freq b)
{
	return a > b ? a - b : 0;
}

BCTR_INLINE_ bctr_freq bctr_freq_mul(bctr_freq a, bctr_prob p)
{
	if (p >= BCTR_PROB_ONE)
		return a;
	/* In two parts, so that neither product needs more than 64 bits. */
	return a / BCTR_PROB_ONE * p + a % BCTR_PROB_ONE * p / BCTR_PROB_ONE;
}

BCTR_INLINE_ bctr_freq bctr_freq_shr(bctr_freq a, unsigned int n)
{
	return n < 64 && a >> n ? a >> n : 1;
}

BCTR_INLINE_ int bctr_freq_compare(bctr_freq a, bctr_freq b)
{
	return (a > b) - (a < b);
}

#ifdef BCTR_DISABLE
#include <benchctr/disabled/frequency.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

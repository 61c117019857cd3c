/* SPDX-License-Identifier: MIT */
/* The values that one number took in the repeats of a benchmark. */
#ifndef TOOLS_COMMON_SAMPLES_H
#define TOOLS_COMMON_SAMPLES_H

#include <stdbool.h>
#include <stdint.h>

/* So that sums of 64-bit values, times a count, fit in 128 bits. */
#define MAX_SAMPLES (1u << 30)

/* Start with zeros. */
struct samples {
	__int128 sum;
	__int128 first;
	double squares; /* of distances from the first, to stay small */
	uint64_t n;
};

/* Means and their differences are exact, as a double's 53 bits are too few. */
struct fraction {
	__int128 top;
	uint64_t bottom;
};

void samples_add(struct samples *samples, __int128 value, uint64_t times);

/* Both take the mean of no samples to be 0. */
struct fraction samples_mean(const struct samples *samples);
struct fraction samples_change(const struct samples *old,
			       const struct samples *new);

/* The sample standard deviation, or NAN with fewer than two. */
double samples_deviation(const struct samples *samples);

/* The same in percent of the mean; NAN also if values vary round 0. */
double samples_percent(const struct samples *samples);

/* Whether a t-test at 95% fails to tell them apart. False with no repeats. */
bool within_noise(const struct samples *old, const struct samples *new);

static inline double fraction_value(struct fraction fraction)
{
	return (double)fraction.top / fraction.bottom;
}

/* With up to three decimals. */
#define FRACTION_TEXT 32
void fraction_format(char text[FRACTION_TEXT], struct fraction fraction);

#endif

/* SPDX-License-Identifier: MIT */
/* The values that one number took in the repeats of a benchmark. */
#ifndef TOOLS_COMMON_SAMPLES_H
#define TOOLS_COMMON_SAMPLES_H

#include "tools/common/command.h"

/* Start with zeros. A double would lose the low bits of a 64-bit count. */
struct samples {
	long double *values;
	size_t n, room;
};

/* Reports if memory runs out. */
enum status samples_add(struct samples *samples, long double value,
			size_t times);
void samples_clear(struct samples *samples);

/* From the lowest. What follows expects that. */
void samples_sort(struct samples *samples);

/* From 0 for the lowest to 1 for the highest. With no samples it is 0. */
long double samples_quantile(const struct samples *samples, double q);

static inline long double samples_median(const struct samples *samples)
{
	return samples_quantile(samples, 0.5);
}

/* The sample standard deviation, or NAN with fewer than two. */
double samples_deviation(const struct samples *samples);

/* The same in percent of the median; NAN also if values vary round 0. */
double samples_percent(const struct samples *samples);

/* Whole numbers in full, and others in six digits or to three decimals. */
#define SAMPLE_TEXT 32
const char *sample_text(char text[SAMPLE_TEXT], long double value);

#endif

// SPDX-License-Identifier: MIT
#include "tools/common/samples.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum status samples_add(struct samples *samples, long double value,
			size_t times)
{
	if (samples->n + times > samples->room) {
		size_t room = samples->n + samples->n / 2 + times;
		long double *values =
			reallocarray(samples->values, room, sizeof(*values));

		if (!values)
			return fail("out of memory");
		samples->values = values;
		samples->room = room;
	}
	while (times--)
		samples->values[samples->n++] = value;
	return STATUS_OK;
}

void samples_clear(struct samples *samples)
{
	free(samples->values);
	*samples = (struct samples){ 0 };
}

static int by_value(const void *left, const void *right)
{
	const long double *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

void samples_sort(struct samples *samples)
{
	if (samples->n > 1)
		qsort(samples->values, samples->n, sizeof(*samples->values),
		      by_value);
}

long double samples_quantile(const struct samples *samples, double q)
{
	const long double *below;
	double place, part;

	if (!samples->n)
		return 0;
	place = q * (samples->n - 1);
	below = &samples->values[(size_t)place];
	part = place - (size_t)place;
	return part > 0 ? below[0] + part * (below[1] - below[0]) : below[0];
}

double samples_deviation(const struct samples *samples)
{
	long double sum = 0, squares = 0;

	if (samples->n < 2)
		return NAN;
	/* Distances from the first stay exact where the values are huge. */
	for (size_t i = 0; i < samples->n; i++) {
		long double distance = samples->values[i] - samples->values[0];

		sum += distance;
		squares += distance * distance;
	}
	return sqrtl(fmaxl(0, squares - sum * sum / samples->n) /
		     (samples->n - 1));
}

double samples_percent(const struct samples *samples)
{
	double deviation = samples_deviation(samples);
	long double median = fabsl(samples_median(samples));

	if (median > 0)
		return 100 * deviation / median;
	return deviation == 0 ? 0 : NAN;
}

const char *sample_text(char text[SAMPLE_TEXT], long double value)
{
	int length;

	if (fabsl(value) < 1000 || fabsl(value) > 1e21L) {
		/* Adding 0 takes the sign off a negative zero. */
		snprintf(text, SAMPLE_TEXT, "%.6Lg", value + 0);
		return text;
	}
	length = snprintf(text, SAMPLE_TEXT, "%.3Lf", value);
	while (text[length - 1] == '0')
		length--;
	text[length - (text[length - 1] == '.')] = '\0';
	return text;
}

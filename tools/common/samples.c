// SPDX-License-Identifier: MIT
#include "tools/common/samples.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define CONFIDENCE 0.95

/* Past this, t is significant even with one degree of freedom. */
#define DECISIVE_T 13

void samples_add(struct samples *samples, __int128 value, uint64_t times)
{
	double distance;

	if (!samples->n)
		samples->first = value;
	distance = (double)(value - samples->first);
	samples->sum += value * times;
	samples->squares += distance * distance * times;
	samples->n += times;
}

struct fraction samples_mean(const struct samples *samples)
{
	return (struct fraction){ samples->sum, samples->n ?: 1 };
}

struct fraction samples_change(const struct samples *old,
			       const struct samples *new)
{
	struct fraction from = samples_mean(old), to = samples_mean(new);

	return (struct fraction){ to.top * from.bottom - from.top * to.bottom,
				  from.bottom * to.bottom };
}

static double variance(const struct samples *samples)
{
	double distances = (double)(samples->sum - samples->first * samples->n);

	return fmax(0, samples->squares - distances * distances / samples->n) /
	       (samples->n - 1);
}

double samples_deviation(const struct samples *samples)
{
	return samples->n > 1 ? sqrt(variance(samples)) : NAN;
}

double samples_percent(const struct samples *samples)
{
	double deviation = samples_deviation(samples);

	if (!samples->sum)
		return deviation == 0 ? 0 : NAN;
	return 100 * deviation / fabs(fraction_value(samples_mean(samples)));
}

/*
 * The chance that Student's t lies within +-t. With t = sqrt(freedom) * tan(x)
 * its density is a constant times cos(x)^(freedom - 1), which is smooth enough
 * for a few steps of Simpson's rule.
 */
static double student_mass(double t, double freedom)
{
	const int steps = 32;
	double step = atan(t / sqrt(freedom)) / steps, sum = 0;

	for (int i = 0; i <= steps; i++) {
		int weight = i == 0 || i == steps ? 1 : 2 + 2 * (i % 2);

		sum += weight * pow(cos(i * step), freedom - 1);
	}
	return sum * step / 3 * M_2_SQRTPI *
	       exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2));
}

bool within_noise(const struct samples *old, const struct samples *new)
{
	const struct samples *repeated = old->n > 1 ? old : new;
	double error, freedom, t; /* `error` is the squared standard error */

	if (!old->n || !new->n || repeated->n < 2)
		return false;
	if (old->n > 1 && new->n > 1) {
		/* Welch's test. */
		double a = variance(old) / old->n, b = variance(new) / new->n;

		error = a + b;
		if (error <= 0)
			return false;
		freedom = error * error /
			  (a * a / (old->n - 1) + b * b / (new->n - 1));
	} else {
		/* The single run is taken to spread as the repeats do. */
		error = variance(repeated) * (1 + 1.0 / repeated->n);
		if (error <= 0)
			return false;
		freedom = repeated->n - 1;
	}
	t = fabs(fraction_value(samples_change(old, new))) / sqrt(error);
	return t < DECISIVE_T && student_mass(t, freedom) < CONFIDENCE;
}

void fraction_format(char text[FRACTION_TEXT], struct fraction fraction)
{
	unsigned __int128 top = fraction.top < 0 ? -fraction.top : fraction.top;
	uint64_t whole = top / fraction.bottom;
	unsigned int thousandths =
		(top % fraction.bottom * 1000 + fraction.bottom / 2) /
		fraction.bottom;
	int length = snprintf(text, FRACTION_TEXT, "%s%" PRIu64 ".%03u",
			      fraction.top < 0 ? "-" : "",
			      whole + thousandths / 1000, thousandths % 1000);

	while (text[length - 1] == '0')
		length--;
	text[length - (text[length - 1] == '.')] = '\0';
}

// SPDX-License-Identifier: MIT
/* The rest of <benchctr/frequency.h>. */
#include "lib/base/error.h"

#include <benchctr/frequency.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

typedef unsigned __int128 uint128;

bctr_prob bctr_prob_of(uint64_t n, uint64_t d)
{
	if (n >= d)
		return d ? BCTR_PROB_ONE : 0;
	return (((uint128)n << BCTR_PROB_BITS) + d / 2) / d;
}

bctr_freq bctr_freq_div(bctr_freq a, bctr_prob p)
{
	uint128 quotient;

	if (!p)
		return BCTR_FREQ_MAX;
	if (p >= BCTR_PROB_ONE)
		return a;
	quotient = ((uint128)a << BCTR_PROB_BITS) / p;
	return quotient > BCTR_FREQ_MAX ? BCTR_FREQ_MAX : quotient;
}

int bctr_freq_mul_int(bctr_freq a, uint64_t n, bctr_freq *product)
{
	if (!product)
		return bctr_fail_null("the place for the product");
	if (!__builtin_mul_overflow(a, n, product))
		return 0;
	*product = BCTR_FREQ_MAX;
	return bctr_fail(EOVERFLOW,
			 "%" PRIu64 " times %" PRIu64 " overflows a frequency",
			 a, n);
}

/* Adds one in the last place. Returns true if that carries out of the first. */
static bool round_up_digits(char *digits, size_t length)
{
	while (length && digits[length - 1] == '9')
		digits[--length] = '0';
	if (length)
		digits[length - 1]++;
	return !length;
}

/* Long division: a double has too few digits, and prints by the locale. */
static int write_quotient(char *text, uint64_t a, uint64_t b,
			  unsigned int digits)
{
	char fraction[2 * BCTR_FREQ_MAX_DIGITS];
	uint64_t whole = a / b;
	uint128 rest = a % b;
	unsigned int significant = 0;
	int length = 0;

	for (uint64_t left = whole; left; left /= 10)
		significant++;
	while (rest && significant < digits) {
		unsigned int digit = rest * 10 / b;

		rest = rest * 10 % b;
		fraction[length++] = (char)('0' + digit);
		significant += significant || digit;
	}
	if (2 * rest >= b)
		whole += round_up_digits(fraction, length);
	while (length && fraction[length - 1] == '0')
		length--;
	return snprintf(text, BCTR_FREQ_TEXT_SIZE, "%" PRIu64 "%s%.*s", whole,
			length ? "." : "", length, fraction);
}

int bctr_freq_format(char *buf, size_t cap, bctr_freq a, bctr_freq entry,
		     unsigned int digits)
{
	char text[BCTR_FREQ_TEXT_SIZE];
	int length;

	if (!buf)
		return bctr_fail_null("the buffer");
	if (!digits || digits > BCTR_FREQ_MAX_DIGITS)
		return bctr_fail(EINVAL, "digits must be 1 to %d, not %u",
				 BCTR_FREQ_MAX_DIGITS, digits);
	if (!entry)
		return bctr_fail(EDOM, "the entry's frequency is 0");
	length = write_quotient(text, a, entry, digits);
	if ((size_t)length >= cap)
		return bctr_fail(ENOSPC, "%s needs %d bytes, and has %zu", text,
				 length + 1, cap);
	memcpy(buf, text, length + 1);
	return length;
}

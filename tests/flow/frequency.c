// SPDX-License-Identifier: MIT
/* The arithmetic of frequencies and probabilities. */
#include "tests/support/support.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define N_VECTORS 286
#define MAX BCTR_FREQ_MAX

/* Through a pointer, a call reaches the exported copy. */
#define call(exported, function, ...)                                    \
	({                                                               \
		typeof(function) *volatile copy_ = function;             \
		(exported) ? copy_(__VA_ARGS__) : function(__VA_ARGS__); \
	})

static uint64_t apply(const char *op, uint64_t a, uint64_t b, uint64_t d,
		      bool exported)
{
	bctr_freq product;

	if (!strcmp(op, "prob"))
		return bctr_prob_of(b, d);
	if (!strcmp(op, "mul"))
		return call(exported, bctr_freq_mul, a, bctr_prob_of(b, d));
	if (!strcmp(op, "div"))
		return bctr_freq_div(a, bctr_prob_of(b, d));
	if (!strcmp(op, "add"))
		return call(exported, bctr_freq_add, a, b);
	if (!strcmp(op, "sub"))
		return call(exported, bctr_freq_sub, a, b);
	if (!strcmp(op, "shr"))
		return call(exported, bctr_freq_shr, a, b);
	ck_assert_str_eq(op, "imul");
	assert_ok(bctr_freq_mul_int(a, b, &product));
	return product;
}

static uint64_t number(const char *text)
{
	return strtoull(text, NULL, 10);
}

START_TEST(the_vectors_hold)
{
	char op[8], a[24], b[24], d[24], expected[24];
	FILE *file = fopen(VECTORS, "re");
	unsigned int n = 0;

	ck_assert(file && fscanf(file, "%*[^\n]") == 0);
	while (fscanf(file, "%7s %23s %23s %23s %23s", op, a, b, d, expected) ==
	       5) {
		bctr_freq result;

		n++;
		if (!strcmp(expected, "overflow")) {
			assert_fails(bctr_freq_mul_int(number(a), number(b),
						       &result),
				     EOVERFLOW, a);
			ck_assert_uint_eq(result, MAX);
			continue;
		}
		result = apply(op, number(a), number(b), number(d), _i);
		ck_assert_msg(result == number(expected),
			      "line %u: %" PRIu64 ", not %s", n + 1, result,
			      expected);
	}
	ck_assert_uint_eq(n, N_VECTORS);
	fclose(file);
}
END_TEST

START_TEST(values_out_of_range)
{
	ck_assert_uint_eq(bctr_prob_of(0, 0), 0);
	ck_assert_uint_eq(bctr_prob_of(5, 0), 0);
	ck_assert_uint_eq(bctr_prob_of(MAX, 3), BCTR_PROB_ONE);
	ck_assert_uint_eq(bctr_freq_mul(MAX - 1, UINT32_MAX), MAX - 1);
	ck_assert_uint_eq(bctr_freq_div(10, UINT32_MAX), 10);
	ck_assert_uint_eq(bctr_freq_shr(MAX, 64), 1);
	ck_assert_int_eq(bctr_freq_compare(0, MAX), -1);
	ck_assert_int_eq(bctr_freq_compare(MAX, MAX), 0);
	ck_assert_int_eq(call(true, bctr_freq_compare, MAX, 1), 1);
	assert_fails(bctr_freq_mul_int(1, 1, NULL), EINVAL, "NULL");
}
END_TEST

static const struct {
	bctr_freq a, entry;
	unsigned int digits;
	const char *text;
} texts[] = {
	{ 0, 7, 3, "0" },
	{ 8, 8, 3, "1" },
	{ 1, 8, 6, "0.125" },
	{ 1, 8, 2, "0.13" },
	{ 1, 3000, 3, "0.000333" },
	{ 2000, 3, 5, "666.67" },
	{ 2000, 3, 1, "667" },
	{ 1001, 1000, 3, "1" },
	{ 99996, 10000, 4, "10" },
	{ 996, 10000, 2, "0.1" },
	{ MAX, 1, 1, "18446744073709551615" },
	{ MAX, 2, 20, "9223372036854775807.5" },
	{ MAX - 1, MAX, 20, "0.99999999999999999995" },
	{ 1, MAX, 20, "0.000000000000000000054210108624275221703" },
};

START_TEST(printing_relative_to_the_entry)
{
	char text[BCTR_FREQ_TEXT_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		int length = bctr_freq_format(text, sizeof(text), texts[i].a,
					      texts[i].entry, texts[i].digits);

		ck_assert_str_eq(text, texts[i].text);
		ck_assert_int_eq(length, strlen(text));
	}
	ck_assert_int_eq(bctr_freq_format(text, 4, 1, 2, 3), 3);
	assert_fails(bctr_freq_format(text, 4, 1, 4, 3), ENOSPC, "5 bytes");
	assert_fails(bctr_freq_format(text, 9, 1, 0, 3), EDOM, "entry");
	assert_fails(bctr_freq_format(text, 9, 1, 1, 0), EINVAL, "digits");
	assert_fails(bctr_freq_format(text, 9, 1, 1, 21), EINVAL, "digits");
	assert_fails(bctr_freq_format(NULL, 9, 1, 1, 3), EINVAL, "NULL");
	ck_assert_str_eq(text, "0.5");
}
END_TEST

void add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_vectors_hold, 0, 2);
	tcase_add_test(tests, values_out_of_range);
	tcase_add_test(tests, printing_relative_to_the_entry);
}

// SPDX-License-Identifier: MIT
/* Prints what the calls give that must answer the same when disabled. */
#include <benchctr/frequency.h>
#include <inttypes.h>
#include <stdio.h>

/* Next to each power of two, to three times that, and to 2^64. */
#define N_VALUES (65 * 6)
static uint64_t value(int i)
{
	uint64_t power = i / 6 < 64 ? UINT64_C(1) << i / 6 : 0;

	return power * (i % 2 ? 3 : 1) + i % 3 - 1;
}

int main(void)
{
	puts(bctr_version());
	for (int i = 0; bctr_strategy_name(i); i++)
		puts(bctr_strategy_name(i));
	for (int i = 0; i < N_VALUES; i++)
		for (int j = 0; j < N_VALUES; j++) {
			uint64_t a = value(i), b = value(j), product;
			int err = bctr_freq_mul_int(a, b, &product);

			printf("%" PRIx32 " %" PRIx64 " %" PRIx64 " %d\n",
			       bctr_prob_of(a, b), bctr_freq_div(a, b), product,
			       err);
		}
	return 0;
}

// SPDX-License-Identifier: MIT
/* A generated filter: one function of 2,048 tests, most of them rarely true. */
#include "examples/bpf/example.h"

#define N_FIELDS 64
#define N_TALLIES 32

/* Rule number n has fields and constants of its own. */
#define PICK(n, salt, limit) (((n)*2654435761u + (salt)) / 4099 % (limit))
#define FIELD(n, salt) record[PICK(n, (salt)*40503u, N_FIELDS)]

#define RULES_8(n)                                            \
	if (FIELD(n, 1) == PICK(n, 1, 256))                   \
		score += PICK(n, 2, 1000);                    \
	if (FIELD(n, 2) > 245 + PICK(n, 3, 10))               \
		tallies[PICK(n, 4, N_TALLIES)]++;             \
	if (FIELD(n, 3) == FIELD(n, 4))                       \
		score = mix(score, n);                        \
	if (FIELD(n, 5) < 2 + PICK(n, 5, 10))                 \
		score ^= score >> (1 + PICK(n, 6, 30));       \
	if (FIELD(n, 6) > 3 && FIELD(n, 7) < 252 &&           \
	    FIELD(n, 14) != FIELD(n, 15) && FIELD(n, 16) < 8) \
		tallies[PICK(n, 7, N_TALLIES)] += score;      \
	if (((FIELD(n, 8) ^ score) & 63) == PICK(n, 8, 64))   \
		score += tallies[PICK(n, 9, N_TALLIES)];      \
	if (FIELD(n, 9) + FIELD(n, 10) > 480)                 \
		score = score * 33 + FIELD(n, 11);            \
	if (FIELD(n, 12) > PICK(n, 10, 8) * 36)               \
		score += FIELD(n, 13);
/* clang-format off */
#define RULES_32(n) \
	RULES_8(4 * (n)) RULES_8(4 * (n) + 1) \
	RULES_8(4 * (n) + 2) RULES_8(4 * (n) + 3)
#define RULES_128(n) \
	RULES_32(4 * (n)) RULES_32(4 * (n) + 1) \
	RULES_32(4 * (n) + 2) RULES_32(4 * (n) + 3)
#define RULES_512(n) \
	RULES_128(4 * (n)) RULES_128(4 * (n) + 1) \
	RULES_128(4 * (n) + 2) RULES_128(4 * (n) + 3)
#define RULES_2048(n) \
	RULES_512(4 * (n)) RULES_512(4 * (n) + 1) \
	RULES_512(4 * (n) + 2) RULES_512(4 * (n) + 3)
/* clang-format on */

/* The record is volatile, or its fields would be kept in too large a frame. */
static __attribute__((noinline)) uint64_t judge(const volatile uint8_t *record,
						volatile uint64_t *tallies)
{
	uint64_t score = 0;

	RULES_2048(0);
	return score;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t *tallies = mem, state = 11, sum = 0;
	uint8_t *record = (uint8_t *)(tallies + N_TALLIES);

	memset(tallies, 0, N_TALLIES * sizeof(*tallies));
	for (int i = 0; i < N_FIELDS; i++)
		record[i] = random_below(&state, 256);
	/* Each record differs from the last in one field. */
	for (uint64_t i = 0; i < len / 1024; i++) {
		record[i % N_FIELDS] = random_below(&state, 256);
		sum = mix(sum, judge(record, tallies));
	}
	return sum;
}

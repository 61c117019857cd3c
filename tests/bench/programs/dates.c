// SPDX-License-Identifier: MIT
/* Signed division by constants: calendars, and a running average. */
#include "examples/bpf/example.h"

/* Before clang 18, BPF has only unsigned division. */
#if defined(__bpf__) && __clang_major__ < 18
#define DIVIDE(x, d)                                  \
	((x) < 0 ? -(int64_t)(-(uint64_t)(x) / (d)) : \
		   (int64_t)((uint64_t)(x) / (d)))
#define REMAINDER(x, d) ((x)-DIVIDE(x, d) * (d))
#else
#define DIVIDE(x, d) ((x) / (d))
#define REMAINDER(x, d) ((x) % (d))
#endif

static int leap_days_before(int year)
{
	return DIVIDE(year, 4) - DIVIDE(year, 100) + DIVIDE(year, 400);
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t state = 2, sum = 0;
	int64_t average = 0;

	for (uint64_t i = 0; i < len / 8; i++) {
		int64_t time = (int64_t)(int32_t)next_random(&state) * 37;
		int64_t days = DIVIDE(time, 86400);
		int seconds = REMAINDER(time, 86400);
		int year = 1970 + DIVIDE(days * 400, 146097);

		average += DIVIDE(time - average, 12);
		sum += DIVIDE(seconds, 3600) + REMAINDER(seconds, 60);
		sum = mix(sum, leap_days_before(year) + REMAINDER(days, 7));
	}
	return mix(sum, average);
}

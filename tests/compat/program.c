// SPDX-License-Identifier: MIT
/* Each release stores its object: every kind of count, section and call. */
#include <benchctr/bpf.h>

uint64_t entry(char *memory, uint64_t length);

static const uint8_t weights[] = { 3, 1, 4, 1, 5 };
static volatile uint64_t seed = 7, calls;

static uint64_t often(uint64_t n)
{
	BCTR_COUNT("calls", "often", 1);
	return n * weights[n % sizeof(weights)];
}

static uint64_t seldom(uint64_t n)
{
	BCTR_COUNT("calls", "seldom, \"caf\xc3\xa9\"", n);
	return n + seed;
}

static uint64_t (*volatile targets[])(uint64_t) = { often, seldom };

uint64_t entry(char *memory, uint64_t length)
{
	uint64_t start = bctr_bpf_clock(), sum = 0;

	memset(memory, 2, length);
	for (uint64_t i = 0; i < length; i++) {
		sum += targets[i % 4 == 3](i + memory[i]);
		calls++;
	}
	if (bctr_bpf_clock() < start)
		BCTR_COUNT("never", "ran", 1);
	BCTR_COUNT("constants", "wide", 0x123456789);
	BCTR_COUNT("constants", "negative", -1);
	return sum + calls;
}

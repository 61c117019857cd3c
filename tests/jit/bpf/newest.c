// SPDX-License-Identifier: MIT
/*
 * C for which only the newest clang has instructions. tests/jit/newest.c also
 * includes it, for the results to expect.
 */
#include <benchctr/bpf.h>

uint64_t two_switches(const uint8_t *bytes, uint64_t n);
uint64_t static_labels(const uint8_t *bytes, uint64_t n);
uint64_t local_labels(const uint8_t *bytes, uint64_t n);
uint64_t label_at_the_start(const uint8_t *bytes, uint64_t n);
uint64_t label_difference(const uint8_t *bytes, uint64_t n);
uint64_t trap_at_one(const uint8_t *bytes, uint64_t n);
uint64_t every_width(const uint8_t *bytes, uint64_t n);

static __attribute__((noinline)) uint64_t stir(uint64_t x)
{
	return x * 0x9e3779b97f4a7c15 >> 7;
}

#define CASE(i)                                       \
	case i:                                       \
		sum = sum * ((i) + 3) + (sum >> (i)); \
		break
#define FOUR_CASES(i)  \
	CASE(i);       \
	CASE((i) + 1); \
	CASE((i) + 2); \
	CASE((i) + 3)

uint64_t two_switches(const uint8_t *bytes, uint64_t n)
{
	uint64_t sum = 1;

	for (uint64_t i = 0; i < n; i++) {
		switch (bytes[i] % 24) {
			FOUR_CASES(0);
			FOUR_CASES(4);
			FOUR_CASES(9);
			FOUR_CASES(13);
		case 20:
		case 22:
			sum = stir(sum);
		}
		switch (bytes[i] / 16) {
			FOUR_CASES(0);
			FOUR_CASES(4);
			FOUR_CASES(8);
			FOUR_CASES(12);
		default:
			__builtin_unreachable();
		}
	}
	return sum;
}

#define NEXT                                              \
	do {                                              \
		goto *labels[n-- ? 1 + *bytes++ % 4 : 0]; \
	} while (0)
#define INTERPRET(storage)                                                  \
	storage void *labels[] = { &&done, &&add, &&call, &&add, &&shift }; \
	uint64_t sum = 1;                                                   \
                                                                            \
	NEXT;                                                               \
add:                                                                        \
	sum += n;                                                           \
	NEXT;                                                               \
call:                                                                       \
	sum = stir(sum);                                                    \
	NEXT;                                                               \
shift:                                                                      \
	sum ^= sum << 5;                                                    \
	NEXT;                                                               \
done:                                                                       \
	return sum

uint64_t static_labels(const uint8_t *bytes, uint64_t n)
{
	INTERPRET(static);
}

/* A table's offsets count from the start of its function's section. */
__attribute__((section(".text.apart"))) uint64_t
local_labels(const uint8_t *bytes, uint64_t n)
{
	INTERPRET(auto);
}

/* It is static, so `again` and the function have the same relocation. */
static __attribute__((noinline)) void count_down(volatile uint64_t *left)
{
	static void *const labels[] = { &&done, &&again, &&odd };

again:
	left[1] += left[0]--;
	goto *labels[(left[0] > 0) << (left[0] & 1)];
odd:
	left[1] *= 3;
	goto *labels[--left[0] > 0];
done:
	left[1]++;
}

uint64_t label_at_the_start(const uint8_t *bytes, uint64_t n)
{
	static void (*volatile call)(volatile uint64_t *) = count_down;
	uint64_t left[2] = { 2 * n + 2, 1 };

	call(left);
	return left[1];
}

/* The object lists `near` alone. */
uint64_t label_difference(const uint8_t *bytes, uint64_t n)
{
	static const int offsets[] = { 0, &&far - &&near };

	goto *(&&near + offsets[n]);
near:
	return 1;
far:
	return stir(*bytes);
}

uint64_t trap_at_one(const uint8_t *bytes, uint64_t n)
{
	if (n == 1)
		__builtin_trap();
	return n + 1;
}

#define THROUGH(type, value)                                         \
	({                                                           \
		static type cell;                                    \
                                                                     \
		__atomic_store_n(&cell, value, __ATOMIC_RELEASE);    \
		(uint64_t) __atomic_load_n(&cell, __ATOMIC_ACQUIRE); \
	})

uint64_t every_width(const uint8_t *bytes, uint64_t n)
{
	uint64_t x = ~stir(n);

	return THROUGH(uint8_t, x) + 3 * THROUGH(int8_t, x) +
	       5 * THROUGH(uint16_t, x) + 7 * THROUGH(int16_t, x) +
	       9 * THROUGH(uint32_t, x) + 11 * THROUGH(int32_t, x) +
	       13 * THROUGH(uint64_t, x);
}

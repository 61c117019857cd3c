// SPDX-License-Identifier: MIT
/* The functions on memory with constant lengths, each in a call of its own. */
#include <benchctr/bpf.h>

#define SIZE 96
#define TO 9

uint64_t entry(uint8_t *memory, uint64_t from);

static uint64_t n_wrong;
static uint8_t low[SIZE], high[SIZE];

static __attribute__((noinline)) void differ_at(int at, int by)
{
	for (int i = 0; i < SIZE; i++) {
		low[i] = i < at ? 7 * i : i == at ? 6 * by : 0xff;
		high[i] = i < at ? 7 * i : i == at ? 13 * by + 1 : 0;
	}
}

/* Then it numbers the bytes for the next. */
static __attribute__((noinline)) void check(uint8_t *memory, const void *result,
					    int length, int first, int step)
{
	n_wrong += result != memory + TO;
	for (int i = 0; i < SIZE; i++) {
		int at = i - TO;

		n_wrong += memory[i] !=
			   (at < 0 || at >= length ? i : first + at * step);
		memory[i] = i;
	}
}

/* Bytes first differ at each place in turn, and the other way after it. */
#define TRY_ORDER(length)                                                      \
	for (int at = 0; at <= (length); at++) {                               \
		differ_at(at, from);                                           \
		n_wrong += (memcmp(low, high, length) < 0) != (at < (length)); \
		n_wrong += (memcmp(high, low, length) > 0) != (at < (length)); \
		n_wrong += (memcmp(high, low, length) == 0) !=                 \
			   (at == (length));                                   \
	}

#define TRY(length)                                                        \
	check(memory, memmove(memory + TO, memory + from, length), length, \
	      from, 1);                                                    \
	check(memory, memset(memory + TO, byte, length), length, 0xa5, 0)
#define TRY_4(first)      \
	TRY(first);       \
	TRY((first) + 1); \
	TRY((first) + 2); \
	TRY((first) + 3)

uint64_t entry(uint8_t *memory, uint64_t from)
{
	int byte = 0x1a5; /* only its lowest 8 bits count */

	for (int i = 0; i < SIZE; i++)
		memory[i] = i;
	TRY_4(0); /* NOLINT(bugprone-suspicious-memset-usage) */
	TRY_4(4);
	TRY_4(8);
	TRY_4(15);
	TRY_4(23);
	TRY_4(31);
	TRY_4(62);
	TRY_ORDER(0);
	TRY_ORDER(1);
	TRY_ORDER(2);
	TRY_ORDER(3);
	TRY_ORDER(4);
	TRY_ORDER(7);
	TRY_ORDER(8);
	TRY_ORDER(9);
	TRY_ORDER(24);
	TRY_ORDER(32);
	TRY_ORDER(33);
	return n_wrong;
}

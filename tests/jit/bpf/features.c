// SPDX-License-Identifier: MIT
/* An entry for each thing that an object can ask of the loader. */
#include <benchctr/bpf.h>

#define ENTRY(name)                              \
	uint64_t name(char *memory, uint64_t n); \
	uint64_t name(char *memory, uint64_t n)
#define IN_SECTION(name) __attribute__((noinline, section(name)))

uint64_t plain_helper(uint64_t a, uint64_t b, uint64_t c, uint64_t d,
		      uint64_t e);

uint32_t first_global = 100;
uint32_t second_global = 20;
static volatile uint16_t file_local = 3;

ENTRY(data)
{
	second_global += n;
	return first_global + second_global + file_local;
}

static const uint32_t primes[] = { 2, 3, 5, 7, 11, 13, 17, 19, 23 };
static const char *const words[] = { "zero", "one", "two", "three" };

ENTRY(rodata)
{
	return 1000 * primes[n] + words[n][1];
}

static volatile uint8_t zeros[100000];
_Alignas(256) uint8_t aligned[8];

ENTRY(bss)
{
	uint8_t *volatile address = aligned;
	uint64_t sum = (uintptr_t)address % 256;

	zeros[sizeof(zeros) - 1] += n;
	for (size_t i = 0; i < sizeof(zeros); i++)
		sum += zeros[i];
	return sum;
}

static uint64_t cells[] = { 10, 20, 30 };
uint64_t *cell_pointers[] = { &cells[2], &cells[0], &cells[1] };

ENTRY(pointers_in_data)
{
	return (*cell_pointers[n])++;
}

static IN_SECTION("first") uint64_t add_one(uint64_t n)
{
	return n + 1;
}

static IN_SECTION("first") uint64_t triple(uint64_t n)
{
	return 3 * n;
}

uint64_t square_of_next(uint64_t n);
IN_SECTION("second") uint64_t square_of_next(uint64_t n)
{
	return add_one(n) * add_one(n);
}

IN_SECTION("second") ENTRY(sections)
{
	return square_of_next(triple(n));
}

/* Were it not volatile, clang 23 would call each function directly. */
static uint64_t (*const volatile functions[])(uint64_t) = { add_one, triple,
							    square_of_next };

ENTRY(function_pointers)
{
	uint64_t (*volatile last)(uint64_t) = triple;
	uint64_t value = 1;

	for (uint64_t i = 0; i < n; i++)
		value = functions[i % 3](value);
	return last(value);
}

/* Leaves "aabcd" and then dashes, and returns 1. */
ENTRY(memory_functions)
{
	memset(memory, '-', 2 * n);
	memcpy(memory, "abcdefgh", n);
	memmove(memory + 1, memory, n);
	return memcmp(memory, "aabcd", n) == 0 &&
	       memcmp(memory, "ab-cd", n) < 0 && memcmp(memory, "aa-cd", n) > 0;
}

ENTRY(named_helper)
{
	return plain_helper(n, 2, 3, 4, 5);
}

ENTRY(clock_helper)
{
	return bctr_bpf_clock();
}

ENTRY(counts)
{
	uint64_t sum = 0;

	for (uint64_t i = 0; i < n; i++) {
		BCTR_COUNT("features", "rounds", 1);
		BCTR_COUNT("features", "sum", i);
		sum += i * i;
	}
	BCTR_COUNT("features", "rounds", 1000);
	BCTR_COUNT("features", "large", 0x123456789);
	BCTR_COUNT("features", "n\xc3\xa9gatif", -2);
	return sum;
}

static uint64_t shared_wide;
static uint32_t shared_narrow;

/* Returns both totals as they stood at its end. */
ENTRY(atomics)
{
	for (uint64_t i = 0; i < n; i++) {
		__sync_fetch_and_add(&shared_wide, 1);
		__sync_fetch_and_add(&shared_narrow, 2);
	}
	return shared_wide << 32 | shared_narrow;
}

static __attribute__((noinline)) uint64_t through_a_frame(uint64_t n)
{
	volatile uint64_t copies[8];

	for (int i = 0; i < 8; i++)
		copies[i] = n;
	return copies[n % 8];
}

/* Its code names only the array's end. Returns the sum of all below n. */
ENTRY(stack_that_grows_down)
{
	uint64_t stack[1024], *top = stack + 1024, sum = 0;

	for (uint64_t i = 0; i < n; i++)
		*--top = through_a_frame(i);
	for (uint64_t i = 0; i < n; i++)
		sum += *top++;
	return sum;
}

#if __clang_major__ >= 23
/* It is returned in r0 and r2. */
struct pair {
	uint64_t a, b;
};

static __attribute__((noinline)) struct pair make_pair(uint64_t n)
{
	return (struct pair){ 3 * n, 5 * n + 1 };
}

static __attribute__((noinline)) struct pair other_pair(uint64_t n)
{
	return (struct pair){ n, 7 * n };
}

static __attribute__((noinline)) struct pair pass_on(uint64_t n)
{
	return make_pair(n + 1);
}

static __attribute__((noinline)) uint64_t join(uint64_t a, uint64_t b)
{
	return a << 8 | b;
}

/* Here r2 goes from one call to the next, and no instruction names it. */
ENTRY(pairs)
{
	struct pair (*volatile make)(uint64_t) = other_pair;
	struct pair direct = pass_on(n);
	uint64_t joined = join(direct.a, direct.b);
	struct pair indirect = make(n);

	return joined << 16 | indirect.a << 8 | indirect.b;
}
#endif

/* Returns the low bits of an aligned local's address, in each of n frames. */
static __attribute__((noinline)) uint64_t misalignment(uint64_t n)
{
	_Alignas(64) uint8_t local[64];
	uint8_t *volatile address = local;
	uint64_t below = n ? misalignment(n - 1) : 0;

	return below + (uintptr_t)address % 64;
}

ENTRY(aligned_locals)
{
	return misalignment(n) + misalignment(n + 1) + n;
}

/* The helper does return. */
ENTRY(ends_with_a_call)
{
	if (n)
		return n;
	plain_helper(1, 2, 3, 4, 5);
	__builtin_unreachable();
}

/* SPDX-License-Identifier: MIT */
/* The benchmark's rival to traces.h: static arrays, by trace number. */
#include <stdio.h>
#include <stdlib.h>

#define TRACES 1024 /* past LuaJIT's default limit */
#define EXITS (EXITSTUBS_PER_GROUP * LJ_MAX_EXITSTUBGR)

uint64_t opcode_counts[GG_LEN_DDISP];
static uint64_t entry_counts[TRACES], loop_counts[TRACES];
static uint64_t exit_counts[TRACES * EXITS];

static void counts_new(jit_State *J, GCtrace *T)
{
	T->entries = &entry_counts[T->traceno % TRACES];
	T->loops = &loop_counts[T->traceno % TRACES];
	T->exits = &exit_counts[T->traceno % TRACES * EXITS];
}

#define count_exit(T, number) ((T)->exits[number]++)
#define counts_set_code(T) ((void)0)
#define counts_release(T) ((void)0)

static void print_sum(const char *name, const uint64_t *counts, size_t size)
{
	unsigned long sum = 0;

	for (size_t i = 0; i < size / sizeof(*counts); i++)
		sum += counts[i];
	fprintf(stderr, "%s %lu\n", name, sum);
}

__attribute__((destructor)) static void print_sums(void)
{
	if (!getenv("PRINT_SUMS"))
		return;
	print_sum("opcodes", opcode_counts, sizeof(opcode_counts));
	print_sum("entries", entry_counts, sizeof(entry_counts));
	print_sum("loops", loop_counts, sizeof(loop_counts));
	print_sum("exits", exit_counts, sizeof(exit_counts));
}

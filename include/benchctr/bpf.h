/* SPDX-License-Identifier: MIT */
/*
 * For C that the JIT is to run: clang -O2 -target bpf -ffreestanding.
 * There it needs no libc. The same source also builds natively, against
 * libbenchctr.
 */
#ifndef BENCHCTR_BPF_H
#define BENCHCTR_BPF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __bpf__

void *memcpy(void *to, const void *from, size_t length);
void *memmove(void *to, const void *from, size_t length);
void *memset(void *to, int byte, size_t length);
int memcmp(const void *a, const void *b, size_t length);

/* The monotonic clock, in nanoseconds. */
static __inline__ uint64_t bctr_bpf_clock(void)
{
	return ((uint64_t(*)(void))5)();
}

/*
 * A count is an instruction that does nothing, and a record of four 64-bit
 * words: that instruction, the group, the name and a constant. `goto +0` adds
 * the constant, and a move of a register to itself adds that register.
 */
#define BCTR_MARK_(insn, group, name, constant, operand)                   \
	__asm__ __volatile__("1: " insn "\n"                               \
			     ".pushsection .bctr_counts, \"a\"\n"          \
			     ".quad 1b, %0, %1, %2\n"                      \
			     ".popsection"                                 \
			     :                                             \
			     : "i"("" group), "i"("" name), "i"(constant), \
			       operand)

/* Adds n to a counter. The group and the name must be string literals. */
#ifdef BCTR_DISABLE
#define BCTR_COUNT(group, name, n) \
	((void)sizeof("" group), (void)sizeof("" name), (void)sizeof((n) + 0))
#else
#define BCTR_COUNT(group, name, n)                                           \
	do {                                                                 \
		int64_t bctr_n_ = (int64_t)(n);                              \
		if (__builtin_constant_p(bctr_n_) &&                         \
		    bctr_n_ == (int32_t)bctr_n_)                             \
			BCTR_MARK_("goto +0", group, name, bctr_n_, "i"(0)); \
		else                                                         \
			BCTR_MARK_("%3 = %3", group, name, 0, "r"(bctr_n_)); \
	} while (0)
#endif

#else

#include <benchctr/counter.h>
#include <string.h>
#include <time.h>

/* Strict ISO C hides the clock. */
#ifdef CLOCK_MONOTONIC
static __inline__ uint64_t bctr_bpf_clock(void)
{
	struct timespec now = { 0, 0 };
	uint64_t ns = 0;

	clock_gettime(CLOCK_MONOTONIC, &now);
	ns += UINT64_C(1000000000) * (now.tv_sec & INT64_MAX);
	return ns + (now.tv_nsec & INT32_MAX);
}
#endif

#endif

#endif

/* SPDX-License-Identifier: MIT */
/* What the library does itself when it runs on AArch64. */
#ifndef ARCH_AARCH64_STUB_HOST_H
#define ARCH_AARCH64_STUB_HOST_H

#include <stdint.h>

#ifdef __aarch64__

static inline char *thread_pointer(void)
{
	return __builtin_thread_pointer();
}

/* "rdpmc" in the PMU's sysfs format. */
#define DIRECT_READ_CONFIG1 (1 << 1)

/* The cycle counter has the number after the last event counter. */
#define CYCLE_COUNTER 31

/* clang-format off */
#define READ_CASE(n) \
	case n: \
		__asm__ volatile("mrs %0, pmevcntr" #n "_el0" : "=r"(count)); \
		break;
#define READ_TEN(tens) \
	READ_CASE(tens##0) READ_CASE(tens##1) READ_CASE(tens##2) \
	READ_CASE(tens##3) READ_CASE(tens##4) READ_CASE(tens##5) \
	READ_CASE(tens##6) READ_CASE(tens##7) READ_CASE(tens##8) \
	READ_CASE(tens##9)
/* clang-format on */

/* Each counter is a system register, which the instruction itself names. */
static inline uint64_t read_counter(unsigned int counter)
{
	uint64_t count = 0;

	__asm__ volatile("isb" : : : "memory");
	switch (counter) {
		READ_TEN()
		READ_TEN(1)
		READ_TEN(2)
		READ_CASE(30)
	case CYCLE_COUNTER:
		__asm__ volatile("mrs %0, pmccntr_el0" : "=r"(count));
		break;
	}
	return count;
}

#endif
#endif

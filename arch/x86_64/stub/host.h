/* SPDX-License-Identifier: MIT */
/* What the library does itself when it runs on x86-64. */
#ifndef ARCH_X86_64_STUB_HOST_H
#define ARCH_X86_64_STUB_HOST_H

#include <stdint.h>

#ifdef __x86_64__

static inline char *thread_pointer(void)
{
	char *pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

#define DIRECT_READ_CONFIG1 0

/* Linux's raw codes for them: event 0, with the unit masks 0x80 to 0x87. */
#define IS_TOP_DOWN_METRIC(config) (((config)&0xf8ff) == 0x8000)

static inline uint64_t read_counter(unsigned int counter)
{
	uint32_t low, high;

	/* rdpmc does not wait for the instructions before it. */
	__asm__ volatile("lfence; rdpmc"
			 : "=a"(low), "=d"(high)
			 : "c"(counter)
			 : "memory");
	return (uint64_t)high << 32 | low;
}

#endif
#endif

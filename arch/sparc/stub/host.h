/* SPDX-License-Identifier: MIT */
/* What the library does itself when it runs on SPARC V9. */
#ifndef ARCH_SPARC_STUB_HOST_H
#define ARCH_SPARC_STUB_HOST_H

#include <stdint.h>

#ifdef __sparc__

static inline char *thread_pointer(void)
{
	char *pointer;

	__asm__("mov %%g7, %0" : "=r"(pointer));
	return pointer;
}

/* GCC's __builtin___clear_cache() is empty here. One flush covers 8 bytes. */
static inline void flush_icache(char *start, char *end)
{
	__asm__ volatile("membar #StoreStore" : : : "memory");
	for (char *at = start - (uintptr_t)start % 8; at < end; at += 8)
		__asm__ volatile("flush %0" : : "r"(at) : "memory");
}

#endif
#endif

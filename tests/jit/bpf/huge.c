// SPDX-License-Identifier: MIT
/* As much data as a program may have, and a single global function. */
#include <benchctr/bpf.h>

static volatile char huge[256 << 20];

uint64_t only_function(void);
uint64_t only_function(void)
{
	return ++huge[sizeof(huge) - 1] + huge[0];
}

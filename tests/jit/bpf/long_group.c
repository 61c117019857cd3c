// SPDX-License-Identifier: MIT
/* A counter whose group is one byte past the limit. */
#include <benchctr/bpf.h>

#define TIMES_4(text) text text text text

int entry(void);

int entry(void)
{
	BCTR_COUNT(TIMES_4(TIMES_4(TIMES_4("long"))), "name", 1);
	return 0;
}

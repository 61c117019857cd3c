// SPDX-License-Identifier: MIT
/* One call, to the function that `len` picks, or some bytes past it. */
#include <benchctr/bpf.h>

#define DEFINE(name, result)       \
	static uint64_t name(void) \
	{                          \
		return result;     \
	}

DEFINE(first, 1)
DEFINE(second, 2)
DEFINE(third, 3)

uint64_t entry(const uint64_t *skew, uint64_t len);

uint64_t entry(const uint64_t *skew, uint64_t len)
{
	static uint64_t (*const volatile callees[])(void) = { first, second,
							      third };

	return ((uint64_t(*)(void))((const char *)callees[len] + *skew))();
}

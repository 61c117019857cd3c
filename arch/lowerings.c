// SPDX-License-Identifier: MIT
#include "arch/lower.h"

/* A line per folder of arch/. */
/* clang-format off */
#define LOWERINGS(X) \
	X(x86_64) \
	X(sparc) \
	X(aarch64)
/* clang-format on */

#define DECLARE(folder) extern const struct lowering bctr_##folder##_lowering;
#define ADDRESS(folder) &bctr_##folder##_lowering,

LOWERINGS(DECLARE)

const struct lowering *bctr_host_lowering(void)
{
	static const struct lowering *const all[] = { LOWERINGS(ADDRESS) NULL };

	for (const struct lowering *const *each = all; *each; each++)
		if ((*each)->is_host)
			return *each;
	return NULL;
}

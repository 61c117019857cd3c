// SPDX-License-Identifier: MIT
#include "arch/target.h"

/* A line per folder of arch/. */
/* clang-format off */
#define TARGETS(X) \
	X(x86_64) \
	X(sparc) \
	X(aarch64)
/* clang-format on */

#define DECLARE(folder) extern const struct target bctr_##folder##_target;
#define ADDRESS(folder) &bctr_##folder##_target,

TARGETS(DECLARE)

const struct target *bctr_target(enum bctr_arch arch)
{
	static const struct target *const targets[] = { TARGETS(ADDRESS) NULL };

	for (const struct target *const *target = targets; *target; target++)
		if (arch == BCTR_ARCH_HOST ? (*target)->thread_pointer != NULL :
					     (*target)->arch == arch)
			return *target;
	return NULL;
}

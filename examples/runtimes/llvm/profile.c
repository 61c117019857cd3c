// SPDX-License-Identifier: MIT
/* All that the JIT needs to have a profile of each module. */
#include "profile.h"

#include <benchctr/llvm.h>
#include <stdio.h>

/* Before the module goes to the JIT. After an error it runs with no profile. */
void *profile_module(LLVMModuleRef module)
{
	struct bctr_llvm_profile *profile;

	if (bctr_llvm_instrument(module, NULL, &profile))
		fprintf(stderr, "no profile: %s\n", bctr_last_error());
	return profile;
}

/* Once its code has been freed. */
void release_profile(void *profile)
{
	bctr_llvm_profile_free(profile);
}

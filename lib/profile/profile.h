/* SPDX-License-Identifier: MIT */
/* A profile as it was read. Each struct starts with its public part. */
#ifndef LIB_PROFILE_PROFILE_H
#define LIB_PROFILE_PROFILE_H

#include <benchctr/profile.h>

struct profiled_call {
	struct bctr_profile_call shown;
	struct bctr_profile_target *targets; /* which own their names */
};

struct profiled_function {
	struct bctr_profile_function shown;
	struct bctr_profile_block *blocks;
	struct bctr_profile_edge *edges;
	struct profiled_call *calls;
};

struct bctr_profile {
	struct bctr_profile_info info;
	struct profiled_function *functions;
};

#endif

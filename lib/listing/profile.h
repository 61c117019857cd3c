/* SPDX-License-Identifier: MIT */
/* A profile as it was read. Each struct starts with its public part. */
#ifndef LIB_LISTING_PROFILE_H
#define LIB_LISTING_PROFILE_H

#include <benchctr/profile.h>
#include <stdbool.h>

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
	char sources[]; /* the blocks' files point into this */
};

/* Returns the mode to read, of those that are `counted`, or an error. */
int bctr_profile_choose_mode(const struct bctr_profile_options *given,
			     enum bctr_profile_mode counted);

/* Its functions are zeroed. NULL for want of memory. */
struct bctr_profile *bctr_profile_new(enum bctr_profile_mode mode,
				      uint32_t n_functions, const char *sources,
				      size_t sources_size);

/* All but the calls. The outline's files point into `sources`. */
bool bctr_profile_copy_outline(const struct bctr_profile *profile,
			       struct profiled_function *function,
			       const struct profiled_function *outline,
			       const char *sources);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * The arrays of one analysis. It takes all that it needs, checks once that it
 * got them, and frees them in one call.
 */
#ifndef LIB_FLOW_SCRATCH_H
#define LIB_FLOW_SCRATCH_H

#include "lib/base/error.h"

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct scratch {
	struct scratch_array *newest;
	bool failed;
};

/* Zeroed. NULL if this or an earlier one could not be had. */
void *bctr_scratch_take(struct scratch *scratch, size_t count, size_t size);

/* Likewise, with BCTR_FLOW_NONE in each element. */
uint32_t *bctr_scratch_nones(struct scratch *scratch, size_t count);

void bctr_scratch_free(struct scratch *scratch);

#define scratch_new(scratch, type, count) \
	((type *)bctr_scratch_take(scratch, count, sizeof(type)))

static inline int scratch_error(const struct scratch *scratch)
{
	return scratch->failed ? bctr_fail_memory("analysing a graph") : 0;
}

#endif

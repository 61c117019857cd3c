// SPDX-License-Identifier: MIT
#include "lib/scope/shape.h"

int bctr_shape_rows(const void *shape, size_t size, const uint64_t *counts,
		    size_t n, int (*add)(struct bctr_counter *row, void *arg),
		    void *arg)
{
	return 0;
}

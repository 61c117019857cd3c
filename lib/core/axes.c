// SPDX-License-Identifier: MIT
/* Finding the cells that are sums of columns. */
#include "lib/core/axes.h"

atomic_bool bctr_has_column_sums;

struct column bctr_column_of(bctr_id id)
{
	struct family *family = bctr_counter(id)->family;
	/* Before the axes are read. Pairs with adopt_axes(). */
	const struct axes *axes = family ? load_acquire(&family->summed) : NULL;

	if (!axes || id - family->first == axes->columns)
		return (struct column){ 0 };
	return (struct column){ axes->first + (id - family->first),
				axes->first + axes->rows * axes->stride,
				axes->stride };
}

bctr_id bctr_next_column_sum(bctr_id id, bctr_id end)
{
	while (bctr_has_column_sums && ++id < end) {
		const struct family *family = bctr_counter(id)->family;

		if (bctr_column_of(id).first)
			return id;
		if (family && !family->loan)
			id = family->first + family->n;
	}
	return end;
}

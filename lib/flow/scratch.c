// SPDX-License-Identifier: MIT
#include "lib/flow/scratch.h"

#include <stdlib.h>
#include <string.h>

struct scratch_array {
	struct scratch_array *older;
	uint64_t data[];
};

void *bctr_scratch_take(struct scratch *scratch, size_t count, size_t size)
{
	struct scratch_array *array = NULL;

	if (!scratch->failed)
		array = calloc(1, sizeof(*array) + count * size);
	if (!array) {
		scratch->failed = true;
		return NULL;
	}
	array->older = scratch->newest;
	scratch->newest = array;
	return array->data;
}

uint32_t *bctr_scratch_nones(struct scratch *scratch, size_t count)
{
	uint32_t *array = scratch_new(scratch, uint32_t, count);

	return array ? memset(array, 0xff, count * sizeof(*array)) : NULL;
}

void bctr_scratch_free(struct scratch *scratch)
{
	while (scratch->newest) {
		struct scratch_array *array = scratch->newest;

		scratch->newest = array->older;
		free(array);
	}
}

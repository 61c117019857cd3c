// SPDX-License-Identifier: MIT
/*
 * On a large graph, faulting in fresh pages costs more than the analysis does.
 * So large arrays get mappings of their own, in huge pages if there are any.
 */
#include "lib/flow/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

struct scratch_array {
	struct scratch_array *older;
	void *mapping; /* NULL if it is from calloc() */
	size_t mapping_size;
	uint64_t data[];
};

/* The slack lets it start and end on huge pages, and is otherwise untouched. */
static struct scratch_array *map_array(size_t bytes)
{
	size_t size = bytes + 2 * HUGE_PAGE;
	char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct scratch_array *array;

	if (mapping == MAP_FAILED)
		return NULL;
	/* Only a hint: small pages serve too. */
	madvise(mapping, size, MADV_HUGEPAGE);
	array = (void *)(mapping + -(uintptr_t)mapping % HUGE_PAGE);
	array->mapping = mapping;
	array->mapping_size = size;
	return array;
}

void *bctr_scratch_take(struct scratch *scratch, size_t count, size_t size)
{
	struct scratch_array *array = NULL;
	size_t bytes = sizeof(*array) + count * size;

	if (!scratch->failed)
		array = bytes < HUGE_PAGE ? calloc(1, bytes) : map_array(bytes);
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
		if (array->mapping)
			munmap(array->mapping, array->mapping_size);
		else
			free(array);
	}
}

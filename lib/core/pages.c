// SPDX-License-Identifier: MIT
#include "lib/core/pages.h"
#include "lib/core/util.h"

#include <string.h>
#include <sys/mman.h>

#define ARENA_CHUNK (256 * 1024)

void *bctr_map(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (pages == MAP_FAILED)
		return NULL;
	/* Or a thread's first count could cost it 2 MiB. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	return pages;
}

void bctr_unmap(void *pages, size_t size)
{
	if (pages)
		munmap(pages, size);
}

void *bctr_arena_alloc(struct arena *arena, size_t size)
{
	size = round_up(size, 8);
	if (size > arena->left) {
		size_t chunk_size = round_up(size, ARENA_CHUNK);
		char *chunk = bctr_map(chunk_size);

		if (!chunk)
			return NULL;
		*arena = (struct arena){ chunk, chunk_size };
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

char *bctr_arena_strdup(struct arena *arena, const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy = bctr_arena_alloc(arena, size);

	return copy ? memcpy(copy, text, size) : NULL;
}

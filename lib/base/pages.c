// SPDX-License-Identifier: MIT
#include "lib/base/pages.h"
#include "lib/base/util.h"

#include <errno.h>
#include <sys/mman.h>

#define ARENA_CHUNK (256 * 1024)

static void *map(void *at, size_t size, int flags)
{
	void *pages = mmap(at, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags,
			   -1, 0);

	if (pages == MAP_FAILED)
		return NULL;
	/* Or a thread's first count could cost it 2 MiB. */
	madvise(pages, size, MADV_NOHUGEPAGE);
	return pages;
}

void *bctr_map(size_t size)
{
	return map(NULL, size, 0);
}

bool bctr_map_at(void *at, size_t size, bool is_ours)
{
	void *pages = map(at, size, is_ours ? MAP_FIXED : MAP_FIXED_NOREPLACE);

	/* Before Linux 4.17, and in emulators, the address is only a hint. */
	if (pages && pages != at) {
		bctr_unmap(pages, size);
		errno = EEXIST;
	}
	return pages == at;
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

struct arena_chunk {
	_Atomic size_t used; /* of `bytes`; it may run past their end */
	char bytes[ARENA_CHUNK - sizeof(size_t)];
};

void *bctr_shared_arena_alloc(struct shared_arena *arena, size_t size)
{
	size = round_up(size, 8);
	for (;;) {
		/* Before the chunk is used. Pairs with itself, below. */
		struct arena_chunk *chunk = load_acquire(&arena->chunk), *fresh;
		size_t at = chunk ? atomic_fetch_add(&chunk->used, size) : 0;

		if (chunk && at + size <= sizeof(chunk->bytes))
			return chunk->bytes + at;
		fresh = bctr_map(sizeof(*fresh));
		if (!fresh)
			return NULL;
		tsan_release(&arena->chunk);
		if (!atomic_compare_exchange_strong(&arena->chunk, &chunk,
						    fresh))
			bctr_unmap(fresh, sizeof(*fresh));
	}
}

bool bctr_put_in_place(void *pages, size_t size, void *place)
{
	if (mremap(pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) ==
	    place)
		return true;
	munmap(pages, size);
	return false;
}

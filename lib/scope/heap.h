/* SPDX-License-Identifier: MIT */
/* The chunks that hold scopes. All of this expects bctr_scope_lock. */
#ifndef LIB_SCOPE_HEAP_H
#define LIB_SCOPE_HEAP_H

#include "lib/core/registry.h"
#include "lib/core/root.h"

extern char *bctr_heap_rooms[MAX_SCOPE_ROOMS];

static inline void *chunk_at(chunk_ref ref)
{
	return ref ? bctr_heap_rooms[ref / REFS_PER_ROOM] +
			       (size_t)(ref % REFS_PER_ROOM) * REF_UNIT :
		     NULL;
}

/* NULL unless there could be such a chunk. */
void *bctr_chunk_checked(chunk_ref ref, size_t size);

/* An unfinished chunk, of exactly this size if it is `for_good`; or 0. */
chunk_ref bctr_chunk_new(size_t size, bool for_good);
void bctr_chunk_free(chunk_ref ref);

static inline void finish_chunk(struct store_chunk *chunk, enum chunk_kind kind)
{
	/* After its contents. Pairs with readers outside. */
	atomic_store_explicit(&chunk->kind, kind, memory_order_release);
}

/* The last two escape what is not printable UTF-8. 0 without memory. */
chunk_ref bctr_bytes_new(const void *bytes, size_t length);
chunk_ref bctr_text_new(const char *text);
chunk_ref bctr_sized_text_new(const char *text, size_t size);

static inline const char *text_at(chunk_ref ref)
{
	return ((struct store_bytes *)chunk_at(ref))->bytes;
}

/* The chunk after `ref`, or the first after 0. */
chunk_ref bctr_chunk_next(chunk_ref ref);

#define for_each_chunk(ref) \
	for (chunk_ref ref = 0; ((ref) = bctr_chunk_next(ref));)

/* In a child, where another thread may have been changing the free lists. */
void bctr_heap_relist(void);

/* Says that the chunks may change, so that a fork needs a new copy. */
void bctr_heap_touch(void);

/*
 * Fails once a handler has called exit() inside the lock, which then stays
 * held. The chunks can still be read, as they can after a kill.
 */
bool bctr_heap_lock_to_read(void);

/*
 * Takes the lock itself. The caller unmaps each. Returns how many, or an error.
 */
int bctr_heap_copy(void *copies[MAX_SCOPE_ROOMS],
		   size_t sizes[MAX_SCOPE_ROOMS]);

#endif

// SPDX-License-Identifier: MIT
/* Chunks have sizes that are powers of two, with a free list for each. */
#include "lib/scope/heap.h"
#include "lib/base/error.h"
#include "lib/base/pages.h"
#include "lib/core/name.h"
#include "lib/scope/heap_room.h"

#include <benchctr/counter.h>
#include <string.h>

#define LEAST_SIZE 32
#define N_SIZES 24
#define MAX_GROWTH (1 << 20)
#define READER_WAIT_NS (200 * NS_PER_MS)

char *bctr_heap_rooms[MAX_SCOPE_ROOMS];
static struct heap_room *rooms[MAX_SCOPE_ROOMS];
static _Atomic size_t n_rooms;
static chunk_ref free_lists[N_SIZES];

struct heap_room *bctr_heap_room(size_t index)
{
	return index < n_rooms ? rooms[index] : NULL;
}

void *bctr_chunk_checked(chunk_ref ref, size_t size)
{
	size_t index = ref / REFS_PER_ROOM;

	if (index >= n_rooms ||
	    (size_t)(ref % REFS_PER_ROOM) * REF_UNIT + size >
		    rooms[index]->used)
		return NULL;
	return chunk_at(ref);
}

static struct heap_room *room_with(size_t size)
{
	static struct arena arena;
	size_t n = n_rooms;
	struct heap_room *last = n ? rooms[n - 1] : NULL;
	sigset_t saved;

	if (!last || last->used + size > SCOPE_ROOM_SIZE) {
		last = n < MAX_SCOPE_ROOMS ?
			       bctr_arena_alloc(&arena, sizeof(*last)) :
			       NULL;
		if (!last)
			return NULL;
		last->room.about =
			(struct store_room){ .role = ROOM_SCOPES, .serial = n };
		last->used = REF_UNIT;
		rooms[n] = last;
		n_rooms = n + 1;
	}
	size += last->used;
	if (size > last->room.mapped[PART_SLOTS]) {
		lock_masked(&bctr_room_lock, &saved);
		bctr_room_extend(&last->room,
				 min_size(size + min_size(size, MAX_GROWTH),
					  SCOPE_ROOM_SIZE));
		unlock_masked(&bctr_room_lock, &saved);
		bctr_heap_rooms[n_rooms - 1] = last->room.start;
	}
	return size <= last->room.mapped[PART_SLOTS] ? last : NULL;
}

static unsigned int size_class(size_t size)
{
	return 64 - __builtin_clzll(max_u64(size, LEAST_SIZE) - 1);
}

chunk_ref bctr_chunk_new(size_t size, bool for_good)
{
	chunk_ref *list = &free_lists[size_class(size)],
		  ref = for_good ? 0 : *list;
	struct store_bytes *chunk = chunk_at(ref);
	struct heap_room *room;

	if (chunk) {
		*list = chunk->next_free;
		finish_chunk(&chunk->chunk, CHUNK_UNFINISHED);
		return ref;
	}
	size = for_good ? size : (size_t)1 << size_class(size);
	room = size < SCOPE_ROOM_SIZE ? room_with(size) : NULL;
	if (!room)
		return 0;
	ref = (n_rooms - 1) * REFS_PER_ROOM + room->used / REF_UNIT;
	chunk = (void *)(room->room.start + room->used);
	finish_chunk(&chunk->chunk, CHUNK_UNFINISHED);
	chunk->chunk.size = size;
	room->used += size;
	return ref;
}

void bctr_chunk_free(chunk_ref ref)
{
	struct store_bytes *chunk = chunk_at(ref);
	chunk_ref *list;

	if (!chunk)
		return;
	list = &free_lists[size_class(chunk->chunk.size)];
	finish_chunk(&chunk->chunk, CHUNK_FREE);
	chunk->next_free = *list;
	*list = ref;
}

chunk_ref bctr_bytes_new(const void *bytes, size_t length)
{
	chunk_ref ref =
		bctr_chunk_new(sizeof(struct store_bytes) + length, false);
	struct store_bytes *chunk = chunk_at(ref);

	if (chunk) {
		chunk->length = length;
		memcpy(chunk->bytes, bytes, length);
		finish_chunk(&chunk->chunk, CHUNK_BYTES);
	}
	return ref;
}

chunk_ref bctr_sized_text_new(const char *text, size_t size)
{
	char shown[BCTR_MAX_NAME + 1];

	return bctr_bytes_new(shown, bctr_escape_name(shown, text, size));
}

chunk_ref bctr_text_new(const char *text)
{
	return bctr_sized_text_new(text, strlen(text));
}

chunk_ref bctr_chunk_next(chunk_ref ref)
{
	size_t index = ref / REFS_PER_ROOM, at = REF_UNIT;

	if (ref)
		at = (size_t)(ref % REFS_PER_ROOM) * REF_UNIT +
		     ((struct store_chunk *)chunk_at(ref))->size;
	for (; index < n_rooms; index++, at = REF_UNIT)
		if (at < rooms[index]->used)
			return index * REFS_PER_ROOM + at / REF_UNIT;
	return 0;
}

void bctr_heap_relist(void)
{
	memset(free_lists, 0, sizeof(free_lists));
	for_each_chunk(ref)
		if (((struct store_chunk *)chunk_at(ref))->kind == CHUNK_FREE)
			bctr_chunk_free(ref);
}

bool bctr_heap_lock_to_read(void)
{
	static atomic_bool was_stuck;

	while (pthread_mutex_trylock(&bctr_scope_lock)) {
		const struct timespec limit =
			to_timespec(clock_ns(CLOCK_REALTIME) + READER_WAIT_NS);

		if (was_stuck)
			return false;
		if (!pthread_mutex_timedlock(&bctr_scope_lock, &limit))
			break;
		was_stuck = __atomic_load_n(&bctr_root->has_exited,
					    __ATOMIC_RELAXED);
	}
	was_stuck = false;
	return true;
}

int bctr_heap_copy(void *copies[MAX_SCOPE_ROOMS], size_t sizes[MAX_SCOPE_ROOMS])
{
	bool is_locked = bctr_heap_lock_to_read();
	size_t n;
	int err = 0;

	for (n = 0; !err && n < n_rooms && rooms[n]->room.mapped[PART_SLOTS];
	     n++) {
		sizes[n] = rooms[n]->used;
		copies[n] = bctr_map(sizes[n]);
		if (copies[n])
			memcpy(copies[n], rooms[n]->room.start, sizes[n]);
		else
			err = bctr_fail_memory("a snapshot's scopes");
	}
	if (is_locked)
		pthread_mutex_unlock(&bctr_scope_lock);
	while (err && n--)
		bctr_unmap(copies[n], sizes[n]);
	return err ?: (int)n;
}

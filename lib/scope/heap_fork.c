// SPDX-License-Identifier: MIT
/* A heap in a store is shared with a child, which gets a copy from before. */
#include "lib/base/pages.h"
#include "lib/core/counters.h"
#include "lib/core/hooks.h"
#include "lib/scope/heap_room.h"

#include <string.h>

#define SERIALS_SKIPPED (1 << 24)

static bool is_touched;
static _Atomic size_t rooms_at_fork = SIZE_MAX; /* unless they are in a store */

void bctr_heap_touch(void)
{
	is_touched = true;
}

static void heap_before_fork(void)
{
	/* Not for ever: a signal handler may fork inside a call of ours. */
	const struct timespec limit =
		to_timespec(clock_ns(CLOCK_REALTIME) + NS_PER_S);
	struct heap_room *room;
	size_t n;

	if (!bctr_store || pthread_mutex_timedlock(&bctr_scope_lock, &limit)) {
		rooms_at_fork = SIZE_MAX;
		return;
	}
	for (n = 0; (room = bctr_heap_room(n)); n++) {
		size_t size = room->room.mapped[PART_SLOTS];

		if (room->at_fork && !is_touched)
			continue;
		if (room->at_fork_size < size) {
			char *old = room->at_fork;

			room->at_fork = NULL;
			bctr_unmap(old, room->at_fork_size);
			room->at_fork = bctr_map(size);
			room->at_fork_size = room->at_fork ? size : 0;
		}
		room->at_fork_used = room->used;
		if (room->at_fork)
			memcpy(room->at_fork, room->room.start,
			       min_size(room->used, size));
	}
	rooms_at_fork = n;
	is_touched = false;
	pthread_mutex_unlock(&bctr_scope_lock);
}

/* The registry points to a range's loan, so that stays, lent to no scope. */
static void give_up(struct store_loan *loan)
{
	if (loan->chunk.kind != CHUNK_LOAN ||
	    loan->first >= bctr_slots_in_use() || !loan->first ||
	    loan_of(loan->first) != loan) {
		finish_chunk(&loan->chunk, CHUNK_UNFINISHED);
		return;
	}
	loan->scope_serial = UINT64_MAX;
	loan->shape = 0;
	memset(loan->cells, 0, loan->capacity * sizeof(loan->cells[0]));
}

/* Gives up what another thread has added since the copy. */
static void restore_heap(struct heap_room *room)
{
	char *start = room->room.start;
	size_t at = REF_UNIT;

	if (room->at_fork) {
		at = min_size(room->at_fork_used, room->at_fork_size);
		memcpy(start, room->at_fork, at);
		bctr_unmap(room->at_fork, room->at_fork_size);
		room->at_fork = NULL;
		room->at_fork_size = 0;
	}
	while (at < room->used) {
		struct store_loan *loan = (void *)(start + at);

		at += loan->chunk.size ?: room->used;
		give_up(loan);
	}
	if (room->room.mapped[PART_SLOTS])
		memset(start + room->used, 0,
		       room->room.mapped[PART_SLOTS] - room->used);
}

static void heap_after_fork(void)
{
	struct heap_room *room;

	for (size_t i = 0; (room = bctr_heap_room(i)); i++)
		if (room->at_fork || i >= rooms_at_fork)
			restore_heap(room);
	/* So the handle of a scope that was given up never becomes another. */
	if (is_touched && rooms_at_fork != SIZE_MAX)
		bctr_root->scope_serial += SERIALS_SKIPPED;
	rooms_at_fork = SIZE_MAX;
}

HOOK_INTO_CORE(.before_fork = heap_before_fork, .after_fork = heap_after_fork)

/* SPDX-License-Identifier: MIT */
/* What the heap's two files share. */
#ifndef LIB_SCOPE_HEAP_ROOM_H
#define LIB_SCOPE_HEAP_ROOM_H

#include "lib/scope/heap.h"

struct heap_room {
	struct room room;
	size_t used;
	/* A child shares a room that is in a store, so it needs a copy. */
	char *at_fork;
	size_t at_fork_size, at_fork_used;
};

/* NULL past the last. */
struct heap_room *bctr_heap_room(size_t index);

#endif

/* SPDX-License-Identifier: MIT */
/* Memory for the core, which may run inside the host's malloc. */
#ifndef LIB_BASE_PAGES_H
#define LIB_BASE_PAGES_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed, and backed only where it is touched. NULL if there is none. */
void *bctr_map(size_t size);
void bctr_unmap(void *pages, size_t size);

/* The same at a given place. Unless that `is_ours`, it must be vacant. */
bool bctr_map_at(void *at, size_t size, bool is_ours);

/* Moves pages over others in one step, or else unmaps them. */
bool bctr_put_in_place(void *pages, size_t size, void *place);

/* Small objects that are never freed. Its user locks it. */
struct arena {
	char *next;
	size_t left;
};

/* Zeroed, and aligned to 8 bytes. */
void *bctr_arena_alloc(struct arena *arena, size_t size);

/* The same without a lock, for objects far smaller than 256 KiB. */
struct shared_arena {
	struct arena_chunk *_Atomic chunk;
};

void *bctr_shared_arena_alloc(struct shared_arena *arena, size_t size);

#endif

/* SPDX-License-Identifier: MIT */
/* Memory for the core, which may run inside the host's malloc. */
#ifndef LIB_CORE_PAGES_H
#define LIB_CORE_PAGES_H

#include <stddef.h>

/* Zeroed, and backed only where it is touched. NULL if there is none. */
void *bctr_map(size_t size);
void bctr_unmap(void *pages, size_t size);

/* Small objects that are never freed. Its user locks it. */
struct arena {
	char *next;
	size_t left;
};

/* Zeroed, and aligned to 8 bytes. */
void *bctr_arena_alloc(struct arena *arena, size_t size);
char *bctr_arena_strdup(struct arena *arena, const char *text);

#endif

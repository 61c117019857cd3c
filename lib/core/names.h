/* SPDX-License-Identifier: MIT */
/* The one copy of every name, in rooms that are only ever appended to. */
#ifndef LIB_CORE_NAMES_H
#define LIB_CORE_NAMES_H

#include "lib/store/layout.h"

#include <string.h>

/*
 * These are safe in a signal handler, and inside malloc. NULL without memory.
 */
struct store_name *bctr_names_add(unsigned int kind, uint32_t n,
				  const char *first, const char *second);

struct store_name *bctr_names_add_texts(unsigned int kind, uint32_t n,
					const char *const *texts,
					size_t n_texts);

/* Readers outside skip it until it has its id. Doing so again does no harm. */
void bctr_names_publish(struct store_name *name, uint32_t id);

static inline const char *text_after(const char *text)
{
	return text + strlen(text) + 1;
}

static inline const char *second_text(const struct store_name *name)
{
	return text_after(name->text);
}

/* These expect bctr_room_lock. Later names then go to a new room. */
void bctr_names_seal(void);
void bctr_names_inherit(void);

#endif

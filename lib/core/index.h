/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_INDEX_H
#define LIB_CORE_INDEX_H

#include "lib/base/util.h"

#include <benchctr/counter.h>

struct id_table;

/* 0 if there is none. Without a label, a family's name gives its last cell. */
bctr_id bctr_index_find(struct id_table *table, const char *group,
			const char *name, const char *label);

/* Enters its name, and its label if it has one. Doing so again does no harm. */
void bctr_index_add(struct id_table *table, bctr_id id);

/*
 * `table`, if it has room for ids up to `last`; else a new one, with the ids
 * below `slots`, or NULL. Only one that was never published may be discarded.
 */
struct id_table *bctr_index_with_room(struct id_table *table, size_t slots,
				      size_t last);
void bctr_index_discard(struct id_table *table);

#endif

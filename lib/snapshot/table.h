/* SPDX-License-Identifier: MIT */
#ifndef LIB_SNAPSHOT_TABLE_H
#define LIB_SNAPSHOT_TABLE_H

#include "lib/base/util.h"

#include <benchctr/snapshot.h>

/* Counters in order, found by name and label. It does not own the names. */
struct table {
	struct bctr_counter *rows;
	size_t n, room;
	struct row_index *_Atomic index; /* built by the first lookup */
};

int bctr_table_reserve(struct table *table, size_t room);

/* Returns the new row, or NULL with the error explained. */
struct bctr_counter *bctr_table_append(struct table *table,
				       const struct bctr_counter *row);

/* Several threads may look up at once. */
struct bctr_counter *bctr_table_find(const struct table *table,
				     const struct bctr_counter *like);

/* The row named like `other`, which is likely to be at `position`. */
struct bctr_counter *bctr_table_match(const struct table *table,
				      const struct bctr_counter *other,
				      size_t position);

/* Ends the table after its first n rows, which may have been reordered. */
void bctr_table_truncate(struct table *table, size_t n);
void bctr_table_free(struct table *table);

/* Makes room in a malloc'ed array for element n. NULL leaves it as it was. */
void *bctr_grow(void *array, size_t n, size_t element_size);

#endif

// SPDX-License-Identifier: MIT
#include "lib/snapshot/table.h"
#include "lib/base/error.h"
#include "lib/core/name.h"

#include <stdlib.h>
#include <string.h>

struct table_cell {
	uint32_t row; /* its position plus one, or 0 */
	uint32_t tag; /* of its hash, so that other rows need not be fetched */
};

/* Open addressing, at most half full. */
struct row_index {
	size_t mask;
	struct table_cell cells[];
};

void *bctr_grow(void *array, size_t n, size_t element_size)
{
	/* The room is always n rounded up to a power of two, or more. */
	if (n & (n - 1))
		return array;
	return reallocarray(array, n ? 2 * n : 1, element_size);
}

int bctr_table_reserve(struct table *table, size_t room)
{
	struct bctr_counter *rows;

	if (room <= table->room)
		return 0;
	rows = room < UINT32_MAX ?
		       reallocarray(table->rows, room, sizeof(*rows)) :
		       NULL;
	if (!rows)
		return bctr_fail_memory("a snapshot's counters");
	table->rows = rows;
	table->room = room;
	return 0;
}

static bool same_text(const char *a, const char *b)
{
	return a == b || (a && b && !strcmp(a, b));
}

static bool same_names(const struct bctr_counter *a,
		       const struct bctr_counter *b)
{
	return same_text(a->label, b->label) && same_text(a->name, b->name) &&
	       same_text(a->group, b->group);
}

static uint64_t hash_row(const struct bctr_counter *row)
{
	return bctr_hash_names(row->group, row->name, row->label);
}

static struct table_cell *find_cell_row(const struct table *table,
					struct row_index *index,
					const struct bctr_counter *like,
					uint64_t hash)
{
	for (size_t at = hash;; at++) {
		struct table_cell *cell = &index->cells[at & index->mask];

		if (!cell->row ||
		    (cell->tag == hash >> 32 &&
		     same_names(&table->rows[cell->row - 1], like)))
			return cell;
	}
}

static void index_row(const struct table *table, struct row_index *index,
		      size_t position)
{
	const struct bctr_counter *row = &table->rows[position];
	uint64_t hash = hash_row(row);

	*find_cell_row(table, index, row, hash) =
		(struct table_cell){ position + 1, hash >> 32 };
}

static struct row_index *get_index(const struct table *table)
{
	struct row_index *_Atomic *place = &((struct table *)table)->index;
	/* Before its cells are read. Pairs with get_index(). */
	struct row_index *index = load_acquire(place), *winner = NULL;
	size_t cells = 16;

	if (index)
		return index;
	while (cells < 3 * table->n)
		cells *= 2;
	index = calloc(1, sizeof(*index) + cells * sizeof(index->cells[0]));
	if (!index)
		return NULL;
	index->mask = cells - 1;
	for (size_t i = 0; i < table->n; i++)
		index_row(table, index, i);
	/* Publishes the cells. Pairs with get_index(). */
	tsan_release(place);
	if (atomic_compare_exchange_strong(place, &winner, index))
		return index;
	tsan_acquire(place);
	free(index);
	return winner;
}

struct bctr_counter *bctr_table_find(const struct table *table,
				     const struct bctr_counter *like)
{
	struct row_index *index = get_index(table);

	if (index) {
		size_t row =
			find_cell_row(table, index, like, hash_row(like))->row;

		return row ? &table->rows[row - 1] : NULL;
	}
	/* Out of memory, a lookup is slow but still right. */
	for (size_t i = 0; i < table->n; i++)
		if (same_names(&table->rows[i], like))
			return &table->rows[i];
	return NULL;
}

struct bctr_counter *bctr_table_match(const struct table *table,
				      const struct bctr_counter *other,
				      size_t position)
{
	if (position < table->n && same_names(&table->rows[position], other))
		return &table->rows[position];
	return bctr_table_find(table, other);
}

struct bctr_counter *bctr_table_append(struct table *table,
				       const struct bctr_counter *row)
{
	struct row_index *index = load_relaxed(&table->index);

	if (table->n == table->room &&
	    bctr_table_reserve(table, 2 * table->n + 4))
		return NULL;
	table->rows[table->n++] = *row;
	if (index && 2 * table->n <= index->mask)
		index_row(table, index, table->n - 1);
	else if (index)
		bctr_table_truncate(table, table->n);
	return &table->rows[table->n - 1];
}

void bctr_table_truncate(struct table *table, size_t n)
{
	table->n = n;
	free(atomic_exchange(&table->index, NULL));
}

void bctr_table_free(struct table *table)
{
	bctr_table_truncate(table, 0);
	free(table->rows);
}

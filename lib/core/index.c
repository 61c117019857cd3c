// SPDX-License-Identifier: MIT
/*
 * From names to ids.
 *
 * Lookups take no lock: hash tables are complete before they are published, and
 * are never moved or freed. A lookup in an outgrown table can only miss, and
 * a change that rests on such a miss fails, as it is not the latest.
 */
#include "lib/core/index.h"
#include "lib/base/pages.h"
#include "lib/core/counters.h"
#include "lib/core/name.h"

#include <benchctr/init.h>
#include <string.h>

/* Quadrupling from here ends at just the size for a full registry. */
#define FIRST_TABLE_ENTRIES 2048

/*
 * Above the id, an entry has a tag: whether a cell's label leads to it, and
 * some bits of the hash, which spare most probes a look at the names.
 */
#define ID_BITS (BCTR_MAX_CAPACITY - 1u)
#define BY_LABEL 0x80000000u

_Static_assert(!(BCTR_MAX_CAPACITY & ID_BITS), "it is a power of two");

/* Open addressing. At most half full, or 3/4 with tiny families. */
struct id_table {
	size_t mask;
	_Atomic bctr_id entries[];
};

struct index_place {
	_Atomic bctr_id *entry;
	uint32_t tag;
};

/* Returns the id for the names, or 0 with *place at the place for it. */
static bctr_id probe(struct id_table *table, const char *group,
		     const char *name, const char *label,
		     struct index_place *place)
{
	uint64_t hash = bctr_hash_names(group, name, label);

	place->tag = (hash >> 33 & ~ID_BITS) | (label ? BY_LABEL : 0);
	for (size_t at = hash;; at++) {
		struct counter *counter;
		bctr_id entry;

		place->entry = &table->entries[at & table->mask];
		/* Before the counter is read. Pairs with enter_in_index(). */
		entry = load_acquire(place->entry);
		if (!entry)
			return 0;
		if ((entry & ~ID_BITS) != place->tag)
			continue;
		counter = bctr_counter(entry & ID_BITS);
		if (!strcmp(counter->name, name) &&
		    !strcmp(counter->group, group) &&
		    (!label || !strcmp(bctr_label_of(entry & ID_BITS), label)))
			return entry & ID_BITS;
	}
}

bctr_id bctr_index_find(struct id_table *table, const char *group,
			const char *name, const char *label)
{
	struct index_place place;

	return table ? probe(table, group, name, label, &place) : 0;
}

static void enter_in_index(struct id_table *table, bctr_id id,
			   const char *label)
{
	const struct counter *counter = bctr_counter(id);
	struct index_place place;

	while (!probe(table, counter->group, counter->name, label, &place)) {
		bctr_id empty = 0;

		/* Publishes the counter. Pairs with probe(). */
		tsan_release(place.entry);
		if (atomic_compare_exchange_strong(place.entry, &empty,
						   id | place.tag))
			return;
	}
}

/* A family's name leads to its last cell. */
void bctr_index_add(struct id_table *table, bctr_id id)
{
	const struct family *family = bctr_counter(id)->family;
	const char *label = bctr_label_of(id);

	if (loan_of(id))
		return;
	if (!family || id == family->first + family->n)
		enter_in_index(table, id, NULL);
	if (label)
		enter_in_index(table, id, label);
}

static size_t table_size(size_t entries)
{
	return sizeof(struct id_table) + entries * sizeof(bctr_id);
}

struct id_table *bctr_index_with_room(struct id_table *table, size_t slots,
				      size_t last)
{
	size_t entries = FIRST_TABLE_ENTRIES;

	if (table && 2 * last <= table->mask)
		return table;
	while (2 * last >= entries)
		entries *= 4;
	table = bctr_map(table_size(entries));
	if (!table)
		return NULL;
	table->mask = entries - 1;
	for (bctr_id id = 1; id < slots; id++)
		bctr_index_add(table, id);
	return table;
}

void bctr_index_discard(struct id_table *table)
{
	bctr_unmap(table, table_size(table->mask + 1));
}

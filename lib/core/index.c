// SPDX-License-Identifier: MIT
/*
 * From names to ids.
 *
 * Lookups take no lock: hash tables are complete before they are published, and
 * are never moved or freed. A lookup in an outgrown table can only miss, and
 * the registry checks a miss again under its lock.
 */
#include "lib/core/index.h"
#include "lib/core/name.h"
#include "lib/core/registry.h"

#include <benchctr/init.h>
#include <string.h>

#define FIRST_TABLE_ENTRIES 1024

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

static struct id_table *_Atomic ids;

struct place {
	_Atomic bctr_id *entry;
	uint32_t tag;
};

/* Returns the id for the names, or 0 with *place at the place for it. */
static bctr_id probe(struct id_table *table, const char *group,
		     const char *name, const char *label, struct place *place)
{
	uint64_t hash = bctr_hash_names(group, name, label);

	place->tag = (hash >> 33 & ~ID_BITS) | (label ? BY_LABEL : 0);
	for (size_t at = hash;; at++) {
		struct counter *counter;
		bctr_id entry;

		place->entry = &table->entries[at & table->mask];
		/* Before the counter is read. Pairs with enter(). */
		entry = load_acquire(place->entry);
		if (!entry)
			return 0;
		if ((entry & ~ID_BITS) != place->tag)
			continue;
		counter = bctr_counter(entry & ID_BITS);
		if (!strcmp(counter->name, name) &&
		    !strcmp(counter->group, group) &&
		    (!label || !strcmp(counter->label, label)))
			return entry & ID_BITS;
	}
}

bctr_id bctr_index_find(const char *group, const char *name, const char *label)
{
	/* Before the entries are read. Pairs with bctr_index_grow(). */
	struct id_table *table = load_acquire(&ids);
	struct place place;

	return table ? probe(table, group, name, label, &place) : 0;
}

/* A family's name leads to its last cell. */
static void enter(struct id_table *table, bctr_id id)
{
	struct counter *counter = bctr_counter(id);
	const struct family *family = counter->family;
	struct place place;

	if (!family || id == family->first + family->n) {
		probe(table, counter->group, counter->name, NULL, &place);
		/* Publishes the counter. Pairs with probe(). */
		store_release(place.entry, id | place.tag);
	}
	if (counter->label) {
		probe(table, counter->group, counter->name, counter->label,
		      &place);
		/* Publishes the label. Pairs with probe(). */
		store_release(place.entry, id | place.tag);
	}
}

void bctr_index_add(bctr_id id)
{
	enter(load_relaxed(&ids), id);
}

bool bctr_index_grow(struct arena *arena, size_t last)
{
	struct id_table *table = load_relaxed(&ids);
	size_t entries = FIRST_TABLE_ENTRIES;

	if (table && 2 * last <= table->mask)
		return true;
	while (2 * last >= entries)
		entries *= 4;
	table = bctr_arena_alloc(arena,
				 sizeof(*table) + entries * sizeof(bctr_id));
	if (!table)
		return false;
	table->mask = entries - 1;
	for (bctr_id id = 1; id < bctr_slots_in_use(); id++)
		enter(table, id);
	/* Publishes the entries. Pairs with bctr_index_find(). */
	store_release(&ids, table);
	return true;
}

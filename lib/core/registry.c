// SPDX-License-Identifier: MIT
/*
 * From names to ids.
 *
 * Lookups take no lock: counters and hash tables are complete before they are
 * published, and are never moved or freed. A lookup in an outgrown table can
 * only miss, and a miss is checked again under the lock.
 */
#include "lib/core/registry.h"
#include "lib/core/error.h"
#include "lib/core/name.h"
#include "lib/core/pages.h"
#include "lib/core/process.h"
#include "lib/init.h"

#include <benchctr/counter.h>
#include <benchctr/init.h>
#include <string.h>

#define COUNTERS_PER_CHUNK 1024
#define FIRST_TABLE_ENTRIES 1024

/* Marks the entry that a cell's label leads to. */
#define BY_LABEL 0x80000000u

/* Open addressing. At most half full, or 3/4 with tiny families. */
struct id_table {
	size_t mask;
	_Atomic bctr_id entries[];
};

/* Guards writes to all that follows. Nothing nests inside it. */
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena arena;
static struct counter *chunks[BCTR_MAX_CAPACITY / COUNTERS_PER_CHUNK];
static struct id_table *_Atomic ids;
static _Atomic size_t slots_in_use = 1;
static _Atomic bctr_id last_labelled;

size_t bctr_slots_in_use(void)
{
	/* Pairs with the release in append(). */
	return load_acquire(&slots_in_use);
}

struct counter *bctr_counter(bctr_id id)
{
	return &chunks[id / COUNTERS_PER_CHUNK][id % COUNTERS_PER_CHUNK];
}

/* Returns the id for the names, or 0 with *place at the place for it. */
static bctr_id probe(struct id_table *table, const char *group,
		     const char *name, const char *label,
		     _Atomic bctr_id **place)
{
	for (size_t at = bctr_hash_names(group, name, label);; at++) {
		struct counter *counter;
		bctr_id entry;

		*place = &table->entries[at & table->mask];
		/* Pairs with the release in enter(). */
		entry = load_acquire(*place);
		if (!entry)
			return 0;
		if (!(entry & BY_LABEL) != !label)
			continue;
		counter = bctr_counter(entry & ~BY_LABEL);
		if (!strcmp(counter->name, name) &&
		    !strcmp(counter->group, group) &&
		    (!label || !strcmp(counter->label, label)))
			return entry & ~BY_LABEL;
	}
}

static bctr_id look_up(const char *group, const char *name, const char *label)
{
	/* Pairs with the release in grow_table(). */
	struct id_table *table = load_acquire(&ids);
	_Atomic bctr_id *place;

	return table ? probe(table, group, name, label, &place) : 0;
}

/* A family's name leads to its last cell. */
static void enter(struct id_table *table, bctr_id id)
{
	struct counter *counter = bctr_counter(id);
	const struct family *family = counter->family;
	_Atomic bctr_id *place;

	if (!family || id == family->first + family->n) {
		probe(table, counter->group, counter->name, NULL, &place);
		store_release(place, id);
	}
	if (counter->label) {
		probe(table, counter->group, counter->name, counter->label,
		      &place);
		store_release(place, id | BY_LABEL);
	}
}

/* Expects registry_lock. Makes room for ids up to `last`. */
static bool grow_table(size_t last)
{
	struct id_table *table = load_relaxed(&ids);
	size_t entries = FIRST_TABLE_ENTRIES;

	if (table && 2 * last <= table->mask)
		return true;
	while (2 * last >= entries)
		entries *= 4;
	table = bctr_arena_alloc(&arena,
				 sizeof(*table) + entries * sizeof(bctr_id));
	if (!table)
		return false;
	table->mask = entries - 1;
	for (bctr_id id = 1; id < load_relaxed(&slots_in_use); id++)
		enter(table, id);
	store_release(&ids, table);
	return true;
}

/* Expects registry_lock. */
static bool store_counters(const char *group, const char *name,
			   const struct family *shape)
{
	struct family *family = NULL;
	bctr_id id = shape->first;

	if (id > 1 && !strcmp(bctr_counter(id - 1)->group, group))
		group = bctr_counter(id - 1)->group;
	else
		group = bctr_arena_strdup(&arena, group);
	name = bctr_arena_strdup(&arena, name);
	if (shape->kind) {
		family = bctr_arena_alloc(&arena, sizeof(*family));
		if (!family)
			return false;
		*family = *shape;
	}
	for (; id <= shape->first + shape->n; id++) {
		struct counter **chunk = &chunks[id / COUNTERS_PER_CHUNK];

		if (!*chunk)
			*chunk = bctr_arena_alloc(
				&arena, COUNTERS_PER_CHUNK * sizeof(**chunk));
		if (!*chunk)
			return false;
		*bctr_counter(id) = (struct counter){ .group = group,
						      .name = name,
						      .family = family };
	}
	return group && name;
}

/* Expects registry_lock. */
static int append(const char *group, const char *name, enum bctr_cell kind,
		  uint32_t n, bctr_id *id)
{
	const struct family shape = { .kind = kind,
				      .first = load_relaxed(&slots_in_use),
				      .n = n };
	size_t last = (size_t)shape.first + n;

	if (last >= bctr_process.capacity && kind)
		return bctr_fail(
			ENOSPC,
			"\"%.40s/%.60s\" takes %zu slots, and the registry has %zu left of its capacity of %zu",
			group, name, (size_t)n + 1,
			bctr_process.capacity - shape.first,
			bctr_process.capacity);
	if (last >= bctr_process.capacity)
		return bctr_fail(
			ENOSPC,
			"the registry is full at its capacity of %zu slots, so \"%.40s/%.60s\" is not counted",
			bctr_process.capacity, group, name);
	if (!grow_table(last) || !store_counters(group, name, &shape))
		return bctr_fail_memory("another counter");
	store_release(&slots_in_use, last + 1);
	enter(load_relaxed(&ids), last);
	*id = last;
	return 0;
}

static int check_same_shape(bctr_id id, enum bctr_cell kind, uint32_t n)
{
	static const char *const kinds[] = {
		[BCTR_CELL_NONE] = "counter",
		[BCTR_CELL_FAMILY] = "family",
		[BCTR_CELL_HISTOGRAM] = "histogram",
		[BCTR_CELL_TYPE_PROFILE] = "type profile",
	};
	static const struct family plain;
	const struct counter *counter = bctr_counter(id);
	const struct family *family = counter->family ?: &plain;

	if (family->kind == kind && family->n == n)
		return 0;
	return bctr_fail(EEXIST, "\"%.40s/%.60s\" is a %s%s already",
			 counter->group, counter->name, kinds[family->kind],
			 family->kind == kind ? " of another size" : "");
}

/* Sets *last only if it succeeds, and the group is on. */
static int find_or_append(const char *group, const char *name,
			  enum bctr_cell kind, uint32_t n, bctr_id *last)
{
	sigset_t saved;
	bctr_id id;
	int err;

	bctr_first_use();
	err = bctr_check_pair(group, name);
	if (err || bctr_group_is_off(group))
		return err;
	id = look_up(group, name, NULL);
	if (!id) {
		lock_masked(&registry_lock, &saved);
		id = look_up(group, name, NULL);
		if (!id)
			err = append(group, name, kind, n, &id);
		unlock_masked(&registry_lock, &saved);
	}
	err = err ?: check_same_shape(id, kind, n);
	if (!err)
		*last = id;
	return err;
}

int bctr_register(const char *group, const char *name, bctr_id *id)
{
	if (!id)
		return bctr_fail_null("the place for the id");
	*id = 0;
	return find_or_append(group, name, BCTR_CELL_NONE, 0, id);
}

int bctr_register_cells(const char *group, const char *name,
			enum bctr_cell kind, uint32_t n, struct family **family)
{
	bctr_id last = 0;
	int err = find_or_append(group, name, kind, n, &last);

	*family = last ? bctr_counter(last)->family : NULL;
	return err;
}

bool bctr_label_is_taken(bctr_id id, const char *label)
{
	return look_up(bctr_counter(id)->group, bctr_counter(id)->name, label);
}

/* Expects registry_lock. */
static int store_label(bctr_id id, const char *label)
{
	if (bctr_counter(id)->label)
		return 0;
	if (bctr_label_is_taken(id, label))
		return -EEXIST;
	label = bctr_arena_strdup(&arena, label);
	if (!label)
		return bctr_fail_memory("a label");
	atomic_store(&last_labelled, id);
	bctr_counter(id)->label = label;
	enter(load_relaxed(&ids), id);
	return 0;
}

int bctr_set_label(bctr_id id, const char *label)
{
	sigset_t saved;
	int err;

	lock_masked(&registry_lock, &saved);
	err = store_label(id, label);
	unlock_masked(&registry_lock, &saved);
	return err;
}

uint64_t bctr_fingerprint(void)
{
	size_t slots = bctr_slots_in_use();
	uint64_t hash = PAIR_HASH_START;

	for (bctr_id id = 1; id < slots; id++) {
		const struct counter *counter = bctr_counter(id);

		hash = bctr_hash_pair(hash, counter->group, counter->name);
		/* No name is empty. Labels are left out: they come late. */
		if (counter->family)
			hash = bctr_hash_pair(hash + counter->family->kind, "",
					      "");
	}
	return hash;
}

/* A thread that the child lacks may have been in append() or store_label(). */
void bctr_registry_after_fork(void)
{
	bctr_id last = bctr_slots_in_use() - 1;

	registry_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	arena = (struct arena){ 0 };
	if (last)
		enter(load_relaxed(&ids), last);
	if (last_labelled)
		enter(load_relaxed(&ids), last_labelled);
}

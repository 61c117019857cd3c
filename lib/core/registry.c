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
#define FIRST_TABLE_CELLS 1024

/* Open addressing, at most half full. */
struct id_table {
	size_t mask;
	_Atomic bctr_id cells[];
};

/* Guards writes to all that follows. Nothing nests inside it. */
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena arena;
static struct counter *chunks[BCTR_MAX_CAPACITY / COUNTERS_PER_CHUNK];
static struct id_table *_Atomic ids;
static _Atomic size_t slots_in_use = 1;

size_t bctr_slots_in_use(void)
{
	/* Pairs with the release in append(). */
	return load_acquire(&slots_in_use);
}

struct counter *bctr_counter(bctr_id id)
{
	return &chunks[id / COUNTERS_PER_CHUNK][id % COUNTERS_PER_CHUNK];
}

/* Returns the pair's id, or 0 with *cell at the place for it. */
static bctr_id probe(struct id_table *table, const char *group,
		     const char *name, _Atomic bctr_id **cell)
{
	uint64_t hash = bctr_hash_pair(PAIR_HASH_START, group, name);

	for (size_t at = hash ^ hash >> 32;; at++) {
		bctr_id id;

		*cell = &table->cells[at & table->mask];
		/* Pairs with the release in enter(). */
		id = load_acquire(*cell);
		if (!id || (!strcmp(bctr_counter(id)->name, name) &&
			    !strcmp(bctr_counter(id)->group, group)))
			return id;
	}
}

static bctr_id look_up(const char *group, const char *name)
{
	/* Pairs with the release in grow_table(). */
	struct id_table *table = load_acquire(&ids);
	_Atomic bctr_id *cell;

	return table ? probe(table, group, name, &cell) : 0;
}

static void enter(struct id_table *table, bctr_id id)
{
	_Atomic bctr_id *cell;

	probe(table, bctr_counter(id)->group, bctr_counter(id)->name, &cell);
	store_release(cell, id);
}

/* Expects registry_lock. */
static bool grow_table(size_t slots)
{
	struct id_table *table = load_relaxed(&ids);
	size_t cells = table ? 4 * (table->mask + 1) : FIRST_TABLE_CELLS;

	if (table && 2 * slots <= table->mask)
		return true;
	table = bctr_arena_alloc(&arena,
				 sizeof(*table) + cells * sizeof(bctr_id));
	if (!table)
		return false;
	table->mask = cells - 1;
	for (bctr_id id = 1; id < slots; id++)
		enter(table, id);
	store_release(&ids, table);
	return true;
}

/* Expects registry_lock. */
static bool store_names(bctr_id id, const char *group, const char *name)
{
	struct counter **chunk = &chunks[id / COUNTERS_PER_CHUNK];
	struct counter *counter;

	if (!*chunk)
		*chunk = bctr_arena_alloc(&arena,
					  COUNTERS_PER_CHUNK * sizeof(**chunk));
	if (!*chunk)
		return false;
	counter = bctr_counter(id);
	if (id > 1 && !strcmp(bctr_counter(id - 1)->group, group))
		counter->group = bctr_counter(id - 1)->group;
	else
		counter->group = bctr_arena_strdup(&arena, group);
	counter->name = bctr_arena_strdup(&arena, name);
	return counter->group && counter->name;
}

/* Expects registry_lock. */
static int append(const char *group, const char *name, bctr_id *id)
{
	size_t next = load_relaxed(&slots_in_use);

	if (next >= bctr_process.capacity)
		return bctr_fail(
			ENOSPC,
			"the registry is full at its capacity of %zu slots, so \"%.40s/%.60s\" is not counted",
			bctr_process.capacity, group, name);
	if (!grow_table(next) || !store_names(next, group, name))
		return bctr_fail_memory("another counter");
	store_release(&slots_in_use, next + 1);
	enter(load_relaxed(&ids), next);
	*id = next;
	return 0;
}

int bctr_register(const char *group, const char *name, bctr_id *id)
{
	sigset_t saved;
	int err;

	if (!id)
		return bctr_fail_null("the place for the id");
	*id = 0;
	bctr_first_use();
	err = bctr_check_pair(group, name);
	if (err || bctr_group_is_off(group))
		return err;
	*id = look_up(group, name);
	if (*id)
		return 0;

	lock_masked(&registry_lock, &saved);
	*id = look_up(group, name);
	if (!*id)
		err = append(group, name, id);
	unlock_masked(&registry_lock, &saved);
	return err;
}

uint64_t bctr_fingerprint(void)
{
	size_t slots = bctr_slots_in_use();
	uint64_t hash = PAIR_HASH_START;

	for (bctr_id id = 1; id < slots; id++)
		hash = bctr_hash_pair(hash, bctr_counter(id)->group,
				      bctr_counter(id)->name);
	return hash;
}

/* A thread that the child lacks may have been anywhere in append(). */
void bctr_registry_after_fork(void)
{
	bctr_id last = bctr_slots_in_use() - 1;

	registry_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	arena = (struct arena){ 0 };
	if (last)
		enter(load_relaxed(&ids), last);
}

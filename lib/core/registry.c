// SPDX-License-Identifier: MIT
/*
 * Gives out ids, and keeps what is known of each. Counters are complete before
 * they are published, and are never moved or freed.
 */
#include "lib/core/registry.h"
#include "lib/core/error.h"
#include "lib/core/index.h"
#include "lib/core/name.h"
#include "lib/core/pages.h"
#include "lib/core/process.h"
#include "lib/init.h"

#include <benchctr/counter.h>
#include <benchctr/init.h>
#include <string.h>

#define COUNTERS_PER_CHUNK 1024

/* Guards writes to the index and all that follows. Nothing nests inside it. */
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static struct arena arena;
static struct counter *chunks[BCTR_MAX_CAPACITY / COUNTERS_PER_CHUNK];
static _Atomic size_t slots_in_use = 1;
static _Atomic bctr_id last_labelled;

size_t bctr_slots_in_use(void)
{
	/* Before the counters are read. Pairs with append(). */
	return load_acquire(&slots_in_use);
}

struct counter *bctr_counter(bctr_id id)
{
	return &chunks[id / COUNTERS_PER_CHUNK][id % COUNTERS_PER_CHUNK];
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
	if (!bctr_index_grow(&arena, last) ||
	    !store_counters(group, name, &shape))
		return bctr_fail_memory("another counter");
	/* Publishes the counters. Pairs with bctr_slots_in_use(). */
	store_release(&slots_in_use, last + 1);
	bctr_index_add(last);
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
	id = bctr_index_find(group, name, NULL);
	if (!id) {
		lock_masked(&registry_lock, &saved);
		id = bctr_index_find(group, name, NULL);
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
	return bctr_index_find(bctr_counter(id)->group, bctr_counter(id)->name,
			       label);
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
	/* Before the label, for bctr_registry_after_fork(). */
	atomic_store(&last_labelled, id);
	/* Publishes the text. Pairs with bctr_label_of(). */
	store_release(&bctr_counter(id)->label, label);
	bctr_index_add(id);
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
		bctr_index_add(last);
	if (last_labelled)
		bctr_index_add(last_labelled);
}

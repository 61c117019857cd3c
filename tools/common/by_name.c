// SPDX-License-Identifier: MIT
#include "tools/common/by_name.h"
#include "tools/common/command.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Open addressing, at most half full. */
struct slot {
	uint64_t hash;
	void *entry;
};

int compare_keys(const void *left, const void *right)
{
	const struct metric_key *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	return strcmp(a->group, b->group)	?:
		       strcmp(a->name, b->name) ?:
						  strcmp(a->label, b->label);
}

/* The key's text follows the entry, in the same allocation. */
static struct metric_key *new_entry(const struct metric_key *key, size_t size)
{
	size_t group = strlen(key->group) + 1, name = strlen(key->name) + 1;
	size_t label = strlen(key->label) + 1;
	struct metric_key *entry = calloc(1, size + group + name + label);
	char *text;

	if (!entry)
		return NULL;
	text = (char *)entry + size;
	entry->kind = key->kind;
	entry->group = memcpy(text, key->group, group);
	entry->name = memcpy(text + group, key->name, name);
	entry->label = memcpy(text + group + name, key->label, label);
	return entry;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	do {
		/* 2^64 over the golden ratio. */
		hash = (hash ^ (unsigned char)*text) * 0x9e3779b97f4a7c15;
		hash ^= hash >> 32;
	} while (*text++);
	return hash;
}

static uint64_t hash_key(const struct metric_key *key)
{
	/* An address differs from run to run, so no file can aim at it. */
	static const char seed;
	uint64_t hash = hash_text((uintptr_t)&seed + key->kind, key->group);

	return hash_text(hash_text(hash, key->name), key->label);
}

/* The key's slot, or the empty one that it would take. */
static struct slot *find_slot(const struct by_name *table, uint64_t hash,
			      const struct metric_key *key)
{
	for (size_t at = hash;; at++) {
		struct slot *slot = &table->slots[at & (2 * table->room - 1)];

		if (!slot->entry ||
		    (slot->hash == hash && !compare_keys(slot->entry, key)))
			return slot;
	}
}

static bool make_room(struct by_name *table)
{
	size_t room = 2 * table->room ?: 4;
	struct slot *old = table->slots, *slots;
	void **entries;

	if (table->n < table->room)
		return true;
	entries = reallocarray(table->entries, room, sizeof(*entries));
	table->entries = entries ?: table->entries;
	slots = entries ? calloc(2 * room, sizeof(*slots)) : NULL;
	if (!slots)
		return false;
	table->slots = slots;
	table->room = room;
	for (size_t i = 0; old && i < room; i++)
		if (old[i].entry)
			*find_slot(table, old[i].hash, old[i].entry) = old[i];
	free(old);
	return true;
}

void *by_name_find(const struct by_name *table, const struct metric_key *key)
{
	return table->n ? find_slot(table, hash_key(key), key)->entry : NULL;
}

void *by_name_get(struct by_name *table, const struct metric_key *key,
		  size_t size)
{
	uint64_t hash = hash_key(key);
	void *entry = table->n ? find_slot(table, hash, key)->entry : NULL;

	if (entry)
		return entry;
	entry = make_room(table) ? new_entry(key, size) : NULL;
	if (!entry) {
		report("out of memory");
		return NULL;
	}
	*find_slot(table, hash, key) = (struct slot){ hash, entry };
	table->entries[table->n++] = entry;
	return entry;
}

void by_name_clear(struct by_name *table)
{
	for (size_t i = 0; i < table->n; i++)
		free(table->entries[i]);
	free(table->entries);
	free(table->slots);
	*table = (struct by_name){ 0 };
}

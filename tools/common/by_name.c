// SPDX-License-Identifier: MIT
#include "tools/common/by_name.h"
#include "tools/common/command.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

static bool make_room(struct by_name *table)
{
	size_t room = 2 * table->n + 16;
	void **entries;

	if (table->n < table->room)
		return true;
	entries = reallocarray(table->entries, room, sizeof(*entries));
	if (!entries)
		return false;
	table->entries = entries;
	table->room = room;
	return true;
}

void *by_name_find(const struct by_name *table, const struct metric_key *key)
{
	void **found = tfind(key, &table->tree, compare_keys);

	return found ? *found : NULL;
}

void *by_name_get(struct by_name *table, const struct metric_key *key,
		  size_t size)
{
	void *entry = by_name_find(table, key);

	if (entry)
		return entry;
	entry = make_room(table) ? new_entry(key, size) : NULL;
	if (!entry || !tsearch(entry, &table->tree, compare_keys)) {
		free(entry);
		report("out of memory");
		return NULL;
	}
	table->entries[table->n++] = entry;
	return entry;
}

void by_name_clear(struct by_name *table)
{
	tdestroy(table->tree, free);
	free(table->entries);
	*table = (struct by_name){ 0 };
}

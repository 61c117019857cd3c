// SPDX-License-Identifier: MIT
#include "tools/common/by_name.h"
#include "tools/common/command.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int tally_compare(const void *left, const void *right)
{
	const struct tally_key *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	return strcmp(a->group, b->group)	?:
		       strcmp(a->name, b->name) ?:
						  strcmp(a->label, b->label);
}

/* The key's text follows the entry, in the same allocation. */
static struct tally_key *new_entry(const struct tally_key *key, size_t size)
{
	size_t group = strlen(key->group) + 1, name = strlen(key->name) + 1;
	size_t label = strlen(key->label) + 1;
	struct tally_key *entry = calloc(1, size + group + name + label);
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

static bool make_room(struct tally *tally)
{
	size_t room = 2 * tally->n + 16;
	void **entries;

	if (tally->n < tally->room)
		return true;
	entries = reallocarray(tally->entries, room, sizeof(*entries));
	if (!entries)
		return false;
	tally->entries = entries;
	tally->room = room;
	return true;
}

void *tally_get(struct tally *tally, const struct tally_key *key, size_t size)
{
	void **found = tfind(key, &tally->tree, tally_compare);
	void *entry;

	if (found)
		return *found;
	entry = make_room(tally) ? new_entry(key, size) : NULL;
	if (!entry || !tsearch(entry, &tally->tree, tally_compare)) {
		free(entry);
		report("out of memory");
		return NULL;
	}
	tally->entries[tally->n++] = entry;
	return entry;
}

void tally_clear(struct tally *tally)
{
	tdestroy(tally->tree, free);
	free(tally->entries);
	*tally = (struct tally){ 0 };
}

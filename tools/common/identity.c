// SPDX-License-Identifier: MIT
#include "tools/common/identity.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *left, const void *right)
{
	const struct identity *a = left, *b = right;

	if (a->process || b->process)
		return strcmp(a->process ?: "", b->process ?: "");
	return (a->pid > b->pid) - (a->pid < b->pid);
}

/* Dumps from other writers may lack a seq too. */
static bool continues(const struct identity *known,
		      const struct bctr_snapshot_info *info)
{
	return known->process ||
	       (!known->exited && (!info->seq || info->seq > known->seq));
}

/* The text follows the record, in the same allocation. */
static struct identity *add(struct identities *all, const struct identity *key,
			    size_t size)
{
	size_t length = key->process ? strlen(key->process) + 1 : 0;
	struct identity *new = calloc(1, size + length), **node;

	if (!new)
		return NULL;
	new->pid = key->pid;
	if (length)
		new->process = memcpy((char *)new + size, key->process, length);
	node = tsearch(new, &all->tree, compare);
	if (!node) {
		free(new);
		return NULL;
	}
	/* It takes the place of any earlier process with its pid. */
	*node = new;
	new->older = all->newest;
	all->newest = new;
	return new;
}

void *identify(struct identities *all, const struct bctr_snapshot_info *info,
	       size_t size)
{
	const struct identity key = { .process = info->process,
				      .pid = info->pid };
	struct identity **node = tfind(&key, &all->tree, compare);
	struct identity *identity =
		node && continues(*node, info) ? *node : add(all, &key, size);

	if (identity) {
		identity->seq = info->seq;
		identity->exited = info->reason == BCTR_REASON_EXIT;
	}
	return identity;
}

static void keep_record(void *record)
{
}

void identities_clear(struct identities *all)
{
	tdestroy(all->tree, keep_record);
	while (all->newest) {
		struct identity *older = all->newest->older;

		free(all->newest);
		all->newest = older;
	}
	all->tree = NULL;
}

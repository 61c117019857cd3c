// SPDX-License-Identifier: MIT
/* Adds up the scopes that have the same group, name, parent and location. */
#include "tools/common/sum.h"

#include <benchctr/counter.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_SIZE sizeof("18446744073709551615")
/* Readers of JSON that have only doubles keep this many bits. */
#define ID_BITS 53

struct scope {
	struct metric_key key; /* its label is "PARENT LINE FILE" */
	const struct scope *parent;
	struct bctr_scope_info info;
	struct by_name rows;
};

/* What a part's id has become. */
struct alias {
	struct metric_key key;
	struct scope *scope;
};

static struct alias *alias_of(struct by_name *aliases, uint64_t id)
{
	char text[NUMBER_SIZE];
	const struct metric_key key = { METRIC_COUNTER, "", text, "" };

	snprintf(text, sizeof(text), "%" PRIu64, id);
	return by_name_get(aliases, &key, sizeof(struct alias));
}

/* The same in every sum, as deltas between sums match scopes by id. */
static uint64_t id_of(const struct metric_key *key)
{
	return (hash_key(key, 0) >> (64 - ID_BITS)) ?: 1;
}

static struct scope *find_scope(struct by_name *scopes,
				const struct bctr_scope_info *info,
				const struct scope *parent)
{
	char label[2 * NUMBER_SIZE + BCTR_MAX_NAME + 1];
	const struct metric_key key = { METRIC_COUNTER, info->group, info->name,
					label };
	int file_at = sprintf(label, "%" PRIu64 " %" PRIu32 " ",
			      parent ? parent->info.id : 0, info->line);
	struct scope *scope;

	snprintf(label + file_at, sizeof(label) - file_at, "%s",
		 info->file ?: "");
	scope = by_name_get(scopes, &key, sizeof(*scope));
	if (!scope || scope->info.size)
		return scope;
	scope->parent = parent;
	scope->info = *info;
	scope->info.group = scope->key.group;
	scope->info.name = scope->key.name;
	scope->info.file = info->file ? scope->key.label + file_at : NULL;
	scope->info.id = info->id ? id_of(&key) : 0;
	return scope;
}

static enum status add_scope(struct by_name *scopes, struct by_name *aliases,
			     const struct bctr_snapshot *share)
{
	const struct bctr_scope_info *info =
		bctr_snapshot_get_scope_info(share);
	struct alias *parent = alias_of(aliases, info->parent);
	struct alias *own = parent ? alias_of(aliases, info->id) : NULL;
	struct scope *scope = own ? find_scope(scopes, info, parent->scope) :
				    NULL;

	if (!scope)
		return STATUS_FAILED;
	own->scope = info->id ? scope : NULL;
	scope->info.flags &= info->flags;
	if (scope->info.code != info->code ||
	    scope->info.code_size != info->code_size)
		scope->info.code = scope->info.code_size = 0;
	return sum_add_rows(&scope->rows, share);
}

enum status sum_add_scopes(struct by_name *scopes,
			   const struct bctr_snapshot *part)
{
	const struct bctr_snapshot *share;
	struct by_name aliases = { 0 };
	enum status status = STATUS_OK;

	for (size_t i = 0; !status && (share = bctr_snapshot_scope(part, i));
	     i++)
		status = add_scope(scopes, &aliases, share);
	by_name_clear(&aliases);
	return status;
}

int sum_put_scopes(struct by_name *scopes, struct bctr_snapshot *to)
{
	int err = 0;

	for (size_t i = 0; !err && i < scopes->n; i++) {
		struct scope *scope = scopes->entries[i];
		struct bctr_snapshot *share;

		scope->info.parent = scope->parent ? scope->parent->info.id : 0;
		/* Two hashes may be equal. */
		while ((err = bctr_snapshot_add_scope(to, &scope->info,
						      &share)) == -EEXIST)
			scope->info.id++;
		err = err ?: sum_put_rows(&scope->rows, 0, true, share);
	}
	return err;
}

void sum_clear_scopes(struct by_name *scopes)
{
	for (size_t i = 0; i < scopes->n; i++)
		sum_clear_rows(&((struct scope *)scopes->entries[i])->rows);
	by_name_clear(scopes);
}

// SPDX-License-Identifier: MIT
/* A snapshot's scopes, and their part in its totals. */
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/counters.h"
#include "lib/core/name.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/counter.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

const struct bctr_snapshot *
bctr_snapshot_scope(const struct bctr_snapshot *snapshot, size_t index)
{
	return snapshot && index < snapshot->n_scopes ?
		       snapshot->scopes[index] :
		       NULL;
}

const struct bctr_scope_info *
bctr_snapshot_get_scope_info(const struct bctr_snapshot *share)
{
	return share && share->scope.name ? &share->scope : NULL;
}

static int read_scope_info(struct bctr_scope_info *info,
			   const struct bctr_scope_info *given)
{
	int err = bctr_read_sized(info, given, flags, "scope info") ?:
			  bctr_check_flags(info->flags,
					   BCTR_SCOPE_INFO_RELEASED, 0,
					   "scope info");

	err = err ?: bctr_check_pair(info->group, info->name);
	if (!err && info->file)
		err = bctr_check_name(info->file, BCTR_MAX_NAME, "the file");
	return err;
}

static const struct bctr_snapshot *share_of(const struct bctr_scope_info *info)
{
	return (const void *)((const char *)info -
			      offsetof(struct bctr_snapshot, scope));
}

static int by_scope_id(const void *left, const void *right)
{
	uint64_t a = ((const struct bctr_scope_info *)left)->id;
	uint64_t b = ((const struct bctr_scope_info *)right)->id;

	return (a > b) - (a < b);
}

static const struct bctr_scope_info *
find_scope(const struct bctr_snapshot *snapshot, uint64_t id)
{
	const struct bctr_scope_info wanted = { .id = id };
	void **found =
		id ? tfind(&wanted, &snapshot->scopes_by_id, by_scope_id) :
		     NULL;

	return found ? *found : NULL;
}

static int find_parent(const struct bctr_snapshot *snapshot,
		       struct bctr_scope_info *info)
{
	if (find_scope(snapshot, info->id))
		return bctr_fail(EEXIST, "two scopes have the id %" PRIu64,
				 info->id);
	info->above = find_scope(snapshot, info->parent);
	if (info->parent && !info->above)
		return bctr_fail(
			EINVAL,
			"the parent of the scope \"%.60s\" is not an earlier one",
			info->name);
	return 0;
}

void bctr_snapshot_free_scope(struct bctr_snapshot *snapshot,
			      struct bctr_snapshot *share)
{
	free(atomic_exchange(&snapshot->scopes_by_name, NULL));
	tdelete(&share->scope, &snapshot->scopes_by_id, by_scope_id);
	bctr_snapshot_free(share);
}

int bctr_snapshot_add_scope(struct bctr_snapshot *snapshot,
			    const struct bctr_scope_info *given,
			    struct bctr_snapshot **result)
{
	struct bctr_snapshot **scopes, *share;
	struct bctr_scope_info info;
	int err;

	if (!snapshot || !result)
		return bctr_fail_null(
			"the snapshot, or the place for its share,");
	*result = NULL;
	if (snapshot->thread.name || snapshot->scope.name)
		return bctr_fail(EINVAL, "a share holds no scopes");
	err = read_scope_info(&info, given) ?: find_parent(snapshot, &info);
	if (err)
		return err;
	scopes = bctr_grow(snapshot->scopes, snapshot->n_scopes,
			   sizeof(struct bctr_snapshot *));
	snapshot->scopes = scopes ?: snapshot->scopes;
	share = scopes ? bctr_snapshot_alloc() : NULL;
	if (!share)
		return bctr_fail_memory("a snapshot's scopes");
	share->info = snapshot->info;
	share->whole = snapshot;
	share->scope = info;
	share->chain = bctr_hash_names(info.group, info.name, NULL);
	if (info.above)
		share->chain += 3 * share_of(info.above)->chain;
	share->scope.group = bctr_snapshot_keep(share, info.group);
	share->scope.name = bctr_snapshot_keep(share, info.name);
	share->scope.file = info.file ? bctr_snapshot_keep(share, info.file) :
					NULL;
	if (!share->scope.group || !share->scope.name ||
	    (info.file && !share->scope.file) ||
	    (info.id &&
	     !tsearch(&share->scope, &snapshot->scopes_by_id, by_scope_id))) {
		bctr_snapshot_free(share);
		return bctr_fail_memory("a snapshot's scopes");
	}
	free(atomic_exchange(&snapshot->scopes_by_name, NULL));
	*result = scopes[snapshot->n_scopes++] = share;
	return 0;
}

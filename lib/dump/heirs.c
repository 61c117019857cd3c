// SPDX-License-Identifier: MIT
/* The last dumps of dead processes, written by the living from their stores. */
#include "lib/core/keep.h"
#include "lib/core/process.h"
#include "lib/dump/keep.h"
#include "lib/outside/stores.h"

/* A file that has been removed and made anew is not the one that they had. */
static bool is_our_output(const struct store_query *query,
			  const struct store_output *theirs, bool is_own_family)
{
	const struct output *ours = query->context;
	char path[EXPANDED_SIZE];
	uint64_t file, place;

	if (!ours || theirs->pattern != hash_pattern(ours->pattern))
		return false;
	if (is_own_family || !theirs->file)
		return true;
	bctr_expand(ours->pattern, theirs->pid, path);
	bctr_identify(path, &file, &place);
	return file == theirs->file;
}

static int write_and_free(struct bctr_snapshot *snapshot, void *dumper)
{
	int err = bctr_dumper_write(dumper, snapshot);

	bctr_snapshot_free(snapshot);
	return err;
}

static struct store_query query_for(struct bctr_dumper *dumper)
{
	bool by_thread = dumper && dumper->options.flags & BCTR_DUMP_THREADS;

	return (struct store_query){
		.options = { .visit = write_and_free,
			     .arg = dumper,
			     .flags = BCTR_OUTSIDE_ENDED | BCTR_OUTSIDE_TAKE |
				      (by_thread ? BCTR_OUTSIDE_THREADS : 0) },
		.wants = is_our_output,
		.context = dumper ? &dumper->output : NULL,
	};
}

static bool may_inherit(const struct output *output)
{
	return output->kept && !output->is_watched && bctr_store;
}

void bctr_dump_dead_children(struct bctr_dumper *dumper, bool is_last)
{
	struct store_query query = query_for(dumper);

	if (!may_inherit(&dumper->output) ||
	    (bctr_store->members == bctr_store->retired + 1 &&
	     !bctr_store->lost))
		return;
	query.path = bctr_store_path();
	query.is_prompt = true;
	query.is_last = is_last;
	bctr_query_stores(&query);
}

void bctr_dump_dead_strangers(struct bctr_dumper *dumper)
{
	struct store_query query = query_for(dumper);

	if (may_inherit(&dumper->output))
		bctr_query_stores(&query);
}

bool bctr_parent_will_tidy(void)
{
	return bctr_root->is_child && getppid() == bctr_process.parent;
}

void bctr_remove_store_if_last(void)
{
	struct store_query query = query_for(NULL);

	query.path = bctr_store_path();
	if (bctr_store && !has_pending_output(bctr_root) &&
	    !bctr_parent_will_tidy())
		bctr_query_stores(&query);
}

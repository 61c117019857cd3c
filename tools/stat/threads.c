// SPDX-License-Identifier: MIT
#include "tools/stat/stat.h"

struct thread {
	struct metric_key key; /* the tid as its group, and the name */
	struct bctr_thread_info info;
	struct sum sum;
};

static enum status add_share(struct by_name *threads,
			     const struct bctr_snapshot *share)
{
	const struct bctr_thread_info *info =
		bctr_snapshot_get_thread_info(share);
	char tid[16];
	const struct metric_key key = { .group = tid,
					.name = info->name,
					.label = "" };
	struct thread *thread;

	snprintf(tid, sizeof(tid), "%d", info->tid);
	thread = by_name_get(threads, &key, sizeof(*thread));
	if (!thread)
		return STATUS_FAILED;
	thread->info = *info;
	thread->info.name = thread->key.name;
	return sum_add(&thread->sum, share);
}

enum status threads_add(struct by_name *threads,
			const struct bctr_snapshot *dump)
{
	enum status status = STATUS_OK;

	for (size_t i = 0; !status && bctr_snapshot_thread(dump, i); i++)
		status = add_share(threads, bctr_snapshot_thread(dump, i));
	return status;
}

static enum status attach_one(struct thread *thread, struct bctr_snapshot *sum)
{
	struct bctr_snapshot *rows, *share;
	int err;

	if (sum_build(&thread->sum, 0, BCTR_REASON_EXIT, &rows))
		return STATUS_FAILED;
	err = bctr_snapshot_add_thread(sum, &thread->info, &share) ?:
		      add_metrics(share, rows);
	bctr_snapshot_free(rows);
	return err ? fail("%s", bctr_last_error()) : STATUS_OK;
}

enum status threads_attach(struct by_name *threads, struct bctr_snapshot *sum)
{
	enum status status = STATUS_OK;

	for (size_t i = 0; !status && i < threads->n; i++)
		status = attach_one(threads->entries[i], sum);
	return status;
}

void threads_clear(struct by_name *threads)
{
	for (size_t i = 0; i < threads->n; i++)
		sum_clear(&((struct thread *)threads->entries[i])->sum);
	by_name_clear(threads);
}

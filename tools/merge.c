// SPDX-License-Identifier: MIT
#include "merge.h"
#include "sum.h"

#include <stdlib.h>
#include <sys/queue.h>

#define BUCKETS 4096
#define NS_PER_MS 1000000

/* The two clocks are read one after the other, and one is in milliseconds. */
#define START_SLACK_MS 2

struct process {
	LIST_ENTRY(process) link;
	struct bctr_snapshot *latest;
};

struct bucket {
	LIST_HEAD(, process) processes;
	/* The last to be folded, by which its older dumps are still known. */
	struct bctr_snapshot_info folded;
};

struct merge {
	struct sum folded;
	/* Not yet folded, as it may have only stopped one dumper for another.
	 */
	struct process *last_ended;
	uint64_t processes;
	uint64_t running;
	struct bucket buckets[BUCKETS];
};

static const struct bctr_snapshot_info *info_of(const struct process *process)
{
	return bctr_snapshot_get_info(process->latest);
}

static struct bucket *bucket_of(struct merge *merge, int32_t pid)
{
	return &merge->buckets[(uint32_t)pid % BUCKETS];
}

static bool same_start(const struct bctr_snapshot_info *a,
		       const struct bctr_snapshot_info *b)
{
	uint64_t gap = (a->time_ms - a->elapsed_ns / NS_PER_MS) -
		       (b->time_ms - b->elapsed_ns / NS_PER_MS);

	return a->pid && a->pid == b->pid && a->time_ms &&
	       a->elapsed_ns != b->elapsed_ns &&
	       (gap <= START_SLACK_MS || -gap <= START_SLACK_MS);
}

/* Dumps from other writers may lack a seq. */
static bool advances(const struct bctr_snapshot_info *info,
		     const struct bctr_snapshot_info *last)
{
	return info->pid == last->pid && last->reason != BCTR_REASON_EXIT &&
	       (info->seq > last->seq || !info->seq) &&
	       info->elapsed_ns >= last->elapsed_ns;
}

static struct process *find(struct bucket *bucket,
			    const struct bctr_snapshot_info *info)
{
	struct process *process, *advanced = NULL;

	LIST_FOREACH(process, &bucket->processes, link)
	{
		if (same_start(info, info_of(process)))
			return process;
		if (!advanced && advances(info, info_of(process)))
			advanced = process;
	}
	return advanced;
}

static void drop(struct process *process)
{
	LIST_REMOVE(process, link);
	bctr_snapshot_free(process->latest);
	free(process);
}

static enum status fold(struct merge *merge, struct process *process)
{
	enum status status = sum_add(&merge->folded, process->latest);

	bucket_of(merge, info_of(process)->pid)->folded = *info_of(process);
	drop(process);
	return status;
}

static enum status update(struct merge *merge, struct process *process,
			  struct bctr_snapshot *dump)
{
	struct process *ended = merge->last_ended;

	bctr_snapshot_free(process->latest);
	process->latest = dump;
	if (process == ended) {
		merge->last_ended = ended = NULL;
		merge->running++;
	}
	if (info_of(process)->reason != BCTR_REASON_EXIT)
		return STATUS_OK;
	merge->running--;
	merge->last_ended = process;
	return ended ? fold(merge, ended) : STATUS_OK;
}

static bool is_outdated(const struct bctr_snapshot_info *info,
			const struct bctr_snapshot_info *known)
{
	return same_start(info, known) && info->elapsed_ns < known->elapsed_ns;
}

enum status merge_add(struct merge *merge, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct bucket *bucket = bucket_of(merge, info->pid);
	struct process *process = find(bucket, info);

	if (info->window || info->reason == BCTR_REASON_WINDOW ||
	    is_outdated(info, process ? info_of(process) : &bucket->folded)) {
		bctr_snapshot_free(dump);
		return STATUS_OK;
	}
	if (!process) {
		process = calloc(1, sizeof(*process));
		if (!process) {
			bctr_snapshot_free(dump);
			return fail("out of memory");
		}
		LIST_INSERT_HEAD(&bucket->processes, process, link);
		merge->processes++;
		merge->running++;
	}
	return update(merge, process, dump);
}

enum status merge_each(const struct merge *merge,
		       enum status (*visit)(void *context,
					    const struct bctr_snapshot *dump),
		       void *context)
{
	const struct process *process;

	for (size_t i = 0; i < BUCKETS; i++)
		LIST_FOREACH(process, &merge->buckets[i].processes, link)
	if (visit(context, process->latest))
		return STATUS_FAILED;
	return STATUS_OK;
}

static enum status add_to_sum(void *sum, const struct bctr_snapshot *dump)
{
	return sum_add(sum, dump);
}

enum status merge_sum(struct merge *merge, uint64_t seq,
		      enum bctr_reason reason, struct bctr_snapshot **result)
{
	struct bctr_snapshot *folded = NULL;
	enum status status = STATUS_OK;
	struct sum sum = { 0 };

	*result = NULL;
	if (merge->folded.parts)
		status = sum_build(&merge->folded, seq, reason, &folded) ?:
				 sum_add(&sum, folded);
	bctr_snapshot_free(folded);
	status = status ?: merge_each(merge, add_to_sum, &sum);
	status = status ?: sum_build(&sum, seq, reason, result);
	sum_clear(&sum);
	return status;
}

uint64_t merge_processes(const struct merge *merge)
{
	return merge->processes;
}

uint64_t merge_running(const struct merge *merge)
{
	return merge->running;
}

struct merge *merge_new(void)
{
	struct merge *merge = calloc(1, sizeof(*merge));

	if (!merge)
		report("out of memory");
	return merge;
}

void merge_free(struct merge *merge)
{
	if (!merge)
		return;
	for (size_t i = 0; i < BUCKETS; i++) {
		struct process *next = LIST_FIRST(&merge->buckets[i].processes);

		while (next) {
			struct process *process = next;

			next = LIST_NEXT(process, link);
			drop(process);
		}
	}
	sum_clear(&merge->folded);
	free(merge);
}

// SPDX-License-Identifier: MIT
#include "tools/common/merge.h"
#include "tools/common/identity.h"
#include "tools/common/sum.h"
#include "tools/common/windows.h"

#include <stdlib.h>
#include <sys/param.h>

/*
 * A dumper that is stopped writes an exit dump too, so a later dump may have to
 * replace one. The newest are kept whole for that, up to this many rows.
 */
#define MAX_ENDED_ROWS 65536
/* What a snapshot takes up besides its counters, in rows. */
#define OVERHEAD_ROWS 32

struct process {
	struct identity identity;
	struct process *older, *newer; /* in a queue, while it has `latest` */
	struct bctr_snapshot *latest;
	struct before_window before; /* if that is a window */
	uint64_t elapsed_ns, seq; /* of `latest`, and kept once it is folded */
	bool folded;
};

struct queue {
	struct process *oldest, *newest;
};

struct merge {
	struct merge_options options;
	struct identities identities;
	struct queue running, ended;
	struct sum folded;
	struct merge_counts counts;
	size_t ended_rows;
	uint64_t start_ns, time_ms; /* of the latest sum */
	bool warned;
};

static void enqueue(struct queue *queue, struct process *process)
{
	process->older = queue->newest;
	process->newer = NULL;
	*(process->older ? &process->older->newer : &queue->oldest) = process;
	queue->newest = process;
}

static void dequeue(struct queue *queue, struct process *process)
{
	*(process->older ? &process->older->newer : &queue->oldest) =
		process->newer;
	*(process->newer ? &process->newer->older : &queue->newest) =
		process->older;
}

static size_t own_rows(const struct bctr_snapshot *part)
{
	size_t n = 0;

	while (bctr_snapshot_counter(part, n))
		n++;
	return n + OVERHEAD_ROWS;
}

static size_t all_rows(const struct bctr_snapshot *dump)
{
	size_t n = own_rows(dump);

	for (size_t i = 0; bctr_snapshot_thread(dump, i); i++)
		n += own_rows(bctr_snapshot_thread(dump, i));
	for (size_t i = 0; bctr_snapshot_scope(dump, i); i++)
		n += own_rows(bctr_snapshot_scope(dump, i));
	return n;
}

static void hold(struct merge *merge, struct process *process,
		 struct bctr_snapshot *dump)
{
	process->latest = dump;
	process->elapsed_ns = bctr_snapshot_get_info(dump)->elapsed_ns;
	process->seq = bctr_snapshot_get_info(dump)->seq;
	if (is_exit(dump)) {
		enqueue(&merge->ended, process);
		merge->ended_rows += all_rows(dump);
	} else {
		enqueue(&merge->running, process);
		merge->counts.running++;
	}
}

/* A window that comes next needs what it lacks from the dumps before it. */
static enum status release(struct merge *merge, struct process *process,
			   bool for_window)
{
	struct bctr_snapshot *dump = process->latest;

	if (is_exit(process->latest)) {
		dequeue(&merge->ended, process);
		merge->ended_rows -= all_rows(process->latest);
	} else {
		dequeue(&merge->running, process);
		merge->counts.running--;
	}
	process->latest = NULL;
	if (for_window)
		return before_window_add(&process->before, dump);
	before_window_clear(&process->before);
	bctr_snapshot_free(dump);
	return STATUS_OK;
}

static enum status fold(struct merge *merge, struct process *process)
{
	const struct merge_options *options = &merge->options;
	enum status status =
		complete_window(process->latest, &process->before) ?:
			sum_add(&merge->folded, process->latest);

	if (!status && options->on_fold)
		status = options->on_fold(options->context, process->latest);
	release(merge, process, false);
	process->folded = true;
	return status;
}

static bool is_window(const struct bctr_snapshot_info *info)
{
	return info->window || info->reason == BCTR_REASON_WINDOW;
}

/* Each dumper has a seq of its own, but all have the process's clock. */
static bool is_news(const struct process *process,
		    const struct bctr_snapshot_info *info)
{
	if (!process->latest && !process->folded)
		return true;
	if (!info->process && !is_window(info))
		return true;
	if (info->elapsed_ns != process->elapsed_ns)
		return info->elapsed_ns > process->elapsed_ns;
	return info->seq > process->seq || (!info->seq && !process->folded);
}

static bool is_wanted(struct merge *merge, const struct process *process,
		      const struct bctr_snapshot_info *info)
{
	if ((is_window(info) && !merge->options.windows) ||
	    !is_news(process, info))
		return false;
	if (process->folded && !merge->warned) {
		merge->warned = true;
		report("warning: process %d has a dump too far after its exit dump, so it and others like it count only up to that; give one dumper's output, or each process's dumps together",
		       info->pid);
	}
	return !process->folded;
}

/* A store says what it lacks in a dump that has no clock and no counts. */
static bool is_notice(const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);

	return info->process && !info->elapsed_ns && is_exit(dump) &&
	       !bctr_snapshot_counter(dump, 0) &&
	       bctr_snapshot_find_note(dump, BCTR_NOTE_MISSING);
}

enum status merge_add(struct merge *merge, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct process *process =
		identify(&merge->identities, info, sizeof(*process));
	enum status status = STATUS_OK;

	if (!process || !is_wanted(merge, process, info)) {
		bctr_snapshot_free(dump);
		return process ? STATUS_OK : fail("out of memory");
	}
	if (process->latest) {
		status = release(merge, process, is_window(info));
	} else {
		merge->counts.processes++;
		merge->counts.notices += is_notice(dump);
		merge->counts.runs += !info->pid;
	}
	hold(merge, process, dump);
	while (!status && !merge->options.keeps_all &&
	       merge->ended_rows > MAX_ENDED_ROWS && merge->ended.oldest->newer)
		status = fold(merge, merge->ended.oldest);
	return status;
}

static enum status visit_queue(const struct queue *queue, merge_visitor *visit,
			       void *context)
{
	for (const struct process *process = queue->oldest; process;
	     process = process->newer)
		if (complete_window(process->latest, &process->before) ||
		    visit(context, process->latest))
			return STATUS_FAILED;
	return STATUS_OK;
}

enum status merge_each(const struct merge *merge, merge_visitor *visit,
		       void *context)
{
	return visit_queue(&merge->ended, visit, context) ?:
		       visit_queue(&merge->running, visit, context);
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
	/* Clocks are rounded, yet no sum may span less than an earlier one. */
	struct sum sum = { .notes.omits_endings = merge->options.omits_endings,
			   .goes_on = merge->options.is_live,
			   .start_ns = merge->start_ns,
			   .time_ms = merge->time_ms };

	*result = NULL;
	/* Lent, so that a cell has one name in every sum. */
	sum.cell_names = merge->folded.cell_names;
	if (merge->folded.parts)
		status =
			sum_build(&merge->folded, seq, BCTR_REASON_EXIT, &folded) ?:
				sum_add(&sum, folded);
	bctr_snapshot_free(folded);
	status = status ?: merge_each(merge, add_to_sum, &sum);
	status = status ?: sum_build(&sum, seq, reason, result);
	merge->start_ns = sum.start_ns;
	merge->time_ms = sum.time_ms;
	merge->folded.cell_names = sum.cell_names;
	sum.cell_names = (struct cell_names){ 0 };
	sum_clear(&sum);
	return status;
}

enum status merge_finish(struct merge *merge, uint64_t seq,
			 enum bctr_reason reason, struct bctr_snapshot **result)
{
	struct sum *sum = &merge->folded;
	struct merge_counts counts = merge->counts;
	enum status status = STATUS_OK;
	struct process *process;

	*result = NULL;
	while (!status &&
	       (process = merge->ended.oldest ?: merge->running.oldest))
		status = fold(merge, process);
	merge->counts = counts;
	if (merge->start_ns)
		sum->start_ns =
			MIN(sum->start_ns ?: UINT64_MAX, merge->start_ns);
	sum->time_ms = MAX(sum->time_ms, merge->time_ms);
	return status ?: sum_build(sum, seq, reason, result);
}

struct merge_counts merge_counts(const struct merge *merge)
{
	return merge->counts;
}

struct merge *merge_new(const struct merge_options *options)
{
	struct merge *merge = calloc(1, sizeof(*merge));

	if (!merge) {
		report("out of memory");
		return NULL;
	}
	if (options)
		merge->options = *options;
	merge->folded.notes.omits_endings = merge->options.omits_endings;
	return merge;
}

void merge_free(struct merge *merge)
{
	if (!merge)
		return;
	for (struct identity *i = merge->identities.newest; i; i = i->older) {
		bctr_snapshot_free(((struct process *)i)->latest);
		before_window_clear(&((struct process *)i)->before);
	}
	identities_clear(&merge->identities);
	sum_clear(&merge->folded);
	free(merge);
}

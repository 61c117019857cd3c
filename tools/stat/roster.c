// SPDX-License-Identifier: MIT
#include "roster.h"
#include "threads.h"

#include <stdlib.h>

#define NS_PER_MS 1000000
/* The two clocks of a dump are read one after the other. */
#define START_SLACK_MS 20

static uint64_t start_gap_ms(const struct bctr_snapshot_info *a,
			     const struct bctr_snapshot_info *b)
{
	uint64_t gap = (a->time_ms - a->elapsed_ns / NS_PER_MS) -
		       (b->time_ms - b->elapsed_ns / NS_PER_MS);

	return gap < -gap ? gap : -gap;
}

/*
 * The newest that this dump can continue. Only in pid namespaces can an older
 * one still be running, and then its start must fit clearly better.
 */
static struct process **find(struct roster *all,
			     const struct bctr_snapshot_info *info)
{
	struct process **best = NULL;

	for (struct process **link = &all->unfinished; *link;
	     link = &(*link)->next) {
		const struct bctr_snapshot_info *last = &(*link)->last;

		if (last->pid != info->pid || last->seq >= info->seq)
			continue;
		if (!best || start_gap_ms(info, last) + START_SLACK_MS <
				     start_gap_ms(info, &(*best)->last))
			best = link;
	}
	return best;
}

static struct process **start(struct roster *all)
{
	struct process *process = calloc(1, sizeof(*process));

	if (!process)
		return NULL;
	process->next = all->unfinished;
	all->unfinished = process;
	all->n++;
	return &all->unfinished;
}

static void drop(struct process **link)
{
	struct process *process = *link;

	*link = process->next;
	bctr_snapshot_free(process->dump);
	free(process);
}

enum status roster_add(struct roster *all, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct process **link = find(all, info) ?: start(all);
	enum status status;

	if (!link) {
		bctr_snapshot_free(dump);
		return fail("out of memory");
	}
	(*link)->last = *info;
	(*link)->last.window = NULL;
	/* A window has taken a seq, but its totals may be older than a dump's.
	 */
	if (info->reason == BCTR_REASON_WINDOW && (*link)->dump &&
	    info->elapsed_ns <=
		    bctr_snapshot_get_info((*link)->dump)->elapsed_ns) {
		bctr_snapshot_free(dump);
		return STATUS_OK;
	}
	bctr_snapshot_free((*link)->dump);
	(*link)->dump = dump;
	if (info->reason != BCTR_REASON_EXIT)
		return STATUS_OK;
	status = sum_add(&all->finished, dump) ?:
						 threads_add(&all->threads, dump);
	drop(link);
	return status;
}

enum status roster_sum(struct roster *all, uint64_t seq,
		       enum bctr_reason reason, struct bctr_snapshot **result)
{
	struct bctr_snapshot *finished = NULL;
	enum status status = STATUS_OK;
	struct sum sum = { 0 };

	if (all->finished.parts)
		status = sum_build(&all->finished, seq, reason, &finished) ?:
				 sum_add(&sum, finished);
	bctr_snapshot_free(finished);
	for (struct process *p = all->unfinished; p && !status; p = p->next)
		status = sum_add(&sum, p->dump);
	status = status ?: sum_build(&sum, seq, reason, result);
	sum_clear(&sum);
	return status;
}

enum status roster_add_threads(struct roster *all, struct bctr_snapshot *sum)
{
	for (struct process *p = all->unfinished; p; p = p->next)
		if (threads_add(&all->threads, p->dump))
			return STATUS_FAILED;
	return threads_attach(&all->threads, sum);
}

void roster_clear(struct roster *all)
{
	while (all->unfinished)
		drop(&all->unfinished);
	sum_clear(&all->finished);
	threads_clear(&all->threads);
}

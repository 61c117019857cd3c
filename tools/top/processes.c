// SPDX-License-Identifier: MIT
#include "tools/top/processes.h"

#include <string.h>
#include <sys/param.h>

static uint64_t distance(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

static uint64_t period_ms(const struct processes *processes)
{
	return MAX(processes->period_ms, processes->reading_ms);
}

/* How long a dump at exit goes on adding to the rates. */
static uint64_t linger_ms(const struct processes *processes)
{
	return MAX(period_ms(processes), MS_PER_S);
}

static void add_dump(struct rows rows[N_RANKS], unsigned int ranks,
		     const struct bctr_snapshot *dump, struct weight weight)
{
	rows_add_dump(&rows[0], dump, weight);
	for (int by = 1; by < N_RANKS && bctr_snapshot_scope(dump, 0); by++)
		if (ranks & 1u << by)
			rows_add_ranking(&rows[by], dump, by, weight);
}

static enum status keep_ended(void *context, const struct bctr_snapshot *dump)
{
	struct processes *processes = context;

	add_dump(processes->ended, ~0u, dump, (struct weight){ 0 });
	return notes_gather(&processes->notes, dump);
}

static void note_dump(struct processes *processes,
		      const struct bctr_snapshot_info *info)
{
	processes->n_dumps++;
	processes->newest_ms = MAX(processes->newest_ms, info->time_ms);
	processes->longest_ns = MAX(processes->longest_ns, info->elapsed_ns);
	if (info->reason == BCTR_REASON_INTERVAL)
		processes->period_ms = info->interval_ns / NS_PER_MS;
}

void processes_add(struct processes *processes, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	const struct merge_options options = { .on_fold = keep_ended,
					       .context = processes };

	processes->changed = true;
	if (info->reason == BCTR_REASON_WINDOW)
		processes->n_windows++;
	else
		note_dump(processes, info);
	processes->merge = processes->merge ?: merge_new(&options);
	if (!processes->merge)
		bctr_snapshot_free(dump);
	if (!processes->merge || merge_add(processes->merge, dump))
		processes->ended[0].out_of_memory = true;
}

void processes_clear(struct processes *processes)
{
	merge_free(processes->merge);
	for (int by = 0; by < N_RANKS; by++)
		rows_clear(&processes->ended[by]);
	notes_clear(&processes->notes);
	bctr_snapshot_free(processes->events);
	*processes = (struct processes){ .changed = true };
}

static uint64_t patience_ms(uint64_t interval_ms)
{
	return 3 * interval_ms + MS_PER_S;
}

struct drawing {
	struct processes *processes;
	struct picture *picture;
	uint64_t now_ms;
};

static enum status add_to_picture(void *context,
				  const struct bctr_snapshot *dump)
{
	const struct drawing *drawing = context;
	struct processes *processes = drawing->processes;
	struct picture *picture = drawing->picture;
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	double seconds = (double)info->interval_ns / 1e9;
	struct weight weight = { 0 };

	if (notes_gather(&picture->notes, dump))
		picture->out_of_memory = true;
	if (info->reason == BCTR_REASON_EXIT) {
		if (distance(drawing->now_ms, info->time_ms) >=
		    linger_ms(processes)) {
			add_dump(picture->by, picture->ranks, dump, weight);
			return STATUS_OK;
		}
		/*
		 * Spread over the time for which it is kept. A hundred short
		 * processes in a row then show the rate of one, not of all.
		 */
		seconds = MAX(seconds, (double)linger_ms(processes) / MS_PER_S);
		/* It will leave the rates without another dump. */
		processes->changed = true;
	} else if (info->reason == BCTR_REASON_INTERVAL &&
		   processes->newest_ms - info->time_ms >
			   patience_ms(info->interval_ns / NS_PER_MS)) {
		seconds = 0;
		picture->n_silent++;
	} else {
		weight.running = true;
		picture->n_running++;
	}
	weight.per_second = seconds > 0 ? 1 / seconds : 0;
	add_dump(picture->by, picture->ranks, dump, weight);
	rows_add_threads(&picture->threads, dump, weight);
	return STATUS_OK;
}

/* While some process runs, a gauge that only ended ones have is 0. */
static void drop_ended_levels(struct rows *rows)
{
	for (size_t i = 0; i < rows->n; i++)
		if (rows->all[i]->kind == METRIC_GAUGE &&
		    !(rows->all[i]->marks & MARK_RUNNING))
			rows->all[i]->total = 0;
}

void processes_picture(struct processes *processes, struct picture *picture,
		       unsigned int ranks)
{
	struct drawing drawing = { processes, picture,
				   clock_ms(CLOCK_REALTIME) };
	const struct merge *merge = processes->merge;
	const struct bctr_note *note;

	processes->changed = false;
	picture_clear(picture);
	picture->n_dumps = processes->n_dumps;
	picture->longest_ns = processes->longest_ns;
	picture->newest_ms = processes->newest_ms;
	picture->overdue_ms =
		processes->newest_ms + patience_ms(period_ms(processes));
	picture->ranks = ranks | 1;
	for (int by = 0; by < N_RANKS; by++)
		if (picture->ranks & 1u << by)
			rows_add_rows(&picture->by[by], &processes->ended[by]);
	for (size_t i = 0; (note = notes_get(&processes->notes, i)); i++)
		if (notes_add(&picture->notes, note->name, note->text))
			picture->out_of_memory = true;
	if (processes->events)
		rows_add_apart(&picture->by[0], processes->events);
	if (merge) {
		picture->n_ended = merge_true_processes(merge) -
				   merge_counts(merge).running;
		picture->n_runs = merge_counts(merge).runs;
		merge_each(merge, add_to_picture, &drawing);
	}
	for (size_t i = 0; (note = notes_get(&picture->notes, i)); i++) {
		picture->lacks_counts |= !strcmp(note->name, BCTR_NOTE_MISSING);
		picture->is_filtered |= !strcmp(note->name, BCTR_NOTE_FILTER);
	}
	for (int by = 0; by < N_RANKS; by++) {
		rows_find_shares(&picture->by[by]);
		picture->out_of_memory |= picture->by[by].out_of_memory;
	}
	rows_find_shares(&picture->threads);
	if (picture->n_running)
		drop_ended_levels(&picture->by[0]);
}

void picture_clear(struct picture *picture)
{
	for (int by = 0; by < N_RANKS; by++)
		rows_clear(&picture->by[by]);
	rows_clear(&picture->threads);
	notes_clear(&picture->notes);
	*picture = (struct picture){ 0 };
}

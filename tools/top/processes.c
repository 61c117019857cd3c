// SPDX-License-Identifier: MIT
#include "processes.h"
#include "clock.h"

#include <stdlib.h>
#include <sys/param.h>

static uint64_t distance(uint64_t a, uint64_t b)
{
	return MAX(a, b) - MIN(a, b);
}

static uint64_t start_ms(const struct bctr_snapshot_info *info)
{
	return info->time_ms - info->elapsed_ns / NS_PER_MS;
}

/*
 * Pids are reused, and containers use the same ones at once. Of the processes
 * that could have written this next, take the one that started nearest in time.
 */
static struct bctr_snapshot **find_writer(const struct processes *processes,
					  const struct bctr_snapshot_info *next)
{
	struct bctr_snapshot **best = NULL;
	uint64_t nearest = UINT64_MAX;

	for (size_t i = 0; i < processes->n; i++) {
		const struct bctr_snapshot_info *last =
			bctr_snapshot_get_info(processes->latest[i]);
		uint64_t apart = distance(start_ms(last), start_ms(next));

		if (last->pid != next->pid ||
		    last->reason == BCTR_REASON_EXIT ||
		    (next->seq && next->seq <= last->seq) ||
		    next->elapsed_ns < last->elapsed_ns || apart > nearest)
			continue;
		best = &processes->latest[i];
		nearest = apart;
	}
	return best;
}

/* How long a dump at exit goes on adding to the rates. */
static uint64_t linger_ms(const struct processes *processes)
{
	return MAX(processes->period_ms, MS_PER_S);
}

static void retire_ended(struct processes *processes)
{
	uint64_t now = clock_ms(CLOCK_REALTIME);
	size_t kept = 0;

	for (size_t i = 0; i < processes->n; i++) {
		struct bctr_snapshot *dump = processes->latest[i];
		const struct bctr_snapshot_info *info =
			bctr_snapshot_get_info(dump);

		if (info->reason != BCTR_REASON_EXIT ||
		    distance(now, info->time_ms) < linger_ms(processes)) {
			processes->latest[kept++] = dump;
			continue;
		}
		rows_add_dump(&processes->ended, dump, (struct weight){ 0 });
		processes->n_ended++;
		bctr_snapshot_free(dump);
	}
	processes->n = kept;
}

static struct bctr_snapshot **add_process(struct processes *processes)
{
	retire_ended(processes);
	if (processes->n == processes->room) {
		size_t room = 2 * processes->room ?: 16;
		struct bctr_snapshot **larger =
			reallocarray(processes->latest, room,
				     sizeof(struct bctr_snapshot *));

		if (!larger)
			return NULL;
		processes->latest = larger;
		processes->room = room;
	}
	processes->latest[processes->n] = NULL;
	return &processes->latest[processes->n++];
}

void processes_add(struct processes *processes, struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	struct bctr_snapshot **slot;

	processes->changed = true;
	if (info->reason == BCTR_REASON_WINDOW) {
		processes->n_windows++;
		bctr_snapshot_free(dump);
		return;
	}
	processes->n_dumps++;
	processes->newest_ms = MAX(processes->newest_ms, info->time_ms);
	processes->longest_ns = MAX(processes->longest_ns, info->elapsed_ns);
	if (info->reason == BCTR_REASON_INTERVAL)
		processes->period_ms = info->interval_ns / NS_PER_MS;
	slot = find_writer(processes, info) ?: add_process(processes);
	if (!slot) {
		processes->ended.out_of_memory = true;
		bctr_snapshot_free(dump);
		return;
	}
	bctr_snapshot_free(*slot);
	*slot = dump;
}

void processes_clear(struct processes *processes)
{
	for (size_t i = 0; i < processes->n; i++)
		bctr_snapshot_free(processes->latest[i]);
	free(processes->latest);
	rows_clear(&processes->ended);
	*processes = (struct processes){ .changed = true };
}

static uint64_t patience_ms(uint64_t interval_ms)
{
	return 3 * interval_ms + MS_PER_S;
}

static void add_to_picture(const struct processes *processes,
			   const struct bctr_snapshot *dump,
			   struct picture *picture)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	double seconds = (double)info->interval_ns / 1e9;
	struct weight weight = { 0 };

	if (info->reason == BCTR_REASON_EXIT) {
		/*
		 * Spread over the time for which it is kept. A hundred short
		 * processes in a row then show the rate of one, not of all.
		 */
		seconds = MAX(seconds, (double)linger_ms(processes) / MS_PER_S);
		picture->n_ended++;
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
	rows_add_dump(&picture->sums, dump, weight);
	rows_add_threads(&picture->threads, dump, weight);
}

void processes_picture(struct processes *processes, struct picture *picture)
{
	retire_ended(processes);
	picture_clear(picture);
	picture->n_ended = processes->n_ended;
	picture->n_dumps = processes->n_dumps;
	picture->longest_ns = processes->longest_ns;
	picture->newest_ms = processes->newest_ms;
	picture->overdue_ms =
		processes->newest_ms + patience_ms(processes->period_ms);
	rows_add_rows(&picture->sums, &processes->ended);
	for (size_t i = 0; i < processes->n; i++)
		add_to_picture(processes, processes->latest[i], picture);
	rows_find_shares(&picture->sums);
	rows_find_shares(&picture->threads);
	/* Those that linger will leave the rates without another dump. */
	processes->changed = picture->n_ended != processes->n_ended;
}

void picture_clear(struct picture *picture)
{
	rows_clear(&picture->sums);
	rows_clear(&picture->threads);
	*picture = (struct picture){ 0 };
}

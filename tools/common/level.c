// SPDX-License-Identifier: MIT
#include "tools/common/level.h"
#include "tools/common/command.h"

#include <sys/param.h>

/* Far from overflow, whatever a file says. */
#define LATEST_NS (INT64_MAX / 4)

static struct life life_of(const struct bctr_snapshot *dump)
{
	const struct bctr_snapshot_info *info = bctr_snapshot_get_info(dump);
	int64_t end_ns = MIN(info->time_ms, LATEST_NS / NS_PER_MS) * NS_PER_MS;

	return (struct life){
		.start_ns = end_ns - (int64_t)MIN(info->elapsed_ns, LATEST_NS),
		.end_ns = end_ns,
		.pid = info->pid,
		.was_abrupt = bctr_snapshot_find_note(dump, BCTR_NOTE_ENDING),
	};
}

/* Starts are known to a millisecond, and within one a parent's pid is lower. */
static bool is_younger(const struct life *a, const struct life *b)
{
	int64_t after_ns = a->start_ns - b->start_ns;

	if (a->pid == b->pid)
		return after_ns >= 0;
	return after_ns > (a->pid > b->pid ? -1 : 1) * (int64_t)NS_PER_MS;
}

/* Where the clocks cannot tell, a parent is taken to outlive its workers. */
static bool outlives_elder(const struct life *young, const struct life *old)
{
	return young->pid == old->pid || young->start_ns > old->end_ns ||
	       (!young->was_abrupt && young->end_ns > old->end_ns);
}

static bool ends_later(const struct life *a, const struct life *b)
{
	return is_younger(a, b) ? outlives_elder(a, b) : !outlives_elder(b, a);
}

void level_add(struct level *level, const struct metric *gauge,
	       const struct bctr_snapshot *part)
{
	int64_t peak = gauge->total + gauge->below_peak;
	struct life life;

	/* Else a sum of debts would seem to have had a peak. */
	if (gauge->below_peak || is_exit(part)) {
		level->peak = level->has_peak ? MAX(level->peak, peak) : peak;
		level->has_peak = true;
	}
	if (!is_exit(part)) {
		level->has_running = true;
		level->running += gauge->total;
		level->running_age_ns =
			MAX(level->running_age_ns, gauge->age_ns);
		return;
	}
	life = life_of(part);
	if (level->has_last && !ends_later(&life, &level->life))
		return;
	level->has_last = true;
	level->life = life;
	level->last = gauge->total;
	level->last_age_ns = gauge->age_ns;
}

void level_get(const struct level *level, bool is_over, struct metric *gauge)
{
	is_over &= !level->has_running;
	gauge->total = is_over ? level->last : level->running;
	gauge->age_ns = is_over ? level->last_age_ns : level->running_age_ns;
	gauge->below_peak = 0;
	if (level->has_peak && level->peak > (int64_t)gauge->total)
		gauge->below_peak = level->peak - gauge->total;
}

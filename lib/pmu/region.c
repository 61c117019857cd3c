// SPDX-License-Identifier: MIT
/* Regions: one thread's own group of events, read around pieces of code. */
#include "lib/base/error.h"
#include "lib/core/process.h"
#include "lib/pmu/direct.h"
#include "lib/pmu/pmu.h"

#include <stdlib.h>

#define WHY_UNSCALED \
	"it began to take turns with other events during a pass, which could not be scaled; ask for fewer"

#define WHY_FOREIGN \
	"the kernel refuses it for that process; run as the process's user, or grant CAP_PERFMON"

struct bctr_region {
	pid_t followed; /* or 0 for its owner alone */
	uint32_t owner;
	int failure; /* why the events are closed, until a pass begins */
	unsigned int forks;
	bool begun, began_direct, was_direct, hybrid;
	size_t n_events, n_open;
	struct descriptor descriptors[BCTR_MAX_EVENTS];
	struct direct_reader direct;
	struct group_reading start, end;
	struct bctr_event rows[BCTR_MAX_EVENTS];
	struct event events[BCTR_MAX_EVENTS];
};

/* Unlike a pthread_t, it is not handed on to a later thread. */
static THREAD_LOCAL uint32_t own_number;
static _Atomic uint32_t last_number;

/* For a top-down metric, rdpmc gives packed fractions and not a count. */
static bool has_counters_only(const struct bctr_region *region)
{
	for (size_t i = 0; i < region->n_events; i++) {
		const struct event_code *code = &region->events[i].code;

		if (!region->events[i].error &&
		    (!bctr_is_hardware(code) || bctr_is_share_of_slots(code)))
			return false;
	}
	return true;
}

/* Returns what bctr_group_open() does. */
static int open_events(struct bctr_region *region)
{
	int opened = -1;

	if (region->followed)
		return bctr_group_open(region->events, region->n_events,
				       region->followed, OPEN_TO_FOLLOW,
				       region->descriptors);
	/* After a move to another kind of core, a direct read could trap. */
	if (has_counters_only(region) && !region->hybrid)
		opened = bctr_group_open(region->events, region->n_events, 0,
					 OPEN_TO_READ_DIRECTLY,
					 region->descriptors);
	if (opened < 0)
		return bctr_group_open(region->events, region->n_events, 0,
				       OPEN_TO_COUNT, region->descriptors);
	bctr_direct_open(&region->direct, region->descriptors, opened);
	return opened;
}

static void set_status(struct bctr_event *row, const struct event *event,
		       enum bctr_event_status status, const char *why)
{
	row->status = status;
	row->why = why ?: event->why[0] ? event->why : NULL;
}

static int set_up_region(struct bctr_region *region, const char *list)
{
	int err = bctr_events_parse(list, region->events, &region->n_events);
	int opened;

	if (err)
		return err;
	if (!region->n_events)
		return bctr_fail(EINVAL, "the list of events is empty");
	bctr_group_probe(region->events, region->n_events);
	region->owner = own_number = own_number ?: ++last_number;
	region->forks = bctr_process.forks;
	region->hybrid = bctr_cores_are_hybrid();
	opened = open_events(region);
	if (lacks_descriptors(opened) && bctr_pmu_close_dead())
		opened = open_events(region);
	if (opened == -ESRCH)
		return bctr_fail(ESRCH, "there is no thread %d",
				 region->followed);
	region->n_open = opened < 0 ? 0 : opened;
	for (size_t i = 0; i < region->n_events; i++) {
		struct event *event = &region->events[i];

		if (opened < 0 && !event->error)
			bctr_event_refuse(event, -opened, "%s",
					  region->followed &&
							  opened == -EACCES ?
						  WHY_FOREIGN :
						  bctr_thread_failure(opened));
		bctr_event_make_unique(region->events, i);
		region->rows[i].size = sizeof(region->rows[i]);
		region->rows[i].name = event->name;
		set_status(&region->rows[i], event,
			   event->error ? BCTR_EVENT_UNAVAILABLE :
					  BCTR_EVENT_OK,
			   NULL);
	}
	return 0;
}

static int make_region(pid_t followed, const char *list,
		       struct bctr_region **result)
{
	int err, cancel;

	if (!result)
		return bctr_fail_null("the place for the region");
	*result = calloc(1, sizeof(**result));
	if (!*result)
		return bctr_fail_memory("a region");
	(*result)->followed = followed;
	(*result)->begun = followed;
	cancel = forbid_cancel();
	err = set_up_region(*result, list);
	restore_cancel(cancel);
	if (err) {
		free(*result);
		*result = NULL;
	}
	return err;
}

int bctr_region_new(const char *list, struct bctr_region **result)
{
	bctr_first_use();
	return make_region(0, list, result);
}

int bctr_region_follow(int32_t tid, const char *list,
		       struct bctr_region **result)
{
	if (result)
		*result = NULL;
	if (tid <= 0)
		return bctr_fail(EINVAL, "%d is not a thread's id", tid);
	return make_region(tid, list, result);
}

static void close_events(struct bctr_region *region)
{
	bctr_direct_close(&region->direct);
	bctr_group_close(region->descriptors, region->n_open);
	region->n_open = 0;
}

void bctr_region_free(struct bctr_region *region)
{
	if (!region)
		return;
	/* A child inherits the descriptors, but not the pages. */
	if (region->forks == bctr_process.forks)
		close_events(region);
	else
		bctr_group_close_inherited(region->descriptors, region->n_open);
	free(region);
}

static int check_caller(const struct bctr_region *region)
{
	if (!region)
		return bctr_fail_null("the region");
	if (region->owner != own_number || region->forks != bctr_process.forks)
		return bctr_fail(
			EPERM, "a region is only for the thread that made it");
	return 0;
}

static inline void read_events(struct bctr_region *region,
			       struct group_reading *reading)
{
	region->was_direct = region->direct.n &&
			     bctr_direct_read(&region->direct, reading);
	if (region->was_direct || !region->n_open)
		return;
	region->failure =
		bctr_group_read(region->descriptors, region->n_open, reading);
	if (region->failure)
		close_events(region);
}

static void reopen(struct bctr_region *region)
{
	int opened = open_events(region);

	region->failure = opened < 0 ? opened : 0;
	region->n_open = opened < 0 ? 0 : opened;
	read_events(region, &region->start);
}

int bctr_region_begin(struct bctr_region *region)
{
	int err = check_caller(region);

	if (err)
		return err;
	read_events(region, &region->start);
	if (region->failure)
		reopen(region);
	region->begun = true;
	region->began_direct = region->was_direct;
	return 0;
}

static void record(struct bctr_region *region, size_t i, uint64_t count,
		   uint64_t enabled_ns, uint64_t running_ns)
{
	const struct event *event = &region->events[i];
	struct bctr_event *row = &region->rows[i];

	bool only_scaled = running_ns && !region->hybrid &&
			   !region->began_direct;

	if (running_ns < enabled_ns && only_scaled) {
		count = scale_count(count, enabled_ns, running_ns);
		if (row->status == BCTR_EVENT_OK)
			set_status(row, event, BCTR_EVENT_SCALED, WHY_SCALED);
	} else if (running_ns < enabled_ns) {
		/*
		 * A direct read has no times of its own, so no scale is known.
		 */
		set_status(row, event, BCTR_EVENT_PARTIAL,
			   region->hybrid ? WHY_HYBRID :
			   running_ns	  ? WHY_UNSCALED :
					    WHY_NEVER_RAN);
	}
	row->delta = count;
	row->total += count;
	if (row->status >= BCTR_EVENT_PARTIAL)
		row->status = row->total ? BCTR_EVENT_PARTIAL :
					   BCTR_EVENT_UNAVAILABLE;
}

static void record_loss(struct bctr_region *region)
{
	for (size_t i = 0; i < region->n_events; i++) {
		if (region->events[i].error)
			continue;
		set_status(&region->rows[i], &region->events[i],
			   BCTR_EVENT_PARTIAL,
			   bctr_thread_failure(region->failure));
		record(region, i, 0, 0, 0);
	}
}

int bctr_region_end(struct bctr_region *region)
{
	const struct group_reading *start, *end;
	int err = check_caller(region);

	if (err)
		return err;
	if (!region->begun)
		return bctr_fail(EINVAL, "the region has not begun");
	read_events(region, &region->end);
	region->begun = region->followed;
	if (region->failure)
		record_loss(region);
	start = &region->start;
	end = &region->end;
	for (size_t i = 0, member = 0; member < region->n_open; i++) {
		if (region->events[i].error)
			continue;
		record(region, i,
		       in_own_unit(&region->events[i],
				   end->counts[member] - start->counts[member]),
		       end->enabled_ns - start->enabled_ns,
		       end->running_ns - start->running_ns);
		member++;
	}
	if (region->followed)
		region->start = region->end;
	return 0;
}

const struct bctr_event *bctr_region_event(const struct bctr_region *region,
					   size_t index)
{
	return region && index < region->n_events ? &region->rows[index] : NULL;
}

int bctr_region_is_direct(const struct bctr_region *region)
{
	return region && region->was_direct;
}

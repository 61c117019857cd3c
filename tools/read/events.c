// SPDX-License-Identifier: MIT
#include "tools/read/events.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>

/* Up to a comma that is not within braces, nor a PMU's slashes. */
static size_t group_length(const char *list)
{
	bool in_braces = false, in_slashes = false;
	size_t n = 0;

	for (; list[n] && (list[n] != ',' || in_braces || in_slashes); n++) {
		in_braces = list[n] == '{' || (in_braces && list[n] != '}');
		in_slashes ^= list[n] == '/';
	}
	return n;
}

static int open_group(struct events *events, int32_t tid, const char *list,
		      size_t length)
{
	struct bctr_region **regions =
		reallocarray(events->regions, events->n_regions + 1,
			     sizeof(struct bctr_region *));
	char *group = strndup(list, length);
	int result;

	events->regions = regions ?: events->regions;
	result = regions && group ?
			 bctr_region_follow(tid, group,
					    &regions[events->n_regions]) :
			 (int)fail("out of memory");
	events->n_regions += !result;
	free(group);
	return result;
}

static enum status open_thread(struct events *events, int32_t tid,
			       const char *list)
{
	size_t before = events->n_regions;
	int result = 0;

	while (!result && *list) {
		size_t length = group_length(list);

		if (length > strspn(list, " \t"))
			result = open_group(events, tid, list, length);
		list += length + !!list[length];
	}
	if (!result)
		events->n_groups = events->n_regions - before;
	while (result && events->n_regions > before)
		bctr_region_free(events->regions[--events->n_regions]);
	return outside_status(result == -ESRCH ? 0 : result);
}

/* All are listed first, so none inherits events and then gets its own too. */
static enum status open_all(struct events *events, const char *list,
			    const struct family *family)
{
	int32_t **tids = calloc(family->n_members + 1, sizeof(*tids));
	enum status status = tids ? STATUS_OK : fail("out of memory");

	for (size_t i = 0; tids && i < family->n_members; i++) {
		char folder[32];

		snprintf(folder, sizeof(folder), "/proc/%d/task",
			 family->members[i].entry.pid);
		tids[i] = proc_list(folder);
		if (!tids[i] && errno != ENOENT && errno != ESRCH)
			status = fail("cannot list %s: %s", folder,
				      strerror(errno));
	}
	for (size_t i = 0; tids && i < family->n_members; i++) {
		for (const int32_t *tid = tids[i]; !status && tid && *tid;
		     tid++)
			status = open_thread(events, *tid, list);
		free(tids[i]);
	}
	free(tids);
	return status;
}

enum status events_open(struct events *events, const char *list,
			const struct family *family)
{
	struct rlimit limit;
	enum status status;

	if (!list)
		return STATUS_OK;
	/* Each event takes a descriptor for each thread. */
	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
	status = open_all(events, list, family);
	if (!status && !events->n_regions)
		report("warning: process %d has ended, so there are no events to count",
		       family->pid);
	return status;
}

static struct bctr_event sum_over_threads(const struct events *events,
					  size_t group, size_t index)
{
	struct bctr_event sum =
		*bctr_region_event(events->regions[group], index);
	bool counted = sum.status != BCTR_EVENT_UNAVAILABLE;

	for (size_t i = group + events->n_groups; i < events->n_regions;
	     i += events->n_groups) {
		const struct bctr_event *part =
			bctr_region_event(events->regions[i], index);

		counted |= part->status != BCTR_EVENT_UNAVAILABLE;
		sum.total += part->total;
		sum.delta += part->delta;
		sum.why = part->status > sum.status ? part->why : sum.why;
		sum.status = MAX(sum.status, part->status);
	}
	if (counted)
		sum.status = MIN(sum.status, BCTR_EVENT_PARTIAL);
	return sum;
}

/* The list may repeat a name, or the family count that event itself. */
static int add_event(struct bctr_snapshot *to, struct bctr_event event)
{
	const char *asked = event.name;
	char name[256];

	for (int n = 2; bctr_snapshot_find_event(to, event.name); n++) {
		snprintf(name, sizeof(name), "%s#%d", asked, n);
		event.name = name;
	}
	return bctr_snapshot_add_event(to, &event);
}

enum status events_read(struct events *events, struct bctr_snapshot *to)
{
	int err = 0;

	for (size_t i = 0; !err && i < events->n_regions; i++)
		err = bctr_region_end(events->regions[i]);
	for (size_t group = 0; group < events->n_groups; group++)
		for (size_t i = 0;
		     !err && bctr_region_event(events->regions[group], i); i++)
			err = add_event(to, sum_over_threads(events, group, i));
	return outside_status(err);
}

void events_close(struct events *events)
{
	while (events->n_regions)
		bctr_region_free(events->regions[--events->n_regions]);
	free(events->regions);
}

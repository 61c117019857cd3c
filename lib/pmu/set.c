// SPDX-License-Identifier: MIT
/* Adding to the process's events. */
#include "lib/base/error.h"
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/pmu/group.h"
#include "lib/pmu/pmu.h"

#include <benchctr/counter.h>
#include <stdlib.h>
#include <string.h>

struct event_set bctr_event_set;

/* Guards appending. Nothing nests inside it. */
static pthread_mutex_t set_lock = PTHREAD_MUTEX_INITIALIZER;

void bctr_event_set_after_fork(void)
{
	set_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_native_after_fork();
}

static bool is_same_event(const struct event *kept, const struct event *asked)
{
	size_t length = strlen(asked->name);

	/* A lack of descriptors may have passed, so that one is tried anew. */
	return kept->error != -EMFILE &&
	       /* name= can give two events one name. */
	       kept->code.type == asked->code.type &&
	       kept->code.config == asked->code.config &&
	       kept->code.config1 == asked->code.config1 &&
	       kept->code.config2 == asked->code.config2 &&
	       !strncmp(kept->name, asked->name, length) &&
	       (!kept->name[length] || kept->name[length] == '#');
}

/* Whether the first `among` events of the set hold this very group. */
static bool has_group(const struct event *group, size_t length, size_t among)
{
	const struct event *kept = bctr_event_set.events;

	for (size_t at = 0, n; at < among; at += n) {
		size_t same = 0;

		n = bctr_group_length(kept + at, among - at);
		while (n == length && same < n &&
		       is_same_event(&kept[at + same], &group[same]))
			same++;
		if (same == length)
			return true;
	}
	return false;
}

/* Expects set_lock. */
static int append(const struct event *events, size_t n)
{
	size_t before = events_in_use(), end = before;

	for (size_t at = 0, length; at < n; at += length) {
		length = bctr_group_length(events + at, n - at);
		if (has_group(events + at, length, before))
			continue;
		if (end + length > BCTR_MAX_EVENTS)
			return bctr_fail(
				E2BIG,
				"from \"%.60s\" on, events are beyond the limit of %d",
				events[at].name, BCTR_MAX_EVENTS);
		for (size_t i = 0; i < length; i++) {
			bctr_event_set.events[end] = events[at + i];
			bctr_event_make_unique(bctr_event_set.events, end++);
		}
		/* Publishes the group. Pairs with events_in_use(). */
		store_release(&bctr_event_set.n, end);
	}
	return 0;
}

static int add_event_list(const char *list, struct event *events,
			  bool only_bad_names)
{
	size_t n;
	int failure, err = bctr_events_parse(list, events, &n);

	for (size_t at = 0, length; at < n; at += length) {
		length = bctr_group_length(events + at, n - at);
		bctr_group_probe(events + at, length);
	}
	atomic_store(&bctr_event_set.hybrid, bctr_cores_are_hybrid());
	pthread_mutex_lock(&set_lock);
	err = append(events, n) ?: err;
	pthread_mutex_unlock(&set_lock);
	if (!bctr_events_fit_twice(bctr_event_set.events, events_in_use()))
		atomic_store(&bctr_event_set.crowded, true);
	bctr_pmu_close_dead();
	failure = bctr_pmu_refresh();
	bctr_pmu_open_shares();

	for (size_t i = 0; !err && i < n; i++)
		if (only_bad_names ? events[i].error == -EINVAL :
				     events[i].error)
			err = bctr_fail(-events[i].error, "%.50s: %s",
					events[i].name, events[i].why);
	/* Other shortfalls show in the status alone. */
	if (err || !lacks_descriptors(failure) || only_bad_names)
		return err;
	return bctr_fail(EMFILE, "%s", bctr_thread_failure(failure));
}

int bctr_pmu_add(const char *list, bool only_bad_names)
{
	struct event *events = calloc(BCTR_MAX_EVENTS, sizeof(*events));
	int cancel = forbid_cancel();
	int err = events ? add_event_list(list, events, only_bad_names) :
			   bctr_fail_memory("events");

	free(events);
	restore_cancel(cancel);
	return err;
}

int bctr_events_add(const char *list)
{
	int err;

	/* If this fails, the caller only goes without a share. */
	bctr_thread_attach();
	err = bctr_pmu_add(list, false);
	run_hooks(needs_sampling);
	return err;
}

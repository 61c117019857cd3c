// SPDX-License-Identifier: MIT
/*
 * The list of gauges. Its lock is dropped round each callback, which may take
 * the host's locks; a count of users keeps the gauge in the list meanwhile.
 */
#include "lib/snapshot/gauge.h"
#include "lib/core/error.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/init.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/gauge.h>
#include <stdlib.h>
#include <string.h>

struct gauge {
	struct gauge *_Atomic next; /* one store changes the list, for fork */
	bctr_gauge_fn sample;
	void *arg;
	unsigned int users;
	bool leaving;
	const char *name;
	char group[];
};

/* Guards the list, `users` and `leaving`. Nothing nests inside it. */
static pthread_mutex_t gauge_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gauge_unused = PTHREAD_COND_INITIALIZER;
static struct gauge *_Atomic gauges;

static THREAD_LOCAL bool in_callback;

/* Expects gauge_lock. Returns the link to the gauge, or the last link. */
static struct gauge *_Atomic *find_link(const char *group, const char *name)
{
	struct gauge *_Atomic *link = &gauges;

	for (struct gauge *gauge; (gauge = *link); link = &gauge->next)
		if (!gauge->leaving && !strcmp(gauge->name, name) &&
		    !strcmp(gauge->group, group))
			break;
	return link;
}

int bctr_gauge_register(const char *group, const char *name,
			bctr_gauge_fn sample, void *arg)
{
	int err = bctr_check_pair(group, name);
	struct gauge *_Atomic *link;
	struct gauge *gauge;
	char *name_copy;

	if (err)
		return err;
	if (!sample)
		return bctr_fail_null("the gauge's callback");
	bctr_first_use();
	if (bctr_group_is_off(group))
		return 0;
	gauge = calloc(1, sizeof(*gauge) + strlen(group) + strlen(name) + 2);
	if (!gauge)
		return bctr_fail_memory("a gauge");
	name_copy = stpcpy(gauge->group, group) + 1;
	gauge->name = memcpy(name_copy, name, strlen(name) + 1);
	gauge->sample = sample;
	gauge->arg = arg;

	pthread_mutex_lock(&gauge_lock);
	link = find_link(group, name);
	if (*link)
		err = bctr_fail(EEXIST,
				"the gauge \"%.40s/%.60s\" exists already",
				group, name);
	else
		*link = gauge;
	pthread_mutex_unlock(&gauge_lock);
	if (err)
		free(gauge);
	return err;
}

/* Expects gauge_lock, and drops it while it waits. */
static void unlink_when_unused(struct gauge *gauge)
{
	struct gauge *_Atomic *link = &gauges;
	int cancel = forbid_cancel();

	gauge->leaving = true;
	while (gauge->users)
		pthread_cond_wait(&gauge_unused, &gauge_lock);
	while (*link != gauge)
		link = &(*link)->next;
	*link = gauge->next;
	restore_cancel(cancel);
}

int bctr_gauge_unregister(const char *group, const char *name)
{
	int err = bctr_check_pair(group, name);
	struct gauge *gauge;

	bctr_first_use();
	if (err || bctr_group_is_off(group))
		return err;
	if (in_callback)
		return bctr_fail(
			EDEADLK,
			"a gauge's callback cannot unregister a gauge");
	pthread_mutex_lock(&gauge_lock);
	gauge = *find_link(group, name);
	if (gauge)
		unlink_when_unused(gauge);
	pthread_mutex_unlock(&gauge_lock);
	if (!gauge)
		return bctr_fail(ENOENT, "there is no gauge \"%.40s/%.60s\"",
				 group, name);
	free(gauge);
	return 0;
}

static int sample_one(const struct gauge *gauge, struct bctr_snapshot *snapshot)
{
	struct bctr_gauge row = { .group = gauge->group, .name = gauge->name };

	in_callback = true;
	row.value = gauge->sample(gauge->arg);
	in_callback = false;
	return bctr_snapshot_append_gauge(snapshot, &row);
}

int bctr_gauges_sample(struct bctr_snapshot *snapshot)
{
	int err = 0;

	if (in_callback)
		return bctr_fail(EDEADLK,
				 "a gauge's callback cannot take a snapshot");
	pthread_mutex_lock(&gauge_lock);
	for (struct gauge *gauge = gauges; gauge && !err; gauge = gauge->next) {
		if (gauge->leaving)
			continue;
		gauge->users++;
		pthread_mutex_unlock(&gauge_lock);
		err = sample_one(gauge, snapshot);
		pthread_mutex_lock(&gauge_lock);
		if (gauge->users && --gauge->users == 0 && gauge->leaving)
			pthread_cond_broadcast(&gauge_unused);
	}
	pthread_mutex_unlock(&gauge_lock);
	return err;
}

void bctr_gauges_after_fork(void)
{
	gauge_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	gauge_unused = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	for (struct gauge *gauge = gauges; gauge; gauge = gauge->next)
		gauge->users = 0;
}

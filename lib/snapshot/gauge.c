// SPDX-License-Identifier: MIT
/*
 * The list of gauges. Its lock is dropped round each callback, which may take
 * the host's locks; a count of users keeps the gauge in the list meanwhile.
 */
#include "lib/snapshot/gauge.h"
#include "lib/base/error.h"
#include "lib/core/hooks.h"
#include "lib/core/name.h"
#include "lib/core/process.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/gauge.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 8192

struct gauge {
	struct gauge *_Atomic next; /* one store changes the list, for fork */
	struct gauge *_Atomic *link; /* that points to it */
	struct gauge *next_in_bucket;
	bctr_gauge_fn sample;
	void *arg;
	unsigned int users;
	bool leaving;
	const char *name;
	char group[];
};

/* Guards the lists, `users` and `leaving`. Nothing nests inside it. */
static pthread_mutex_t gauge_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t gauge_unused = PTHREAD_COND_INITIALIZER;
static struct gauge *_Atomic gauges, *_Atomic *last_link = &gauges;
static struct gauge *buckets[BUCKETS]; /* those not leaving, by name */

static THREAD_LOCAL bool in_callback;

static struct gauge **bucket_of(const char *group, const char *name)
{
	return &buckets[bctr_hash_names(group, name, NULL) % BUCKETS];
}

/* Expects gauge_lock. Returns its place in its bucket, or the place for it. */
static struct gauge **find_place(const char *group, const char *name)
{
	struct gauge **place = bucket_of(group, name);

	while (*place && (strcmp((*place)->name, name) != 0 ||
			  strcmp((*place)->group, group) != 0))
		place = &(*place)->next_in_bucket;
	return place;
}

/* Expects gauge_lock. The list comes first: a child mends the rest from it. */
static void append(struct gauge *gauge)
{
	*last_link = gauge;
	gauge->link = last_link;
	last_link = &gauge->next;
	gauge->next_in_bucket = NULL;
	if (!gauge->leaving)
		*find_place(gauge->group, gauge->name) = gauge;
}

int bctr_gauge_register(const char *group, const char *name,
			bctr_gauge_fn sample, void *arg)
{
	int err = bctr_check_pair(group, name);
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
	if (*find_place(group, name))
		err = bctr_fail(EEXIST,
				"the gauge \"%.40s/%.60s\" exists already",
				group, name);
	else
		append(gauge);
	pthread_mutex_unlock(&gauge_lock);
	if (err)
		free(gauge);
	return err;
}

/* Expects gauge_lock, and drops it while it waits. */
static void unlink_when_unused(struct gauge *gauge)
{
	int cancel = forbid_cancel();

	gauge->leaving = true;
	*find_place(gauge->group, gauge->name) = gauge->next_in_bucket;
	while (gauge->users)
		pthread_cond_wait(&gauge_unused, &gauge_lock);
	*gauge->link = gauge->next;
	if (gauge->next)
		gauge->next->link = gauge->link;
	else
		last_link = gauge->link;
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
	gauge = *find_place(group, name);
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

static void after_fork(void)
{
	gauge_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	gauge_unused = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
	for (struct gauge *gauge = gauges; gauge; gauge = gauge->next) {
		gauge->users = 0;
		*bucket_of(gauge->group, gauge->name) = NULL;
	}
	last_link = &gauges;
	while (*last_link)
		append(*last_link);
}

HOOK_INTO_CORE(.after_fork = after_fork)

// SPDX-License-Identifier: MIT
/* Gauges, by id and by name. Some are set, and some have a callback. */
#include "lib/gauge/gauge.h"
#include "lib/base/error.h"
#include "lib/core/hooks.h"
#include "lib/core/name.h"
#include "lib/core/names.h"
#include "lib/core/process.h"
#include "lib/core/root.h"

#include <stdlib.h>
#include <string.h>

#define BUCKETS 8192
#define GAUGES_PER_CHUNK 512

/* Guards additions, and the buckets. malloc nests inside it. */
static pthread_mutex_t gauge_lock = PTHREAD_MUTEX_INITIALIZER;
static struct gauge **gauge_chunks[(BCTR_MAX_GAUGES + 1) / GAUGES_PER_CHUNK];
static struct gauge **gauge_buckets;
static _Atomic bctr_gauge_id last_id;

/* A copy for readers outside. A child could not rely on it: it is shared. */
static struct room shown = { .about.role = ROOM_GAUGES };

static bool make_room_for_gauge(bctr_gauge_id id)
{
	size_t size = (id + 1) * sizeof(struct store_gauge);
	sigset_t saved;
	bool has_room;

	if (size <= shown.mapped[PART_SLOTS])
		return true;
	lock_masked(&bctr_room_lock, &saved);
	has_room = bctr_room_extend(&shown, min_size(2 * size, PART_SPAN));
	unlock_masked(&bctr_room_lock, &saved);
	return has_room;
}

/* Again if it has changed meanwhile, or an older value could be the last. */
static void show(struct gauge *gauge)
{
	struct store_gauge *to = (struct store_gauge *)shown.start + gauge->id;
	int64_t value, peak;

	store_relaxed(&to->sampled_ns, load_relaxed(&gauge->sampled_ns));
	do {
		value = gauge->value;
		peak = gauge->peak;
		store_relaxed(&to->peak, peak);
		to->value = value;
	} while (value != gauge->value || peak != gauge->peak);
	/* After the value. Pairs with readers outside. */
	store_release(&to->has_value, true);
}

bctr_gauge_id bctr_last_gauge(void)
{
	/* Before the gauges are read. Pairs with append_gauge(). */
	return load_acquire(&last_id);
}

struct gauge *bctr_gauge(bctr_gauge_id id)
{
	return gauge_chunks[id / GAUGES_PER_CHUNK][id % GAUGES_PER_CHUNK];
}

/* Its place in its bucket, or the place for it. */
static struct gauge **find_place(const char *group, const char *name)
{
	struct gauge **place =
		&gauge_buckets[bctr_hash_names(group, name, NULL) % BUCKETS];

	while (*place && (strcmp((*place)->name, name) != 0 ||
			  strcmp((*place)->group, group) != 0))
		place = &(*place)->next_in_bucket;
	return place;
}

static int append_gauge(const char *group, const char *name)
{
	bctr_gauge_id id = load_relaxed(&last_id) + 1;
	struct gauge ***chunk, *gauge;
	struct store_name *names;

	if (id > BCTR_MAX_GAUGES)
		return bctr_fail(ENOSPC, "there are %u gauges already",
				 BCTR_MAX_GAUGES);
	chunk = &gauge_chunks[id / GAUGES_PER_CHUNK];
	*chunk = *chunk ?: calloc(GAUGES_PER_CHUNK, sizeof(struct gauge *));
	gauge = *chunk && make_room_for_gauge(id) ? calloc(1, sizeof(*gauge)) :
						    NULL;
	names = gauge ? bctr_names_add(NAME_GAUGE, 0, group, name) : NULL;
	if (!names) {
		free(gauge);
		return bctr_fail_memory("a gauge");
	}
	bctr_names_publish(names, id);
	gauge->group = names->text;
	gauge->name = second_text(names);
	gauge->id = id;
	gauge->peak = INT64_MIN;
	(*chunk)[id % GAUGES_PER_CHUNK] = gauge;
	/* Publishes the gauge. Pairs with bctr_last_gauge(). */
	store_release(&last_id, id);
	*find_place(group, name) = gauge;
	return 0;
}

/* *gauge is NULL after an error, and if the group is switched off. */
static int find_gauge(const char *group, const char *name, bool may_add,
		      struct gauge **gauge)
{
	int err = bctr_check_pair(group, name);

	*gauge = NULL;
	bctr_first_use();
	if (err || bctr_group_is_off(group))
		return err;
	pthread_mutex_lock(&gauge_lock);
	gauge_buckets = gauge_buckets ?:
					calloc(BUCKETS, sizeof(struct gauge *));
	if (!gauge_buckets)
		err = bctr_fail_memory("a gauge");
	else if (!*find_place(group, name))
		err = may_add ? append_gauge(group, name) : -ENOENT;
	if (!err)
		*gauge = *find_place(group, name);
	pthread_mutex_unlock(&gauge_lock);
	return err;
}

static void note_level(struct gauge *gauge, int64_t level, uint64_t sampled_ns)
{
	int64_t peak = load_relaxed(&gauge->peak);

	while (level > peak &&
	       !atomic_compare_exchange_weak(&gauge->peak, &peak, level))
		;
	store_relaxed(&gauge->sampled_ns, sampled_ns);
	/* Publishes the first value. Pairs with bctr_snapshot_add_gauges(). */
	store_release(&gauge->has_value, true);
	show(gauge);
}

static struct gauge *known(bctr_gauge_id id)
{
	return id && id <= bctr_last_gauge() ? bctr_gauge(id) : NULL;
}

void bctr_gauge_set(bctr_gauge_id id, int64_t value)
{
	struct gauge *gauge = known(id);

	if (!gauge)
		return;
	store_relaxed(&gauge->value, value);
	note_level(gauge, value, 0);
}

void bctr_gauge_add(bctr_gauge_id id, int64_t amount)
{
	struct gauge *gauge = known(id);

	if (gauge)
		note_level(gauge,
			   (uint64_t)atomic_fetch_add(&gauge->value, amount) +
				   amount,
			   0);
}

static int exists_already(const struct gauge *gauge)
{
	return bctr_fail(EEXIST,
			 "the gauge \"%.40s/%.60s\" has a callback already",
			 gauge->group, gauge->name);
}

int bctr_gauge_new(const char *group, const char *name, bctr_gauge_id *id)
{
	struct gauge *gauge = NULL;
	int err = id ? find_gauge(group, name, true, &gauge) :
		       bctr_fail_null("the place for the id");

	if (gauge && bctr_callback_is_open(&gauge->callback))
		err = exists_already(gauge);
	if (id)
		*id = gauge && !err ? gauge->id : 0;
	if (gauge && !err)
		bctr_gauge_add(gauge->id, 0);
	return bctr_note_refusal(err);
}

static void sample_gauge(struct callback *callback, bool is_last)
{
	int64_t value = ((bctr_gauge_fn)callback->function)(callback->arg);
	struct gauge *gauge = callback->subject;

	store_relaxed(&gauge->value, value);
	note_level(gauge, value, is_last ? 0 : clock_ns(CLOCK_MONOTONIC));
}

int bctr_gauge_register(const char *group, const char *name,
			bctr_gauge_fn function, void *arg)
{
	struct gauge *gauge = NULL;
	int err = function ? find_gauge(group, name, true, &gauge) :
			     bctr_fail_null("the gauge's callback");

	if (gauge)
		err = bctr_callback_add(
			&(struct callback){ sample_gauge,
					    (any_function)function, arg, gauge,
					    .siblings = &gauge->callback,
					    .kind = CALLBACK_GAUGE },
			true);
	/* Nothing is lost where the same callback comes twice. */
	if (gauge && err == -EALREADY)
		return exists_already(gauge);
	return bctr_note_refusal(
		gauge && err == -EEXIST ? exists_already(gauge) : err);
}

int bctr_gauge_unregister(const char *group, const char *name)
{
	struct gauge *gauge;
	int err = find_gauge(group, name, false, &gauge);

	if (gauge && bctr_in_callback())
		return bctr_fail(EDEADLK,
				 "a callback cannot unregister a gauge");
	if (gauge && !bctr_callbacks_remove(
			     &(struct callback){ .siblings = &gauge->callback },
			     bctr_callback_listeners))
		err = -ENOENT;
	if (err == -ENOENT)
		bctr_explain(
			"there is no gauge \"%.40s/%.60s\" with a callback",
			group, name);
	return err;
}

/* A child has its parent's levels, but not their history. */
static void gauges_after_fork(void)
{
	gauge_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	for (bctr_gauge_id id = 1; id <= last_id; id++) {
		struct gauge *gauge = bctr_gauge(id);

		if (gauge->peak > gauge->value)
			gauge->peak = gauge->value;
		if (gauge->has_value)
			show(gauge);
		/* The fork may have come inside append_gauge(). */
		if (id == last_id)
			*find_place(gauge->group, gauge->name) = gauge;
	}
}

HOOK_INTO_CORE(.after_fork = gauges_after_fork)

// SPDX-License-Identifier: MIT
/* Baselines: a stopwatch, which keeps totals and makes no rows until read. */
#include "lib/base/error.h"
#include "lib/core/process.h"
#include "lib/core/thread.h"
#include "lib/snapshot/reading.h"

#include <benchctr/counter.h>
#include <stdlib.h>
#include <string.h>

struct bctr_baseline {
	struct bctr_snapshot_options options;
	uint64_t serial; /* of its thread; 0 if it covers all */
	/*
	 * Where the totals would have started, had it never paused. While it is
	 * paused, the deltas. So each is the totals less the other.
	 */
	struct totals kept;
	unsigned int forks; /* as in struct process, when those were set */

	/* For times, events and shares, as in struct reading. */
	struct bctr_snapshot *start; /* of this stretch; NULL while paused */
	struct bctr_snapshot *banked; /* its deltas are the earlier stretches */
	char filter[];
};

static void move(struct bctr_snapshot **to, struct bctr_snapshot **from)
{
	bctr_snapshot_free(*to);
	*to = from ? *from : NULL;
	if (from)
		*from = NULL;
}

static void keep(struct bctr_baseline *baseline, struct totals *totals)
{
	free(baseline->kept.by_id);
	baseline->kept = *totals;
	baseline->forks = bctr_process.forks;
	*totals = (struct totals){ 0 };
}

/* A fork sets all counts to zero. */
static size_t n_kept(const struct bctr_baseline *baseline)
{
	return baseline->forks == bctr_process.forks ? baseline->kept.n : 0;
}

static void subtract_kept(struct totals *totals,
			  const struct bctr_baseline *baseline)
{
	for (size_t id = 0, n = n_kept(baseline); id < n; id++)
		totals->by_id[id] -= baseline->kept.by_id[id];
}

static int check_user(const struct bctr_baseline *baseline)
{
	const struct thread *thread = bctr_this_thread();

	if (!baseline)
		return bctr_fail_null("the baseline");
	if (baseline->serial && (!thread || thread->serial != baseline->serial))
		return bctr_fail(EPERM, "the baseline is of another thread");
	return 0;
}

static int take_baseline(const struct bctr_baseline *baseline,
			 uint32_t more_flags, struct reading *reading)
{
	struct bctr_snapshot_options options = baseline->options;

	options.flags |= more_flags;
	*reading = (struct reading){ .is_of_one_thread = baseline->serial };
	return bctr_reading_take(reading, &options);
}

static int start_stretch(struct bctr_baseline *baseline, bool from_zero)
{
	struct reading reading;
	int err = take_baseline(baseline, BCTR_SNAPSHOT_NO_GAUGES, &reading);

	if (!err) {
		if (!from_zero)
			subtract_kept(&reading.now, baseline);
		keep(baseline, &reading.now);
		move(&baseline->start, &reading.rest);
	}
	bctr_reading_free(&reading);
	return err;
}

static int attach_for_baseline(const struct bctr_snapshot_options *options,
			       uint64_t *serial)
{
	int err;

	if (options->flags & (BCTR_SNAPSHOT_THREADS | BCTR_SNAPSHOT_CONSISTENT))
		return bctr_fail(
			EINVAL,
			"a baseline of one thread has no view by thread, and stops no others");
	err = bctr_this_thread() ? 0 : bctr_thread_attach();
	if (!err)
		*serial = bctr_this_thread()->serial;
	return err;
}

static int create(const struct bctr_snapshot_options *given, bool of_one_thread,
		  struct bctr_baseline **result)
{
	struct bctr_snapshot_options options;
	struct bctr_baseline *baseline;
	uint64_t serial = 0;
	size_t filter_size;
	int err;

	if (!result)
		return bctr_fail_null("the place for the baseline");
	*result = NULL;
	bctr_first_use();
	err = bctr_read_snapshot_options(&options, given) ?:
		      bctr_check_filter(options.filter);
	if (!err && of_one_thread)
		err = attach_for_baseline(&options, &serial);
	if (err)
		return err;
	filter_size = options.filter ? strlen(options.filter) + 1 : 0;
	baseline = calloc(1, sizeof(*baseline) + filter_size);
	if (!baseline)
		return bctr_fail_memory("a baseline");
	if (options.filter)
		options.filter =
			memcpy(baseline->filter, options.filter, filter_size);
	baseline->options = options;
	baseline->serial = serial;
	err = start_stretch(baseline, true);
	if (err)
		bctr_baseline_free(baseline);
	else
		*result = baseline;
	return err;
}

int bctr_baseline_new(const struct bctr_snapshot_options *options,
		      struct bctr_baseline **result)
{
	return create(options, false, result);
}

int bctr_thread_baseline_new(const struct bctr_snapshot_options *options,
			     struct bctr_baseline **result)
{
	return create(options, true, result);
}

void bctr_baseline_free(struct bctr_baseline *baseline)
{
	if (!baseline)
		return;
	free(baseline->kept.by_id);
	bctr_snapshot_free(baseline->start);
	bctr_snapshot_free(baseline->banked);
	free(baseline);
}

/* Sets all but the origin. */
static int measure_baseline(const struct bctr_baseline *baseline,
			    uint32_t more_flags, struct reading *reading)
{
	int err = take_baseline(baseline, more_flags, reading);

	if (err)
		return err;
	if (baseline->start)
		err = bctr_snapshot_subtract(reading->rest, baseline->start);
	else
		bctr_snapshot_zero_deltas(reading->rest);
	if (!err && baseline->banked &&
	    !bctr_snapshot_is_stale(baseline->banked))
		err = bctr_snapshot_add_deltas(reading->rest, baseline->banked);
	return err;
}

static int copy_origin(const struct bctr_baseline *baseline,
		       struct reading *reading)
{
	const struct totals *from = baseline->start ? &baseline->kept :
						      &reading->now;
	size_t n = baseline->start ? n_kept(baseline) : from->n;

	if (!n)
		return 0;
	reading->origin.by_id = malloc(n * sizeof(uint64_t));
	if (!reading->origin.by_id)
		return bctr_fail_memory("the totals");
	memcpy(reading->origin.by_id, from->by_id, n * sizeof(uint64_t));
	reading->origin.n = n;
	if (!baseline->start)
		subtract_kept(&reading->origin, baseline);
	return 0;
}

static enum asking asking_of(const struct bctr_baseline *baseline)
{
	return baseline->options.flags & BCTR_SNAPSHOT_NO_GAUGES ? ASK_NONE :
								   ASK_HERE;
}

int bctr_baseline_snapshot(const struct bctr_baseline *baseline,
			   struct bctr_snapshot **result)
{
	struct reading reading = { 0 };
	int err = check_user(baseline);

	err = err ?: measure_baseline(baseline, 0, &reading);
	err = err ?: copy_origin(baseline, &reading);
	err = err ?: bctr_reading_ask(&reading, asking_of(baseline));
	if (!err)
		return bctr_reading_finish(&reading, baseline->options.filter,
					   result);
	bctr_reading_free(&reading);
	return bctr_snapshot_finish(NULL, err, result);
}

int bctr_baseline_end(struct bctr_baseline *baseline, struct reading *reading)
{
	int err = measure_baseline(baseline, 0, reading);

	reading->origin =
		(struct totals){ baseline->kept.by_id, n_kept(baseline) };
	baseline->kept.by_id = NULL;
	err = err ?: bctr_reading_ask(reading, asking_of(baseline));
	bctr_baseline_free(baseline);
	return err;
}

int bctr_baseline_reset(struct bctr_baseline *baseline)
{
	int err = check_user(baseline);

	if (!err && baseline->start)
		err = start_stretch(baseline, true);
	else if (!err)
		keep(baseline, &(struct totals){ 0 });
	if (!err)
		move(&baseline->banked, NULL);
	return err;
}

int bctr_baseline_pause(struct bctr_baseline *baseline)
{
	struct reading reading;
	int err = check_user(baseline);

	if (err || !baseline->start)
		return err;
	err = measure_baseline(baseline, BCTR_SNAPSHOT_NO_GAUGES, &reading);
	if (!err) {
		subtract_kept(&reading.now, baseline);
		keep(baseline, &reading.now);
		move(&baseline->banked, &reading.rest);
		move(&baseline->start, NULL);
	}
	bctr_reading_free(&reading);
	return err;
}

int bctr_baseline_resume(struct bctr_baseline *baseline)
{
	int err = check_user(baseline);

	return err || baseline->start ? err : start_stretch(baseline, false);
}

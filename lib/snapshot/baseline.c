// SPDX-License-Identifier: MIT
/* Baselines: a stopwatch made of two snapshots. */
#include "lib/base/error.h"
#include "lib/snapshot/snapshot.h"

#include <benchctr/baseline.h>
#include <stdlib.h>
#include <string.h>

struct bctr_baseline {
	struct bctr_snapshot_options options;
	struct bctr_snapshot *start; /* of this stretch; NULL while paused */
	struct bctr_snapshot *banked; /* its deltas are the earlier stretches */
	char filter[];
};

static void replace(struct bctr_snapshot **place, struct bctr_snapshot *with)
{
	bctr_snapshot_free(*place);
	*place = with;
}

static int take(const struct bctr_baseline *baseline, uint32_t more_flags,
		struct bctr_snapshot **result)
{
	struct bctr_snapshot_options options = baseline->options;

	options.flags |= more_flags | BCTR_SNAPSHOT_NO_SCOPES;
	return bctr_snapshot_take(&options, result);
}

static int start_stretch(struct bctr_baseline *baseline)
{
	struct bctr_snapshot *now;
	int err = take(baseline, BCTR_SNAPSHOT_NO_GAUGES, &now);

	if (!err)
		replace(&baseline->start, now);
	return err;
}

int bctr_baseline_new(const struct bctr_snapshot_options *given,
		      struct bctr_baseline **result)
{
	struct bctr_snapshot_options options;
	struct bctr_baseline *baseline;
	size_t filter_size;
	int err;

	if (!result)
		return bctr_fail_null("the place for the baseline");
	*result = NULL;
	err = bctr_read_snapshot_options(&options, given);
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
	err = start_stretch(baseline);
	if (err)
		bctr_baseline_free(baseline);
	else
		*result = baseline;
	return err;
}

void bctr_baseline_free(struct bctr_baseline *baseline)
{
	if (!baseline)
		return;
	bctr_snapshot_free(baseline->start);
	bctr_snapshot_free(baseline->banked);
	free(baseline);
}

static int measure(const struct bctr_baseline *baseline, uint32_t more_flags,
		   struct bctr_snapshot **result)
{
	struct bctr_snapshot *now = NULL;
	int err = baseline ? take(baseline, more_flags, &now) :
			     bctr_fail_null("the baseline");

	if (err)
		return bctr_snapshot_finish(now, err, result);
	if (baseline->start)
		err = bctr_snapshot_subtract(now, baseline->start);
	else
		bctr_snapshot_zero_deltas(now);
	if (!err && baseline->banked &&
	    !bctr_snapshot_is_stale(baseline->banked))
		err = bctr_snapshot_add_deltas(now, baseline->banked);
	return bctr_snapshot_finish(now, err, result);
}

int bctr_baseline_snapshot(const struct bctr_baseline *baseline,
			   struct bctr_snapshot **result)
{
	return measure(baseline, 0, result);
}

int bctr_baseline_reset(struct bctr_baseline *baseline)
{
	int err;

	if (!baseline)
		return bctr_fail_null("the baseline");
	err = baseline->start ? start_stretch(baseline) : 0;
	if (!err)
		replace(&baseline->banked, NULL);
	return err;
}

int bctr_baseline_pause(struct bctr_baseline *baseline)
{
	struct bctr_snapshot *so_far;
	int err = measure(baseline, BCTR_SNAPSHOT_NO_GAUGES, &so_far);

	if (!err) {
		replace(&baseline->banked, so_far);
		replace(&baseline->start, NULL);
	}
	return err;
}

int bctr_baseline_resume(struct bctr_baseline *baseline)
{
	if (!baseline)
		return bctr_fail_null("the baseline");
	return baseline->start ? 0 : start_stretch(baseline);
}

/* SPDX-License-Identifier: MIT */
/* A meter is a group of the process's events, opened for one thread. */
#ifndef LIB_PMU_METER_H
#define LIB_PMU_METER_H

#include "lib/pmu/group.h"
#include "lib/pmu/pmu.h"

/* One event on one thread. A group's state is with its first event. */
struct scaler {
	int n_open; /* the group's descriptors; 0 if it is not open */
	int failure; /* why it is not, if it should be */
	struct event_sum sum; /* as of the latest read */

	/*
	 * The reading up to which the estimate is settled, and that estimate.
	 */
	uint64_t count, enabled_ns, running_ns, settled;
};

/* Both arrays have room for `length`. Its user locks it. */
struct meter {
	const struct event *events;
	size_t length;
	struct descriptor *descriptors;
	struct scaler *scalers;
};

/* A thread that has ended is no failure, and leaves it closed. */
int bctr_meter_open(const struct meter *meter, pid_t tid, enum open_mode mode);

/* Brings its sums up to date, if it is open. A failure closes it. */
int bctr_meter_read(const struct meter *meter);
void bctr_meter_close(const struct meter *meter);

void bctr_scaler_update(struct scaler *scaler, uint64_t count,
			const struct group_reading *reading);

/* For a new descriptor, which counts from 0 again. */
void bctr_scaler_restart(struct scaler *scaler);

#endif

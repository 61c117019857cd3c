/* SPDX-License-Identifier: MIT */
#ifndef LIB_PMU_THREAD_EVENTS_H
#define LIB_PMU_THREAD_EVENTS_H

#include "lib/pmu/group.h"
#include "lib/pmu/pmu.h"

/* One event on one thread. A group's state is with its first event. */
struct scaler {
	int n_open; /* the group's descriptors; 0 if it is not open */
	int failure; /* why it is not, if it should be */
	struct event_sum sum; /* as of the latest read */

	/* The reading up to which the estimate is settled, and that estimate.
	 */
	uint64_t count, enabled_ns, running_ns, settled;
};

void bctr_scaler_update(struct scaler *scaler, uint64_t count,
			const struct group_reading *reading);

/* For a new descriptor, which counts from 0 again. */
void bctr_scaler_restart(struct scaler *scaler);

#endif

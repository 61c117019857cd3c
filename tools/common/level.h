/* SPDX-License-Identifier: MIT */
/*
 * A gauge over processes. Unlike a count, a level goes with its process, so
 * the sum is of those that run. Once all is over, it is the level of the last
 * to end. The peak is the highest in any one, ended or not.
 */
#ifndef TOOLS_COMMON_LEVEL_H
#define TOOLS_COMMON_LEVEL_H

#include "tools/common/metric.h"

struct life {
	int64_t start_ns, end_ns; /* since 1970 */
	int32_t pid;
	bool was_abrupt; /* so end_ns is only when it was found gone */
};

/* Start with zeros. */
struct level {
	uint64_t running, running_age_ns;
	uint64_t last, last_age_ns;
	struct life life; /* of the process that `last` is from */
	int64_t peak;
	bool has_running, has_last, has_peak;
};

void level_add(struct level *level, const struct metric *gauge,
	       const struct bctr_snapshot *part);

/* Sets the value, the peak and the age. */
void level_get(const struct level *level, bool is_over, struct metric *gauge);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * Counts events over a family that is running, as perf stat -p does: on each of
 * its threads, and on all that they start. Failures are reported here.
 */
#ifndef TOOLS_READ_EVENTS_H
#define TOOLS_READ_EVENTS_H

#include "tools/read/family.h"

/* Start with zeros. */
struct events {
	struct bctr_region **regions; /* each thread has one for each group */
	size_t n_regions, n_groups;
};

/* The list may be NULL. Close them after a failure too. */
enum status events_open(struct events *events, const char *list,
			const struct family *family);

/* Adds their totals since then, with deltas since the last call. */
enum status events_read(struct events *events, struct bctr_snapshot *to);
void events_close(struct events *events);

#endif

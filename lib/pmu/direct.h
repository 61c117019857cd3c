/* SPDX-License-Identifier: MIT */
#ifndef LIB_PMU_DIRECT_H
#define LIB_PMU_DIRECT_H

#include "lib/pmu/group.h"

/* The kernel's pages that let a thread read its own counters. */
struct direct_reader {
	const volatile struct perf_event_mmap_page *pages[BCTR_MAX_EVENTS];
	size_t n; /* 0 if that is not allowed */
};

void bctr_direct_open(struct direct_reader *reader,
		      const struct descriptor *descriptors, size_t n);
void bctr_direct_close(struct direct_reader *reader);

/* False if it takes a system call this time. */
bool bctr_direct_read(const struct direct_reader *reader,
		      struct group_reading *reading);

#endif

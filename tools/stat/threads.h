/* SPDX-License-Identifier: MIT */
/* The view by thread, gathered from the last dumps of several processes. */
#ifndef TOOLS_STAT_THREADS_H
#define TOOLS_STAT_THREADS_H

#include "tools/common/sum.h"

/* Start with a zeroed table. Threads with the same tid and name are pooled. */
enum status threads_add(struct by_name *threads,
			const struct bctr_snapshot *dump);
enum status threads_attach(struct by_name *threads, struct bctr_snapshot *sum);
void threads_clear(struct by_name *threads);

#endif

/* SPDX-License-Identifier: MIT */
/* Looking at processes from outside: their counters, and what /proc says. */
#ifndef TOOLS_COMMON_OUTSIDE_H
#define TOOLS_COMMON_OUTSIDE_H

#include "tools/common/command.h"

#include <benchctr/outside.h>
#include <stdbool.h>

/* Where dumps go. `take` owns each, after a failure too, which it reports. */
struct taker {
	enum status (*take)(void *context, struct bctr_snapshot *dump);
	void *context;
};

static inline enum status hand_over(struct taker to, struct bctr_snapshot *dump)
{
	return to.take(to.context, dump);
}

/*
 * As bctr_outside_*(). They give STATUS_FAILED if the taker does, and else 0,
 * or a negative errno that bctr_last_error() explains.
 */
int outside_process(int32_t pid, uint32_t flags, struct taker to);
int outside_core(const char *path, uint32_t flags, struct taker to);
int outside_stores(const char *output, uint32_t flags, struct taker to);

/* Turns such a result into a status, and reports the library's error. */
enum status outside_status(int result);

struct proc_entry {
	int32_t pid, parent;
	uint64_t start; /* in ticks; it tells apart the users of one pid */
	uint64_t children_ticks; /* the CPU time of those that it waited for */
};

/* False if there is no such process, or only its zombie. */
bool proc_read(int32_t pid, struct proc_entry *entry);

/* The numbers in a folder such as /proc, and then 0. NULL, with errno set. */
int32_t *proc_list(const char *folder);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * A group of perf descriptors on one thread. Nothing here calls malloc, or is
 * a cancellation point. Failures are bare negative errnos.
 */
#ifndef LIB_PMU_GROUP_H
#define LIB_PMU_GROUP_H

#include "lib/pmu/event.h"

#include <errno.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

struct descriptor {
	int fd;
	uint64_t id; /* the kernel's, to know it from a file of the host's */
};

/* As the kernel writes it. */
struct group_reading {
	uint64_t n, enabled_ns, running_ns;
	uint64_t counts[BCTR_MAX_EVENTS];
};

enum open_mode {
	OPEN_TO_COUNT,
	OPEN_TO_INHERIT, /* threads that it starts count in it too */
	OPEN_TO_FOLLOW, /* and so do processes */
	OPEN_FOR_SHARE, /* the first to go without when descriptors run short */
	OPEN_TO_READ_DIRECTLY,
	OPEN_TO_PROBE
};

/* Past our share of RLIMIT_NOFILE, in contrast to the kernel's EMFILE. */
#define ESHARE EDQUOT

/* More failures of our own, which bctr_thread_failure() explains. */
#define ECROWDED EXFULL
#define ENOT_LEFT_OUT EOVERFLOW
#define ENO_INHERIT ENOEXEC
#define ENO_LIST ENOTDIR
#define EUNSETTLED ETIME

static inline bool lacks_descriptors(int error)
{
	return error == -ESHARE || error == -EMFILE || error == -ENFILE;
}

/*
 * Opens those of the events that are available, all or none, into consecutive
 * descriptors. Returns how many that is.
 */
int bctr_group_open(const struct event *events, size_t n, pid_t tid,
		    enum open_mode mode, struct descriptor *descriptors);
void bctr_group_close(const struct descriptor *descriptors, size_t n);

/* In a child, what was open before the fork is outside our share. */
void bctr_groups_after_fork(void);
void bctr_group_close_inherited(const struct descriptor *descriptors, size_t n);

/* -EBADF if the host has closed a descriptor, and perhaps reused the number. */
int bctr_group_read(const struct descriptor *leader, size_t n,
		    struct group_reading *reading);

static inline void pause_for(uint64_t ns)
{
	struct timespec time = to_timespec(ns);

	syscall(SYS_nanosleep, &time, NULL);
}

/* The estimate for all of the time enabled. running_ns is not 0. */
static inline uint64_t scale_count(uint64_t count, uint64_t enabled_ns,
				   uint64_t running_ns)
{
	return running_ns >= enabled_ns ?
		       count :
		       (unsigned __int128)count * enabled_ns / running_ns;
}

#endif

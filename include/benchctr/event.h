/* SPDX-License-Identifier: MIT */
/*
 * Events: what the processor and the kernel count, through perf_event_open().
 *
 * A list of events is spelt as for perf stat: "instructions,cycles:u" or
 * "{branches,branch-misses}". It takes perf's generic names, raw codes such as
 * r00c0, the names in sysfs, the form cpu/event=0xc0/, and libpfm4's names.
 * Events in braces are always counted together.
 *
 * An event that cannot be counted never reads as 0: it is unavailable, with a
 * reason and a remedy, and all others carry on.
 */
#ifndef BENCHCTR_EVENT_H
#define BENCHCTR_EVENT_H

#include <benchctr/common.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BCTR_MAX_EVENTS 64

enum bctr_event_status {
	BCTR_EVENT_OK,
	BCTR_EVENT_SCALED, /* an estimate: it took turns on the PMU's counters
			    */
	BCTR_EVENT_PARTIAL, /* it missed some threads, cores or time */
	BCTR_EVENT_UNAVAILABLE /* total and delta mean nothing */
};

struct bctr_event {
	size_t size;
	const char
		*name; /* as it was asked for; a repeat gains "#2" and so on */
	const char *why; /* explains the status, or a limit; else NULL */
	uint64_t total;
	uint64_t delta;
	enum bctr_event_status status;
	uint32_t reserved;
};

/*
 * Counts these events from now on, for snapshots and dumps, on all threads but
 * the excluded ones and the library's. It attaches the caller. What an earlier
 * call added is not added again.
 *
 * If some are unavailable it returns the first one's error, and keeps them all:
 * -EINVAL (not an event), -ENODEV (this machine cannot count it), -EACCES (the
 * kernel refuses) or -EMFILE (no descriptor). Too many in all give -E2BIG.
 */
BCTR_API int bctr_events_add(const char *list);

struct bctr_event_description {
	size_t size;
	const char *name;
	const char *description;
	const char *why; /* NULL if it opens on this machine, for this user */
};

/*
 * Tries to open each known event, and tells `visit` of it. A result other than
 * 0 from `visit` ends the list, and is returned.
 */
typedef int (*bctr_event_visitor)(const struct bctr_event_description *event,
				  void *arg);
BCTR_API int bctr_events_list(bctr_event_visitor visit, void *arg);

/*
 * A region measures pieces of code on the thread that made it. Its events are
 * its own, and form one group, so that one read gets them all.
 */
struct bctr_region;

/* Succeeds even if events are unavailable: see bctr_region_event(). */
BCTR_API int bctr_region_new(const char *list, struct bctr_region **region);
/*
 * Likewise, of thread `tid` of any process, and of the threads and processes
 * that it starts from now on. It is always begun: each end starts the next
 * pass.
 */
BCTR_API int bctr_region_follow(int32_t tid, const char *list,
				struct bctr_region **region);
BCTR_API void bctr_region_free(struct bctr_region *region);

/*
 * Each reads the events once. -EPERM on another thread, or in a forked child.
 */
BCTR_API int bctr_region_begin(struct bctr_region *region);
BCTR_API int bctr_region_end(struct bctr_region *region);

/*
 * Event `index` of the list, or NULL past its end. Its delta is of the latest
 * pass from begin to end. Its total and status are of all passes so far.
 */
BCTR_API const struct bctr_event *
bctr_region_event(const struct bctr_region *region, size_t index);

/* 1 if the latest read made no system call, as with rdpmc, and else 0. */
BCTR_API int bctr_region_is_direct(const struct bctr_region *region);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/event.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

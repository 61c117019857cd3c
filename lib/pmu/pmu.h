/* SPDX-License-Identifier: MIT */
/* The events of the whole process, as totals and as each thread's share. */
#ifndef LIB_PMU_PMU_H
#define LIB_PMU_PMU_H

#include "lib/core/view.h"
#include "lib/pmu/event.h"

/* Only ever appended to, a whole group at a time. */
struct event_set {
	struct event events[BCTR_MAX_EVENTS];
	_Atomic size_t n;
	atomic_bool hybrid;
	atomic_bool crowded; /* the PMU cannot count them all twice over */
	atomic_bool wants_shares; /* even so */
};

extern struct event_set bctr_event_set;

/* One event, over any number of threads. */
struct event_sum {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t unseen_ns; /* of threads on which it never got a counter */
	int error; /* that one of the threads met */
	bool counted, scaled, missed_cores;
};

static inline size_t events_in_use(void)
{
	/* Before the events are read. Pairs with append() in set.c. */
	return load_acquire(&bctr_event_set.n);
}

/*
 * As bctr_events_add(), but attaches no thread, and may keep quiet about the
 * machine.
 */
int bctr_pmu_add(const char *list, bool only_bad_names);

/* Closes everything and empties the set. No one may be adding or attaching. */
void bctr_pmu_drop_all(void);

/*
 * Each thread that the library starts calls this first. It names the thread
 * "benchctr", and any later name must begin so. It calls no malloc. `maker` has
 * started it, or is 0 if that is surely a thread of the host.
 */
void bctr_pmu_leave_out_this_thread(pid_t maker);

/* Sets the first n sums. Fails, with a bare errno, if it opens some in vain. */
int bctr_pmu_read_totals(struct event_sum *sums, size_t n);

/* The same for its effects: it keeps the counts, and reopens what is closed. */
int bctr_pmu_refresh(void);

/* Makes totals equal to the sum of shares, read after them, and the rest. */
void bctr_pmu_reconcile(struct event_sum *totals,
			const struct event_sum *shares, struct event_sum *rest,
			size_t n);

/* Says that there will be views by thread, whatever they cost the PMU. */
void bctr_pmu_want_shares(void);

/* Takes back the descriptors of threads that are gone. False if none can be. */
bool bctr_pmu_close_dead(void);

/* In a read section. Both add to the first n sums. */
void bctr_pmu_read_thread(struct thread *thread, struct event_sum *sums,
			  size_t n);
void bctr_pmu_read_pool(const struct view *view, struct event_sum *sums,
			size_t n);

void bctr_event_sum_add(struct event_sum *sum, const struct event_sum *more);

/* What a snapshot shows. */
void bctr_pmu_describe(size_t index, const struct event_sum *sum,
		       struct bctr_event *event);

/* The rest is for lib/pmu/ alone. */
void bctr_share_open(struct thread *thread);
void bctr_share_drop(struct thread *thread);
void bctr_pmu_open_shares(void);
void bctr_shares_drop(void);
void bctr_pmu_fold(struct thread *dead, uint64_t generation);
void bctr_pmu_empty_pool(void);

/* In a child. */
void bctr_shares_after_fork(void);
void bctr_event_set_after_fork(void);

#endif

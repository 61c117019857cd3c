/* SPDX-License-Identifier: MIT */
/* The events of the whole process, counted on every attached thread. */
#ifndef LIB_PMU_PMU_H
#define LIB_PMU_PMU_H

#include "lib/core/view.h"
#include "lib/pmu/event.h"

/* Only ever appended to, a whole group at a time. */
struct event_set {
	struct event events[BCTR_MAX_EVENTS];
	_Atomic size_t n;
	atomic_bool hybrid;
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

/* As bctr_events_add(), but attaches no thread, and may keep quiet about the
 * machine. */
int bctr_pmu_add(const char *list, bool only_bad_names);

/* Opens on the thread whatever is not open there. Fails with a bare errno. */
int bctr_pmu_open(struct thread *thread);

/* Takes back the descriptors of threads that are gone. False if none can be. */
bool bctr_pmu_close_dead(void);

/* In a read section. Both add to the first n sums. */
void bctr_pmu_read_thread(struct thread *thread, struct event_sum *sums,
			  size_t n);
void bctr_pmu_read_pool(const struct view *view, struct event_sum *sums,
			size_t n);

void bctr_event_sum_add(struct event_sum *sum, const struct event_sum *more);

/* What a snapshot shows. `whole` says that the sum is of all threads. */
void bctr_pmu_describe(size_t index, const struct event_sum *sum, bool whole,
		       struct bctr_event *event);

void bctr_pmu_fold(struct thread *dead, uint64_t generation);

/* In a child. */
void bctr_totals_forget_parent(void);
void bctr_event_set_after_fork(void);

#endif

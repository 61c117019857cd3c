/* SPDX-License-Identifier: MIT */
/* For the suites that need the PMU of `scripts/guest.sh --pmu`. */
#ifndef TESTS_PMU_GUEST_GUEST_H
#define TESTS_PMU_GUEST_GUEST_H

#include "tests/support/support.h"

/* Besides the one that only counts cycles. */
#define PMU_COUNTERS 6
#define LOOP_LENGTH 2

struct loop {
	void (*run)(uint64_t rounds);
	uint64_t length; /* instructions in a round */
};

/* Splices in a stub that adds 1 to `id`, unless that is 0. */
struct loop make_loop(bctr_id id);

/* Sets a file of /proc/sys/kernel. */
void set_sysctl(const char *name, int value);

/* A fixture, as the settings of one test would outlive it. */
void reset_guest(void);

/* "name,name" and so on. Good until the next call. */
const char *repeated(const char *name, int times);

struct bctr_snapshot *must_snapshot(void);
struct bctr_region *must_make_region(const char *list);
void run_in_region(struct bctr_region *region, const struct loop *loop,
		   uint64_t rounds);

/* A snapshot in the text format. Good until the next read_file(). */
const char *as_text(const struct bctr_snapshot *snapshot);

#define assert_status(event, expected, reason)                              \
	do {                                                                \
		const struct bctr_event *event_ = (event);                  \
		ck_assert_ptr_nonnull(event_);                              \
		ck_assert_msg(event_->status == (expected), "%s is %d: %s", \
			      event_->name, event_->status,                 \
			      event_->why ?: "");                           \
		assert_contains(event_->why ?: "", reason);                 \
	} while (0)

#endif

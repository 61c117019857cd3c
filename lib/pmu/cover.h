/* SPDX-License-Identifier: MIT */
/*
 * A cover counts one group of events over the whole process.
 *
 * Each thread that is there when it opens gets a root: a meter that the kernel
 * hands down to every thread that it starts, but to no child process, and that
 * keeps their counts when they end. No thread can shed what it inherits, so one
 * that is to be left out gets a second meter, which is subtracted.
 *
 * Everything here expects totals_lock, and calls no malloc.
 */
#ifndef LIB_PMU_COVER_H
#define LIB_PMU_COVER_H

#include "lib/pmu/meter.h"

struct cover {
	const struct event *events;
	size_t length;
	struct cover_part *_Atomic parts;
	uint64_t opened_ns; /* 0 if it has no root */
	/* What closed meters leave. Its counts wrap, and may be below 0. */
	struct event_sum *past;
};

/* Its sums then tell of a failure too, for good. */
int bctr_cover_open(struct cover *cover, bool is_only_thread);
void bctr_cover_close(struct cover *cover);

/* Sets `length` sums. Counts are signed, and only their growth matters. */
int bctr_cover_read(struct cover *cover, struct event_sum *sums);

/*
 * `serial` is that of an excluded thread, or 0 for a new one of our own.
 * `maker` is the thread of ours that started that one, or 0.
 */
void bctr_cover_leave_out(struct cover *cover, pid_t tid, uint64_t serial,
			  pid_t maker);

void bctr_covers_after_fork(void);

#endif

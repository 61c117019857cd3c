/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_DEAD_H
#define LIB_CORE_DEAD_H

#include "lib/core/thread.h"

/* A fold waits for this many threads, to share its fixed costs. */
#define FOLD_THRESHOLD 64
#define FOLD_BATCH 256

/* Notes a thread that is exiting. It takes no lock. */
void bctr_dead_expect(struct thread *thread);

bool bctr_census_is_due(void);

/* Expects bctr_fold_lock. Links up to a batch of threads that are gone. */
struct thread *bctr_dead_collect(bool census);

/* Undoes that, after a fold has failed. */
void bctr_dead_put_back(struct thread *dead);

void bctr_dead_after_fork(void);

#endif

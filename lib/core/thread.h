/* SPDX-License-Identifier: MIT */
#ifndef LIB_CORE_THREAD_H
#define LIB_CORE_THREAD_H

#include "lib/base/util.h"
#include "lib/core/room.h"

#include <sys/types.h>

#define THREAD_NAME_SIZE 16
#define NOT_FOLDED UINT64_MAX

/*
 * One attached thread. Records are reused but never freed, so the list of all
 * of them can be walked without a lock. The plain fields of one that a reader
 * counts in (see view.h) stay put until that reader leaves.
 */
struct thread {
	/*
	 * The first generation whose pool of exited threads holds its counts.
	 */
	_Atomic uint64_t folded_in;
	uint64_t *base;
	struct thread *next;
	struct room room;
	bool excluded;
	bool is_hosts; /* a block with no thread; its tid is 0 */
	atomic_bool exiting;
	_Atomic pid_t tid; /* a requester may look at a record that is reused */
	uint64_t serial; /* tids are reused; this is not */
	struct thread_events *_Atomic events; /* lib/pmu/ owns it */
	struct thread *link; /* in a list of spare, exiting or folded ones */
	char last_name[THREAD_NAME_SIZE]; /* set before `exiting` */

	/* What a fold found in the block. */
	uint32_t counts_from, counts_to;
	bool block_is_worn; /* a new one would be quicker to scan */

	/* lib/safepoint/ owns these. */
	long (*on_poll)(uint64_t *regs, uintptr_t pc);
	_Atomic uint32_t run_state;
	unsigned int managed_depth, blocking_depth;
	struct bctr_context *_Atomic context; /* while it is parked */
} __attribute__((aligned(128))); /* each thread writes its run_state often */

extern struct thread *_Atomic bctr_threads;

/*
 * Before the links are read; pairs with new_record(). Sequentially consistent,
 * or a stop could miss a new thread that also misses the stop.
 */
static inline struct thread *newest_thread(void)
{
	return atomic_load(&bctr_threads);
}

#define for_each_thread(thread)                                    \
	for (struct thread * (thread) = newest_thread(); (thread); \
	     (thread) = (thread)->next)

/* NULL on the fallback block. */
struct thread *bctr_this_thread(void);

/* Where the slow paths of emitted code arrive, with their registers saved. */
long bctr_from_trampoline(uint64_t *regs, uintptr_t pc);

/* Attaches, with errno kept. Safe in a signal handler, and inside malloc. */
int bctr_attach(bool excluded);

/* With signals blocked: a record in the totals, and the start of its end. */
struct thread *bctr_record_open(bool excluded, const char *hosts_name);
void bctr_record_end(struct thread *thread);

/* If it is, all that it counted can be read. */
bool bctr_thread_is_gone(pid_t tid);

/* Its name now, as the kernel has it. `name` is left alone if that fails. */
void bctr_read_thread_name(pid_t pid, pid_t tid,
			   char name[THREAD_NAME_SIZE + 1]);

/* How many threads are attached and not folded, and how many are exiting. */
size_t bctr_threads_attached(void);
size_t bctr_threads_exiting(void);

/*
 * Expects bctr_fold_lock. Takes back records that no reader can see, now
 * cleared.
 */
void bctr_threads_recycle(struct thread *folded);

void bctr_threads_load(void);
void bctr_threads_before_fork(void);
void bctr_threads_after_fork(void);

#endif

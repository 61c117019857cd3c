/* SPDX-License-Identifier: MIT */
/*
 * Reading a program's counters from outside it: from its memory, from its core
 * file, or from its store. None needs the program's help, or stops it.
 *
 * A store is a file on tmpfs that holds the counters of a process and of its
 * forked children, and outlives them. A process has one if it dumps to a file.
 */
#ifndef BENCHCTR_OUTSIDE_H
#define BENCHCTR_OUTSIDE_H

#include <benchctr/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * An output with this ending, in a private folder, says that a reader watches
 * the stores. The program then writes there only what a store cannot hold.
 */
#define BCTR_WATCHED_SUFFIX ".benchctr-watched"

/* Add the view by thread. It has no events. */
#define BCTR_OUTSIDE_THREADS 0x1u
/* Give only each process's info and notes, and the notes below too. */
#define BCTR_OUTSIDE_LIST 0x2u
/* Of stores: leave out the processes that still run. */
#define BCTR_OUTSIDE_ENDED 0x4u
/* Of an output's stores: once visited, processes that have ended are gone. */
#define BCTR_OUTSIDE_TAKE 0x8u
/* With that, remove the stores even if their processes still run. */
#define BCTR_OUTSIDE_REMOVE 0x10u

#define BCTR_NOTE_PROGRAM "program" /* its name, as ps shows it */
#define BCTR_NOTE_OUTPUT "output" /* a file that it dumps to */
#define BCTR_NOTE_STORE "store" /* the path of its store */

struct bctr_outside_options {
	size_t size;
	/*
	 * Gets the totals of each process, and frees the snapshot. Its reason
	 * is BCTR_REASON_EXIT if the process has ended. A result other than 0
	 * ends the reading, and is returned.
	 */
	int (*visit)(struct bctr_snapshot *snapshot, void *arg);
	void *arg;
	uint32_t flags; /* BCTR_OUTSIDE_* */
	uint32_t reserved;
};

/*
 * One snapshot for each copy of the library that the process has used. Fails
 * with -ESRCH (no such process, nor a store of one), -ENODATA (it has no
 * counters), -EACCES (no permission), -EPROTO (another layout) or -EBADMSG.
 */
BCTR_API int bctr_outside_process(int32_t pid,
				  const struct bctr_outside_options *options);
BCTR_API int bctr_outside_core(const char *path,
			       const struct bctr_outside_options *options);

/*
 * The processes that have counted, and whose last dump is not yet in the file
 * `output`, with that dumper's filter applied. NULL means any file.
 */
BCTR_API int bctr_outside_stores(const char *output,
				 const struct bctr_outside_options *options);

#ifdef BCTR_DISABLE
#include <benchctr/disabled/outside.h>
#endif

#ifdef __cplusplus
}
#endif

#endif

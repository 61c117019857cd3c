/* SPDX-License-Identifier: MIT */
#ifndef LIB_DUMP_DUMPER_H
#define LIB_DUMP_DUMPER_H

#include "lib/base/error.h"
#include "lib/base/futex.h"
#include "lib/callback/callback.h"
#include "lib/dump/output.h"
#include "lib/snapshot/reading.h"

#include <benchctr/dump.h>

#define MIN_INTERVAL_NS NS_PER_MS
#define FIRST_DUMP_OPTIONS_SIZE \
	(offsetof(struct bctr_dump_options, max_rows) + sizeof(uint32_t))

enum dumper_state {
	DUMPER_FREE,
	DUMPER_RUNNING,
	DUMPER_STOPPING,
	DUMPER_FINISHED, /* its thread has no more to do */
	DUMPER_ABANDONED, /* no one waits for it, so it releases itself */
	DUMPER_IDLE, /* without a thread, until one is needed */
};

struct queued_window {
	struct queued_window *next;
	struct bctr_snapshot *snapshot;
	size_t bytes;
};

struct bctr_dumper {
	/* For signal handlers. */
	_Atomic unsigned int pending; /* a bit per enum bctr_reason */
	atomic_bool listening;
	_Atomic int signal;
	_Atomic uint32_t wakes; /* a futex */

	/* Constant while its thread runs. */
	struct bctr_dump_options options;
	char *filter;
	pthread_t thread;
	clockid_t cpu_clock;
	unsigned int forks; /* as in struct process, at its start */

	/* Its thread's own. */
	struct output output;
	uint64_t seq;
	uint64_t sampled_ns;

	/* Under bctr_dump_lock. */
	enum dumper_state state;
	struct bctr_snapshot *last; /* the baseline: the latest dump written */
	struct queued_window *windows, **windows_end;
	size_t window_bytes;
	struct totals known; /* to one who has read all windows so far */
	bool owes_refresh; /* to a file that is replaced, for a window */
	atomic_bool
		expects_windows; /* its thread will soon look, without a wake */
	uint64_t asked, answered; /* tickets of those who wait */
	int error; /* of the latest dump */
	char error_text[ERROR_TEXT_SIZE];
};

/* Static, so that a signal handler can never find one freed. */
extern struct bctr_dumper bctr_dumpers[BCTR_MAX_DUMPERS];

#define for_each_dumper(dumper)                            \
	for (struct bctr_dumper * (dumper) = bctr_dumpers; \
	     (dumper) < bctr_dumpers + BCTR_MAX_DUMPERS; (dumper)++)

/* Never held across output or a snapshot. malloc nests inside it. */
extern pthread_mutex_t bctr_dump_lock;
extern struct condition bctr_dump_answered;

int bctr_read_dump_options(struct bctr_dump_options *options,
			   const struct bctr_dump_options *given);

/* Takes over `output`, which is what the options name, after an error too. */
int bctr_dumper_start_on(struct output *output,
			 const struct bctr_dump_options *options,
			 struct bctr_dumper **result);

/* These expect bctr_dump_lock. */
int bctr_dumper_spawn(struct bctr_dumper *dumper);
int bctr_dumper_spawn_if_needed(struct bctr_dumper *dumper);
int bctr_dumper_finish_here(struct bctr_dumper *dumper); /* drops it a while */
void bctr_dumper_release(struct bctr_dumper *dumper);
void bctr_dumper_forget_history(struct bctr_dumper *dumper);
int bctr_window_dump(struct bctr_dumper *dumper, const struct reading *reading,
		     struct bctr_snapshot **result);
/* A reading that is empty only refreshes a file that is replaced. */
int bctr_dumper_push_window(struct bctr_dumper *dumper,
			    const struct reading *reading);
void bctr_dumper_pop_window(struct bctr_dumper *dumper);
void bctr_dumper_forget_windows(struct bctr_dumper *dumper);
int bctr_signal_claim(struct bctr_dumper *dumper);
void bctr_signal_release(struct bctr_dumper *dumper);

/*
 * The same with no dumper. The first to claim it answers what came meanwhile.
 */
int bctr_signal_catch(int number);
void bctr_signal_let_go(int number);

/* On its own thread, or where it has none. */
bool bctr_owes_last_dump(const struct bctr_dumper *dumper);
void bctr_skip_last_dump(struct bctr_dumper *dumper);
int bctr_dumper_write(struct bctr_dumper *dumper,
		      const struct bctr_snapshot *snapshot);

/* Likewise: those queued so far. What fails stays queued for the next time. */
int bctr_dumper_write_windows(struct bctr_dumper *dumper);

/* On its own thread: ends the dumper if only dump threads are left. */
void bctr_dumper_stop_if_orphaned(struct bctr_dumper *dumper);

bool bctr_signal_is_usable(int number);
int bctr_check_signal_free(int number);

int bctr_dumpers_hook_fork(void);
void bctr_dumpers_at_exit(void);

#endif

// SPDX-License-Identifier: MIT
/*
 * Dumpers in a forked child. The signal's handler stays even if the child does
 * not dump: a signal sent to all of a program's processes must kill none.
 */
#include "lib/core/hooks.h"
#include "lib/core/process.h"
#include "lib/dump/dumper.h"

#define CHILDREN_WITHOUT_THREAD 64

static _Atomic unsigned int n_children;

/* What a vanished thread may have been changing is dropped, never freed. */
static void drop_unsettled(struct bctr_dumper *dumper)
{
	dumper->windows = NULL;
	dumper->window_bytes = 0;
	dumper->known = (struct totals){ 0 };
	dumper->last = NULL;
	if (dumper->state == DUMPER_RUNNING || dumper->state == DUMPER_IDLE)
		return;
	dumper->filter = NULL;
	dumper->output = (struct output){ .file = NO_FILE };
	dumper->state = DUMPER_FREE;
	atomic_store(&dumper->listening, false);
}

static void dumpers_after_fork(void)
{
	bool unsettled = pthread_mutex_trylock(&bctr_dump_lock) != 0;

	bctr_dump_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_dump_answered = (struct condition){ 0 };
	bctr_callback_listeners = n_children = 0;
	for_each_dumper(dumper) {
		if (unsettled)
			drop_unsettled(dumper);
		atomic_store(&dumper->pending, 0);
		if (dumper->state == DUMPER_FREE)
			continue;
		close_known(&dumper->output.file);
		dumper->output.writing_since_ns = 0;
		dumper->output.torn = false;
		dumper->output.renewed_s = 0;
		/* One that was being stopped stays so. */
		if (dumper->state != DUMPER_RUNNING &&
		    dumper->state != DUMPER_IDLE) {
			dumper->options = (struct bctr_dump_options){
				.flags = BCTR_DUMP_NO_LAST
			};
			dumper->output.per_process = false;
		}
		bctr_callback_listeners++;
		dumper->state = DUMPER_IDLE;
	}
}

static void resume(void)
{
	int saved_errno = errno;

	pthread_mutex_lock(&bctr_dump_lock);
	for_each_dumper(dumper) {
		if (dumper->state != DUMPER_IDLE)
			continue;
		bctr_dumper_forget_history(dumper);
		if (bctr_dumper_spawn_if_needed(dumper))
			bctr_warn("no dumps from this child until exit");
	}
	pthread_mutex_unlock(&bctr_dump_lock);
	errno = saved_errno;
}

/* Dead children take up tmpfs until a thread has written their dumps. */
static void count_child(void)
{
	int saved_errno = errno;

	if (++n_children % CHILDREN_WITHOUT_THREAD ||
	    pthread_mutex_trylock(&bctr_dump_lock))
		return;
	for_each_dumper(dumper)
		if (dumper->state == DUMPER_IDLE && dumper->output.kept &&
		    !dumper->output.is_watched)
			bctr_dumper_spawn(dumper);
	pthread_mutex_unlock(&bctr_dump_lock);
	errno = saved_errno;
}

/* Late, unlike the core's: a child's dumpers need the host's malloc to work. */
int bctr_dumpers_hook_fork(void)
{
	static atomic_bool hooked;

	bctr_hook_fork();
	if (atomic_exchange(&hooked, true) ||
	    !pthread_atfork(NULL, count_child, resume))
		return 0;
	atomic_store(&hooked, false);
	return bctr_fail_memory("the fork hooks");
}

HOOK_INTO_CORE(.after_fork = dumpers_after_fork)

// SPDX-License-Identifier: MIT
/*
 * Start-up, and the hooks that tie the parts to the life of the process.
 *
 * The first use may come from inside the host's malloc, so start-up has two
 * steps. The first is under a lock and never calls malloc. The second starts a
 * dumper if the environment asks for one; whoever enters meanwhile, this
 * thread included, finds the library ready and does not wait.
 */
#include "lib/core/init.h"
#include "lib/base/error.h"
#include "lib/base/sized.h"
#include "lib/core/process.h"
#include "lib/core/rcu.h"
#include "lib/core/registry.h"
#include "lib/core/view.h"
#include "lib/dump/dumper.h"
#include "lib/dump/environment.h"
#include "lib/family/label.h"
#include "lib/pmu/pmu.h"
#include "lib/safepoint/safepoint.h"
#include "lib/snapshot/gauge.h"
#include "lib/symbols/perf_map.h"

#include <benchctr/init.h>

/* Guards the first step. Nothing nests inside it. */
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool started;
static pthread_key_t exit_key;
static bool have_exit_key;

/* The argument can be that of an earlier thread on the same stack. */
static void on_thread_exit(void *unused)
{
	bctr_safepoint_thread_exit();
	bctr_thread_exiting();
}

void bctr_on_attach(struct thread *thread)
{
	/* Without the destructor, a census finds the thread later. */
	if (have_exit_key)
		pthread_setspecific(exit_key, thread);
	bctr_pmu_open(thread);
}

void bctr_on_fold(struct thread *dead, uint64_t generation)
{
	bctr_pmu_fold(dead, generation);
}

void bctr_on_recycle(struct thread *thread)
{
	bctr_pmu_close(thread);
}

/* Expects start_lock. */
static int start_core(const struct bctr_options *options)
{
	int err = bctr_switch_groups_off(options->groups_off);

	if (err)
		return err;
	bctr_process.capacity = options->capacity ?: BCTR_MAX_CAPACITY;
	bctr_process_begin();
	if (!(options->flags & BCTR_INIT_NO_ENV)) {
		bctr_environment_apply_limits();
		bctr_environment_apply_perf_map();
	}
	have_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
	bctr_rcu_start(!(options->flags & BCTR_INIT_NO_RCU_FORK_HOOKS));
	/* Publishes all of the above. Pairs with bctr_first_use(). */
	store_release(&started, true);
	return 0;
}

/* Returns -EBUSY, unexplained, if the library has started already. */
static int start(const struct bctr_options *options)
{
	int saved_errno = errno;
	sigset_t saved;
	int err;

	lock_masked(&start_lock, &saved);
	err = load_relaxed(&started) ? -EBUSY : start_core(options);
	unlock_masked(&start_lock, &saved);
	if (!err && !(options->flags & BCTR_INIT_NO_ENV))
		bctr_environment_start_dumper();
	errno = saved_errno;
	return err;
}

void bctr_first_use(void)
{
	static const struct bctr_options defaults;

	/* Before bctr_process is read. Pairs with start_core(). */
	if (!load_acquire(&started))
		start(&defaults);
}

int bctr_init(const struct bctr_options *given)
{
	const uint32_t known = BCTR_INIT_NO_ENV | BCTR_INIT_NO_RCU_FORK_HOOKS;
	struct bctr_options options;
	int err;

	err = bctr_read_sized(&options, given, groups_off, "options") ?:
		      bctr_check_flags(options.flags, known, 0, "options");
	if (err)
		return err;
	if (options.capacity == 1 || options.capacity > BCTR_MAX_CAPACITY)
		return bctr_fail(EINVAL,
				 "a capacity of %u is not from 2 to %u slots",
				 options.capacity, BCTR_MAX_CAPACITY);
	err = start(&options);
	if (err != -EBUSY)
		return err;
	if (!options.flags && !options.capacity && !options.groups_off)
		return 0;
	return bctr_fail(
		EBUSY,
		"the library has started; call bctr_init() before any other use");
}

/*
 * We hold none of our own locks across a fork: the host's hooks take its locks,
 * inside which other threads may call us. The child repairs what it finds.
 */
static void after_fork_in_child(void)
{
	int saved_errno = errno;
	sigset_t saved;

	block_signals(&saved);
	start_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	if (load_relaxed(&started)) {
		bctr_process.forks++;
		bctr_process_begin();
		bctr_view_after_fork();
		bctr_threads_after_fork();
		bctr_pmu_after_fork();
		bctr_safepoint_after_fork();
		bctr_gauges_after_fork();
		bctr_labellers_after_fork();
		bctr_perf_map_after_fork();
		bctr_dumpers_after_fork();
	}
	restore_signals(&saved);
	bctr_rcu_after_fork_in_child();
	errno = saved_errno;
}

/*
 * At load time, as pthread_atfork() may call malloc, and so that the core is
 * whole again before the host's own hooks count in the child.
 */
__attribute__((constructor(101))) static void hook_core_to_fork(void)
{
	static atomic_bool hooked;

	if (!atomic_exchange(&hooked, true))
		pthread_atfork(bctr_rcu_before_fork,
			       bctr_rcu_after_fork_in_parent,
			       after_fork_in_child);
}

/* Late, in contrast: a child's dumpers need the host's malloc to work again. */
int bctr_on_dumper_start(void)
{
	static atomic_bool hooked;

	hook_core_to_fork();
	if (atomic_exchange(&hooked, true) ||
	    !pthread_atfork(NULL, NULL, bctr_dumpers_resume))
		return 0;
	atomic_store(&hooked, false);
	return bctr_fail_memory("the fork hooks");
}

/* After atexit() handlers and static destructors, which may still count. */
__attribute__((destructor(101))) static void on_process_exit(void)
{
	bctr_dumpers_at_exit();
}

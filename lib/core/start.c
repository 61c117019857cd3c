// SPDX-License-Identifier: MIT
/*
 * Start-up. The first use may come from inside the host's malloc, so it has two
 * steps. The first is under a lock and never calls malloc. The second may:
 * whoever enters meanwhile, this thread included, finds the library ready.
 */
#include "lib/base/error.h"
#include "lib/base/parse.h"
#include "lib/base/sized.h"
#include "lib/core/block.h"
#include "lib/core/hooks.h"
#include "lib/core/keep.h"
#include "lib/core/process.h"
#include "lib/core/registry.h"
#include "lib/core/view.h"

#include <benchctr/init.h>

struct hooks *_Atomic bctr_hooks;

/* Guards the first step, and additions to bctr_hooks. Nothing nests inside. */
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool started;
static bool from_environment;

/*
 * Never followed. With it a static link takes the file that acts on the
 * BENCHCTR_* variables, which no call of the host's would lead to.
 */
extern const char bctr_environment_anchor;
__attribute__((used)) static const char *const environment_anchor =
	&bctr_environment_anchor;

int bctr_parse_capacity(const char *value, uint64_t *slots)
{
	static const struct unit units[] = { { "k", 1 << 10 },
					     { "m", 1 << 20 },
					     { NULL, 0 } };
	uint64_t amount;

	if (!(bctr_parse_whole(bctr_trimmed(value), INT64_MAX, &amount) ||
	      bctr_parse_amount(bctr_trimmed(value), units, &amount)) ||
	    amount < 2 || amount > BCTR_MAX_CAPACITY)
		return bctr_refuse(
			value,
			"a number of slots from 2 to 1048576, such as 4096 or 64k");
	*slots = amount;
	return 0;
}

static void read_environment(void)
{
	const char *capacity = bctr_get_variable("BENCHCTR_CAPACITY");
	uint64_t slots = BCTR_MAX_CAPACITY;

	if (capacity && bctr_parse_capacity(capacity, &slots))
		bctr_ignore_variable("BENCHCTR_CAPACITY");
	bctr_process.capacity = min_size(bctr_process.capacity, slots);
	if (bctr_switch_groups_off(bctr_get_variable("BENCHCTR_GROUPS_OFF")))
		bctr_ignore_variable("BENCHCTR_GROUPS_OFF");
}

/* Expects start_lock. Early, so that the exit key is among the first. */
static void load(void)
{
	static bool loaded;

	if (loaded)
		return;
	loaded = true;
	bctr_note_stderr();
	pthread_mutex_lock(&bctr_room_lock);
	bctr_blocks_load();
	pthread_mutex_unlock(&bctr_room_lock);
	bctr_threads_load();
}

/* Expects start_lock. */
static int start_core(const struct bctr_options *options)
{
	int err = bctr_switch_groups_off(options->groups_off);

	if (err)
		return err;
	load();
	bctr_process.capacity = options->capacity ?: BCTR_MAX_CAPACITY;
	if (!bctr_process.pid)
		bctr_process_begin();
	from_environment = !(options->flags & BCTR_INIT_NO_ENV);
	pthread_mutex_lock(&bctr_room_lock);
	bctr_root_begin(NULL);
	bctr_root_finish();
	pthread_mutex_unlock(&bctr_room_lock);
	run_hooks(configure, from_environment);
	if (from_environment)
		read_environment();
	/* Publishes all of the above. Pairs with bctr_first_use(). */
	store_release(&started, true);
	return 0;
}

/* Returns -EBUSY, unexplained, if the library has started already. */
static int start(const struct bctr_options *options)
{
	int saved_errno = errno;
	struct hooks *hooks;
	sigset_t saved;
	int err;

	lock_masked(&start_lock, &saved);
	err = load_relaxed(&started) ? -EBUSY : start_core(options);
	hooks = bctr_hooks;
	unlock_masked(&start_lock, &saved);
	for (; !err && hooks; hooks = hooks->next)
		if (hooks->started)
			hooks->started(from_environment);
	errno = saved_errno;
	return err;
}

void bctr_add_hooks(struct hooks *hooks)
{
	bool is_late;

	pthread_mutex_lock(&start_lock);
	/* A malloc that counts can be called before any constructor. */
	is_late = load_relaxed(&started);
	if (is_late && hooks->configure)
		hooks->configure(from_environment);
	hooks->next = bctr_hooks;
	bctr_hooks = hooks;
	pthread_mutex_unlock(&start_lock);
	if (is_late && hooks->started)
		hooks->started(from_environment);
}

void bctr_first_use(void)
{
	static const struct bctr_options defaults;

	/* Before bctr_process is read. Pairs with start_core(). */
	if (!load_acquire(&started))
		start(&defaults);
}

void bctr_begin_early(void (*prepare)(void))
{
	if (load_relaxed(&started))
		return;
	bctr_process_begin();
	prepare();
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
	if (!(options.flags & BCTR_INIT_NO_ENV) && !options.capacity &&
	    !options.groups_off)
		return 0;
	return bctr_fail(
		EBUSY,
		"the library has started; call bctr_init() before any other use");
}

static void before_fork(void)
{
	run_hooks(before_fork);
	bctr_threads_before_fork();
	bctr_rooms_before_fork();
}

static void in_parent(void)
{
	run_hooks(in_parent);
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
	bctr_room_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_scope_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	bctr_error_after_fork();
	if (bctr_process.pid) {
		bctr_process.forks++;
		bctr_process_begin();
		bctr_threads_after_fork();
		bctr_view_after_fork();
		run_hooks(after_fork);
	}
	restore_signals(&saved);
	errno = saved_errno;
}

/*
 * At load time, as pthread_atfork() may call malloc, and so that the core is
 * whole again before the host's own hooks count in the child.
 */
void bctr_hook_fork(void)
{
	static atomic_bool hooked;

	if (!atomic_exchange(&hooked, true))
		pthread_atfork(before_fork, in_parent, after_fork_in_child);
}

__attribute__((constructor(101))) static void on_load(void)
{
	sigset_t saved;

	lock_masked(&start_lock, &saved);
	load();
	unlock_masked(&start_lock, &saved);
	bctr_hook_fork();
}

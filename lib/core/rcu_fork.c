// SPDX-License-Identifier: MIT
/*
 * liburcu across fork. A thread registers with it, and leaves it at its exit,
 * under a lock that its fork hooks miss. A child that inherits that lock held
 * hangs at its first read, or at exit. So both pass a gate that a fork shuts.
 * No one waits long there: either side may hold a lock that the other needs.
 *
 * The leaving is the destructor of a pthread key of liburcu's, which would run
 * before ours. So we keep that key's value, and hand it back inside the gate.
 */
#include "lib/base/util.h"
#include "lib/core/rcu.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>
#include <urcu/urcu-bp.h>

#define PAUSE_US 100
#define MAX_PAUSES 2000
#define UNKNOWN_KEY PTHREAD_KEYS_MAX

/* The low half of `inside` counts threads. The high half is an era. */
#define ERA (UINT64_C(1) << 32)

static _Atomic uint64_t forking, inside;
static atomic_bool hooks_are_ours;
static pthread_key_t exit_key;
static _Atomic pthread_key_t urcu_key = UNKNOWN_KEY;
static bool have_exit_key;

THREAD_LOCAL bool bctr_rcu_registered;

/* Another thread may start the library between the hooks of one fork. */
static THREAD_LOCAL bool holds_rcu_locks;

static bool wait_for_none(_Atomic uint64_t *count, int *pauses)
{
	int saved_errno = errno, cancel = forbid_cancel();

	for (; *pauses && atomic_load(count) % ERA; --*pauses)
		usleep(PAUSE_US);
	restore_cancel(cancel);
	errno = saved_errno;
	return *pauses;
}

static void leave_gate(uint64_t era)
{
	uint64_t seen = load_relaxed(&inside);

	/* After liburcu's unlock. Pairs with wait_for_none(). */
	while (seen / ERA == era &&
	       !atomic_compare_exchange_weak(&inside, &seen, seen - 1))
		;
}

static uint64_t enter_gate(void)
{
	for (int pauses = MAX_PAUSES;;) {
		/* Before the look. Pairs with bctr_rcu_before_fork(). */
		uint64_t era = atomic_fetch_add(&inside, 1) / ERA;

		if (!pauses || !atomic_load(&forking))
			return era;
		leave_gate(era);
		wait_for_none(&forking, &pauses);
	}
}

/* It runs twice, with liburcu's in between. An odd value is the era. */
static void on_thread_exit(void *value)
{
	uintptr_t word = (uintptr_t)value;

	if (word % 2) {
		bctr_rcu_registered = false;
		leave_gate(word / 2);
		return;
	}
	word = 2 * enter_gate() + 1;
	pthread_setspecific(load_relaxed(&urcu_key), value);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	pthread_setspecific(exit_key, (void *)word);
}

/* Its key is the one that gains a value, unless a host's malloc sets more. */
static void register_and_find_key(void)
{
	uint8_t was_set[PTHREAD_KEYS_MAX / 8] = { 0 };
	pthread_key_t key, found = UNKNOWN_KEY;
	int gained = 0;

	for (key = 0; key < PTHREAD_KEYS_MAX; key++)
		was_set[key / 8] |= !!pthread_getspecific(key) << key % 8;
	urcu_bp_register_thread();
	for (key = 0; key < PTHREAD_KEYS_MAX; key++) {
		if (pthread_getspecific(key) &&
		    !(was_set[key / 8] >> key % 8 & 1)) {
			found = key;
			gained++;
		}
	}
	if (gained == 1)
		store_relaxed(&urcu_key, found);
}

static void put_off_leaving(void)
{
	pthread_key_t key = load_relaxed(&urcu_key);
	void *value = key == UNKNOWN_KEY ? NULL : pthread_getspecific(key);

	if (value && have_exit_key && !pthread_setspecific(exit_key, value))
		pthread_setspecific(key, NULL);
}

void bctr_rcu_register(void)
{
	sigset_t saved;
	uint64_t era;

	block_signals(&saved);
	era = enter_gate();
	if (load_relaxed(&urcu_key) == UNKNOWN_KEY)
		register_and_find_key();
	else
		urcu_bp_register_thread();
	leave_gate(era);
	bctr_rcu_registered = true;
	put_off_leaving();
	restore_signals(&saved);
}

void bctr_rcu_start(bool own_fork_hooks)
{
	have_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
	atomic_store(&hooks_are_ours, own_fork_hooks);
}

/* Those inside are stuck, or ended with no round of destructors left. */
static void begin_era(void)
{
	store_relaxed(&inside, (load_relaxed(&inside) / ERA + 1) * ERA);
}

void bctr_rcu_before_fork(void)
{
	bool ours = atomic_load(&hooks_are_ours);
	/* A host that has run liburcu's hook is what those inside wait for. */
	int pauses = ours ? MAX_PAUSES : MAX_PAUSES / 10;

	/* Before the look. Pairs with enter_gate(): one sees the other. */
	atomic_fetch_add(&forking, 1);
	if (!wait_for_none(&inside, &pauses))
		begin_era();
	holds_rcu_locks = ours;
	if (ours)
		urcu_bp_before_fork();
}

void bctr_rcu_after_fork_in_parent(void)
{
	if (holds_rcu_locks)
		urcu_bp_after_fork_parent();
	atomic_fetch_sub(&forking, 1);
}

void bctr_rcu_after_fork_in_child(void)
{
	store_relaxed(&forking, 0);
	begin_era();
	bctr_rcu_forget_strays();
	if (holds_rcu_locks)
		urcu_bp_after_fork_child();
}

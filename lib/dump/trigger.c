// SPDX-License-Identifier: MIT
/*
 * Asking for a dump, from any context. A trigger sets a bit and wakes the
 * thread, which clears the bit before it takes its snapshot. So triggers may
 * merge, but one that comes during a dump brings another.
 */
#include "lib/dump/dumper.h"

#include <string.h>

/*
 * What a signal did before we took it. That may be the handler of another copy
 * of this library, which we know by these two signals in its mask.
 */
static _Atomic sighandler_t earlier[NSIG];
#define MARK_A SIGURG
#define MARK_B SIGVTALRM

/* libc keeps those from here to SIGRTMIN for itself. */
#define FIRST_LIBC_SIGNAL 32

/* Signals that came when no dumper wanted them yet. */
static atomic_bool unanswered[NSIG];

static void trigger(struct bctr_dumper *dumper, enum bctr_reason reason)
{
	tsan_release(&dumper->pending);
	/*
	 * The load comes before the bit is set, and pairs with set_up().
	 * The bit publishes the counts so far, and pairs with serve_dumper().
	 */
	if (load_acquire(&dumper->listening) &&
	    !atomic_fetch_or(&dumper->pending, 1u << reason))
		bctr_futex_raise(&dumper->wakes);
}

void bctr_dump_request(void)
{
	for_each_dumper(dumper)
		trigger(dumper, BCTR_REASON_REQUEST);
}

static void on_signal(int number)
{
	sighandler_t other_copy = earlier[number];

	unanswered[number] = true;
	for_each_dumper(dumper) {
		if (atomic_load(&dumper->signal) != number)
			continue;
		unanswered[number] = false;
		trigger(dumper, BCTR_REASON_SIGNAL);
	}
	if (other_copy != SIG_DFL && other_copy != SIG_IGN)
		other_copy(number);
}

bool bctr_signal_is_usable(int number)
{
	switch (number) {
	case SIGKILL:
	case SIGSTOP:
	/* Returning from these would repeat the fault, or hide it. */
	case SIGABRT:
	case SIGBUS:
	case SIGFPE:
	case SIGILL:
	case SIGSEGV:
	case SIGSYS:
	case SIGTRAP:
	/* A failing dump raises these. */
	case SIGPIPE:
	case SIGXFSZ:
		return false;
	default:
		return (number > 0 && number < FIRST_LIBC_SIGNAL) ||
		       (number >= SIGRTMIN && number <= SIGRTMAX);
	}
}

static bool is_some_copys(const struct sigaction *action)
{
	return sigismember(&action->sa_mask, MARK_A) &&
	       sigismember(&action->sa_mask, MARK_B) &&
	       !sigismember(&action->sa_mask, SIGTERM);
}

int bctr_check_signal_free(int number)
{
	struct sigaction now;

	if (!bctr_signal_is_usable(number) || sigaction(number, NULL, &now))
		return bctr_fail(
			EINVAL,
			"signal %d cannot ask for dumps; use one such as SIGUSR1",
			number);
	if (now.sa_handler == SIG_DFL || now.sa_handler == SIG_IGN ||
	    is_some_copys(&now))
		return 0;
	return bctr_fail(
		EBUSY,
		"signal %d already has a handler; pick another, such as USR2 or RTMIN+1, or call bctr_dump_request() from that one",
		number);
}

static void set_handler(int number, sighandler_t handler)
{
	struct sigaction action = { .sa_handler = handler,
				    .sa_flags = SA_RESTART | SA_ONSTACK };

	if (handler != SIG_DFL && handler != SIG_IGN) {
		sigaddset(&action.sa_mask, MARK_A);
		sigaddset(&action.sa_mask, MARK_B);
	}
	sigaction(number, &action, NULL);
}

/* Under bctr_dump_lock: ours is the handler, or is called by it. */
static bool is_caught[NSIG];

int bctr_signal_catch(int number)
{
	int err = bctr_check_signal_free(number);
	struct sigaction old;

	if (err)
		return err;
	sigaction(number, NULL, &old);
	if (is_caught[number] && old.sa_handler != SIG_DFL &&
	    old.sa_handler != SIG_IGN)
		return 0;
	earlier[number] = old.sa_handler;
	is_caught[number] = true;
	set_handler(number, on_signal);
	return 0;
}

void bctr_signal_let_go(int number)
{
	struct sigaction now;

	for_each_dumper(dumper)
		if (atomic_load(&dumper->signal) == number)
			return;
	unanswered[number] = false;
	if (sigaction(number, NULL, &now) || now.sa_handler != on_signal)
		return;
	set_handler(number, earlier[number]);
	is_caught[number] = false;
}

int bctr_signal_claim(struct bctr_dumper *dumper)
{
	int number = dumper->options.signal;
	int err = number ? bctr_signal_catch(number) : 0;

	if (err || !number)
		return err;
	atomic_store(&dumper->signal, number);
	if (atomic_exchange(&unanswered[number], false))
		trigger(dumper, BCTR_REASON_SIGNAL);
	return 0;
}

void bctr_signal_release(struct bctr_dumper *dumper)
{
	bctr_signal_let_go(atomic_exchange(&dumper->signal, 0));
}

// SPDX-License-Identifier: MIT
/*
 * Asking for a dump, from any context. A trigger sets a bit and wakes the
 * thread, which clears the bit before it takes its snapshot. So triggers may
 * merge, but one that comes during a dump brings another.
 */
#include "lib/dump/dumper.h"

#include <string.h>

/* Under bctr_dump_lock: the host ignored the signal before we took it. */
static bool was_ignored[NSIG];

static void trigger(struct bctr_dumper *dumper, enum bctr_reason reason)
{
	int saved_errno = errno;

	/*
	 * The load comes before the use of `wake`, and pairs with set_up().
	 * The bit publishes the counts so far, and pairs with serve().
	 */
	if (load_acquire(&dumper->listening) &&
	    !atomic_fetch_or(&dumper->pending, 1u << reason))
		sem_post(&dumper->wake);
	errno = saved_errno;
}

void bctr_dump_request(void)
{
	for_each_dumper(dumper)
		trigger(dumper, BCTR_REASON_REQUEST);
}

static void on_signal(int number)
{
	for_each_dumper(dumper)
		if (atomic_load(&dumper->signal) == number)
			trigger(dumper, BCTR_REASON_SIGNAL);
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
		return number > 0 && number <= SIGRTMAX &&
		       (number >= SIGRTMIN || sigabbrev_np(number));
	}
}

static sighandler_t handler_of(int number)
{
	struct sigaction action = { 0 };

	sigaction(number, NULL, &action);
	return action.sa_handler;
}

int bctr_check_signal_free(int number)
{
	sighandler_t handler = handler_of(number);

	if (!bctr_signal_is_usable(number))
		return bctr_fail(
			EINVAL,
			"signal %d cannot ask for dumps; use one such as SIGUSR1",
			number);
	if (handler == SIG_DFL || handler == SIG_IGN || handler == on_signal)
		return 0;
	return bctr_fail(
		EBUSY,
		"signal %d already has a handler; pick another, such as USR2 or RTMIN+1, or call bctr_dump_request() from that one",
		number);
}

int bctr_signal_claim(struct bctr_dumper *dumper)
{
	struct sigaction old, action = { .sa_handler = on_signal,
					 .sa_flags = SA_RESTART | SA_ONSTACK };
	int number = dumper->options.signal;
	int err = number ? bctr_check_signal_free(number) : 0;

	if (err || !number)
		return err;
	atomic_store(&dumper->signal, number);
	if (sigaction(number, &action, &old))
		return bctr_fail(EINVAL, "signal %d cannot be caught", number);
	if (old.sa_handler != on_signal)
		was_ignored[number] = old.sa_handler == SIG_IGN;
	return 0;
}

void bctr_signal_release(struct bctr_dumper *dumper)
{
	int number = atomic_exchange(&dumper->signal, 0);

	for_each_dumper(other)
		if (atomic_load(&other->signal) == number)
			return;
	if (handler_of(number) == on_signal)
		signal(number, was_ignored[number] ? SIG_IGN : SIG_DFL);
}

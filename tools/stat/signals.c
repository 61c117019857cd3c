// SPDX-License-Identifier: MIT
#include "lib/base/libc.h"
#include "tools/stat/stat.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* One that we were told to ignore, as by nohup, stays ignored. */
static void hold(struct signals *signals, int number)
{
	struct sigaction action;

	if (!sigaction(number, NULL, &action) && action.sa_handler != SIG_IGN)
		sigaddset(&signals->held, number);
}

void signals_hold(struct signals *signals, int dump_signal)
{
	static const int passed_on[] = { SIGHUP,  SIGINT,  SIGQUIT,
					 SIGTERM, SIGUSR1, SIGUSR2 };
	sigset_t blocked;

	*signals = (struct signals){ .dump_signal = dump_signal };
	sigemptyset(&signals->held);
	sigaddset(&signals->held, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		hold(signals, passed_on[i]);
	if (dump_signal)
		hold(signals, dump_signal);

	/* With these blocked, a write fails instead of killing us. */
	blocked = signals->held;
	sigaddset(&blocked, SIGPIPE);
	sigaddset(&blocked, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &blocked, &signals->original);

	/* The command's orphans become our children, so we see them end. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

bool signals_wait(struct signals *signals, const struct launch *launch,
		  uint64_t timeout_ns)
{
	const struct timespec timeout = to_timespec(timeout_ns);
	siginfo_t info;
	int number = sigtimedwait(&signals->held, &info, &timeout);

	if (number < 0 || number == SIGCHLD)
		return number > 0;
	if (number != SIGUSR1 && number != SIGUSR2 &&
	    number != signals->dump_signal)
		signals->interrupt = number;
	/* The terminal's keys have signalled the command too. */
	if (launch && (info.si_code != SI_KERNEL || number == SIGHUP))
		launch_signal(launch, number);
	return true;
}

static void reap(struct brood *brood, const siginfo_t *child)
{
	struct launch *launch = brood ? &brood->launch : NULL;
	bool is_command = launch && !launch->ended &&
			  child->si_pid == launch->pid;
	struct proc_entry entry = { .start = UINT64_MAX };
	struct rusage usage = { 0 };

	if (is_command) {
		launch_wait(launch);
		usage = launch->usage;
	} else {
		proc_read(child->si_pid, &entry);
		wait4(child->si_pid, NULL, 0, &usage);
	}
	if (!brood)
		return;
	if (entry.start >= brood->start)
		cost_add(&brood->cost, &usage);
	endings_add_status(&brood->endings, child, is_command);
}

bool reap_children(struct brood *brood)
{
	const int flags = WEXITED | WNOHANG | WNOWAIT;

	for (;;) {
		siginfo_t child = { 0 };

		if (brood && !brood->launch.ended)
			waitid(P_PID, brood->launch.pid, &child,
			       flags | __WALL);
		if (!child.si_pid && waitid(P_ALL, 0, &child, flags))
			return false;
		if (!child.si_pid)
			return true;
		reap(brood, &child);
	}
}

static void *await_end(void *context)
{
	struct stopwatch *stopwatch = context;
	siginfo_t child;

	TEMP_FAILURE_RETRY(waitid(P_PID, stopwatch->pid, &child,
				  WEXITED | WNOWAIT | __WALL));
	stopwatch->end_ns = now_ns();
	return NULL;
}

void stopwatch_start(struct stopwatch *stopwatch, pid_t pid)
{
	stopwatch->pid = pid;
	stopwatch->has_thread =
		!pthread_create(&stopwatch->thread, NULL, await_end, stopwatch);
}

uint64_t stopwatch_stop(struct stopwatch *stopwatch)
{
	if (!stopwatch->has_thread)
		return now_ns();
	pthread_join(stopwatch->thread, NULL);
	return stopwatch->end_ns;
}

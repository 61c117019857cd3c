// SPDX-License-Identifier: MIT
#include "tools/read/launch.h"
#include "lib/base/libc.h"
#include "tools/read/spawn.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn(struct launch *launch, const struct launch_options *options)
{
	struct birth birth = spawn_command(launch->mailbox.path, options);

	launch->pid = birth.pid;
	launch->start_ns = birth.start_ns;
	if (!birth.error)
		return STATUS_OK;
	report("cannot run %s: %s", launch->name,
	       birth.error == ENOENT && !strchr(launch->name, '/') ?
		       "no such command in PATH" :
		       strerror(birth.error));
	if (birth.pid <= 0)
		return STATUS_FAILED;
	launch_wait(launch);
	return birth.error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

int launch_start(struct launch *launch, const struct launch_options *options)
{
	int status = STATUS_OK;

	*launch =
		(struct launch){ .name = options->argv[0],
				 .mailbox.threads = options->threads,
				 .mailbox.skip_windows = options->skip_windows,
				 .own_group = options->own_group };
	if (!options->unwatched)
		status = mailbox_open(&launch->mailbox);
	if (!status)
		status = spawn(launch, options);
	if (status)
		launch_close(launch);
	return status;
}

static void reap(struct launch *launch, int flags)
{
	int status;

	if (launch->ended ||
	    TEMP_FAILURE_RETRY(wait4(launch->pid, &status, flags | __WALL,
				     &launch->usage)) <= 0)
		return;
	launch->ended = true;
	launch->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	launch->status = launch->signal ? STATUS_SIGNALLED + launch->signal :
					  WEXITSTATUS(status);
}

bool launch_poll(struct launch *launch)
{
	reap(launch, WNOHANG);
	return launch->ended;
}

void launch_wait(struct launch *launch)
{
	reap(launch, 0);
}

void launch_signal(const struct launch *launch, int signal)
{
	/* Once it has been waited for, its pid may be someone else's. */
	if (!launch->ended)
		kill(launch->own_group ? -launch->pid : launch->pid, signal);
}

void launch_explain_silence(const struct launch *launch)
{
	char how[128];

	if (launch->signal)
		snprintf(how, sizeof(how), "signal %d (%s) killed it",
			 launch->signal, strsignal(launch->signal));
	else
		snprintf(how, sizeof(how), "exited with status %d",
			 launch->status);
	report("%s left no counts, and %s. A program leaves none if it\n"
	       "  - does not link libbenchctr, or was built with -DBCTR_DISABLE\n"
	       "  - never registers or counts anything\n"
	       "  - does not get the BENCHCTR_* variables (env -i, sudo, a container),\n"
	       "    or ignores them (set-uid, BCTR_INIT_NO_ENV)\n"
	       "  - ends by _exit(), exec or a signal, and has no store: it links 0.1.0,\n"
	       "    or cannot write to /dev/shm (set BENCHCTR_STORES to another tmpfs)",
	       launch->name, how);
}

void launch_close(struct launch *launch)
{
	mailbox_close(&launch->mailbox);
}

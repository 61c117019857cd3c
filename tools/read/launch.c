// SPDX-License-Identifier: MIT
#include "tools/read/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int export_settings(const char *path,
			   const struct launch_options *options)
{
	char output[2 * PATH_MAX], *end = output, interval[32];

	for (; *path; *end++ = *path++)
		if (*path == '%')
			*end++ = '%';
	*end = '\0';
	snprintf(interval, sizeof(interval), "%" PRIu64 "us",
		 options->interval_ns / 1000);

	const char *const settings[][2] = {
		{ "BENCHCTR_OUTPUT", output },
		{ "BENCHCTR_FORMAT", "json" },
		{ "BENCHCTR_CHILDREN", "1" },
		{ "BENCHCTR_EVENTS", options->events },
		{ "BENCHCTR_FILTER", options->filter },
		{ "BENCHCTR_INTERVAL", options->interval_ns ? interval : NULL },
		{ "BENCHCTR_THREADS", options->threads ? "1" : NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		if (settings[i][1] && setenv(settings[i][0], settings[i][1], 1))
			return -1;
	return 0;
}

/* In the child. It returns only with errno set. */
static void become_command(const char *path,
			   const struct launch_options *options)
{
	sigset_t none;

	if ((path && export_settings(path, options)) ||
	    (options->own_group && setpgid(0, 0)))
		return;
	for (int fd = 0; options->streams && fd < 3; fd++)
		if (dup2(options->streams[fd], fd) < 0)
			return;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, options->blocked ?: &none, NULL);
	/* Not posix_spawnp(), which refuses a script that has no "#!". */
	execvp(options->argv[0], options->argv);
}

static int spawn(struct launch *launch, const struct launch_options *options)
{
	int failure[2], error = 0;

	/* If our parent ignored it, the command's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(failure, O_CLOEXEC))
		return fail("cannot make a pipe: %s", strerror(errno));
	launch->pid = fork();
	if (launch->pid == 0) {
		become_command(launch->mailbox.path, options);
		error = errno;
		TEMP_FAILURE_RETRY(write(failure[1], &error, sizeof(error)));
		_exit(STATUS_CANNOT_RUN);
	}
	if (launch->pid < 0)
		error = errno;
	close(failure[1]);
	TEMP_FAILURE_RETRY(read(failure[0], &error, sizeof(error)));
	close(failure[0]);
	if (!error)
		return STATUS_OK;
	report("cannot run %s: %s", launch->name,
	       error == ENOENT && !strchr(launch->name, '/') ?
		       "no such command in PATH" :
		       strerror(error));
	if (launch->pid < 0)
		return STATUS_FAILED;
	launch_wait(launch);
	return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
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
	    TEMP_FAILURE_RETRY(waitpid(launch->pid, &status, flags)) <= 0)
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

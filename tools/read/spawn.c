// SPDX-License-Identifier: MIT
#include "tools/read/spawn.h"
#include "lib/base/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

struct child {
	const char *path;
	const struct launch_options *options;
	int failure; /* a pipe, which an exec closes */
};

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

/* It returns only with errno set. */
static void become_command(const char *path,
			   const struct launch_options *options)
{
	sigset_t none;

	if ((path && export_settings(path, options)) ||
	    (options->own_group && setpgid(0, 0)) ||
	    (options->input && dup2(options->input, STDIN_FILENO) < 0))
		return;
	for (int fd = 0; options->streams && fd < 3; fd++)
		if (dup2(options->streams[fd], fd) < 0)
			return;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, options->blocked ?: &none, NULL);
	/* Not posix_spawnp(), which refuses a script that has no "#!". */
	execvp(options->argv[0], options->argv);
}

static int run_child(void *context)
{
	const struct child *child = context;
	int error;

	become_command(child->path, child->options);
	error = errno;
	TEMP_FAILURE_RETRY(write(child->failure, &error, sizeof(error)));
	_exit(STATUS_CANNOT_RUN);
}

/* The child has a copy of our stack, so it may grow past this array. */
__attribute__((noinline, no_sanitize_address)) pid_t
fork_with(int flags, int (*child)(void *), void *context)
{
	_Alignas(16) char stack[4096];

	return clone(child, stack + sizeof(stack), flags, context);
}

struct birth spawn_here(const char *path, const struct launch_options *options,
			int flags)
{
	struct child child = { path, options, -1 };
	struct birth birth = { 0 };
	int failure[2];

	if (pipe2(failure, O_CLOEXEC))
		return (struct birth){ .pid = -1, .error = errno };
	child.failure = failure[1];
	birth.start_ns = now_ns();
	birth.pid = flags ? fork_with(flags, run_child, &child) : fork();
	if (!birth.pid)
		run_child(&child);
	if (birth.pid < 0)
		birth.error = errno;
	close(failure[1]);
	TEMP_FAILURE_RETRY(read(failure[0], &birth.error, sizeof(birth.error)));
	close(failure[0]);
	return birth;
}

struct birth spawn_command(const char *path,
			   const struct launch_options *options)
{
	struct birth birth = { .pid = -1 };

	/* If our parent ignored it, the command's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	if (options->spawner && options->spawner->pid)
		birth = spawner_ask(path, options);
	return birth.pid < 0 ? spawn_here(path, options, 0) : birth;
}

// SPDX-License-Identifier: MIT
#include "tools/read/launch.h"
#include "tools/read/json.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static enum status make_file(struct launch *launch)
{
	const char *given = getenv("TMPDIR");
	const char *parent = given && given[0] ? given : "/tmp";
	/* Absolute, as the command may change its folder before it counts. */
	char *absolute = realpath(parent, NULL), *text;

	if (absolute && asprintf(&text, "%s/benchctr-XXXXXX", absolute) >= 0) {
		launch->folder = mkdtemp(text);
		if (!launch->folder)
			free(text);
	}
	free(absolute);
	if (launch->folder &&
	    asprintf(&text, "%s/dumps", launch->folder) >= 0) {
		launch->path = text;
		launch->dumps = fopen(text, "w+e");
	}
	if (!launch->dumps)
		return fail("cannot keep dumps in %s: %s; set TMPDIR", parent,
			    strerror(errno));
	return STATUS_OK;
}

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

	if (export_settings(path, options) ||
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
		become_command(launch->path, options);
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
	int status;

	*launch = (struct launch){ .name = options->argv[0],
				   .skip_windows = options->skip_windows,
				   .own_group = options->own_group };
	status = make_file(launch);
	if (!status)
		status = spawn(launch, options);
	if (status)
		launch_close(launch);
	return status;
}

/* A line without its end is still being written, or may yet be taken back. */
static bool read_whole_line(struct launch *launch)
{
	ssize_t length = getline(&launch->line, &launch->room, launch->dumps);

	if (length > 0 && launch->line[length - 1] == '\n') {
		launch->offset += length;
		return true;
	}
	fflush(launch->dumps);
	fseeko(launch->dumps, launch->offset, SEEK_SET);
	/* Give back the space. Writers look at the last byte, so that stays. */
	if (launch->offset > 1)
		fallocate(fileno(launch->dumps),
			  FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
			  launch->offset - 1);
	return false;
}

struct bctr_snapshot *launch_receive(struct launch *launch)
{
	struct bctr_snapshot *dump = NULL;

	/* Line by line, so that a killed writer spoils only its own. */
	while (!dump && read_whole_line(launch)) {
		struct lines lines;

		/* A name cannot hold this, as its quotes would be escaped. */
		if (launch->skip_windows &&
		    strstr(launch->line, "\"reason\":\"window\""))
			continue;
		if (!lines_open_text(&lines, "a dump", launch->line))
			read_json(&lines, NULL, &dump);
		lines_close(&lines);
		launch->n_lost += !dump;
	}
	launch->n_dumps += dump != NULL;
	return dump;
}

off_t launch_written(const struct launch *launch)
{
	struct stat file;

	return fstat(fileno(launch->dumps), &file) ? 0 : file.st_size;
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
	if (launch->signal) {
		report("%s wrote no dump before signal %d (%s) killed it",
		       launch->name, launch->signal, strsignal(launch->signal));
		return;
	}
	report("%s wrote no dump, and exited with status %d. A program writes none if it\n"
	       "  - does not link libbenchctr, or was built with -DBCTR_DISABLE\n"
	       "  - never registers or counts anything\n"
	       "  - ends by _exit(), exec or a crash, which skip the dump at exit\n"
	       "  - does not get the BENCHCTR_* variables (env -i, sudo, a container),\n"
	       "    or ignores them (set-uid, BCTR_INIT_NO_ENV)",
	       launch->name, launch->status);
}

void launch_close(struct launch *launch)
{
	if (launch->dumps)
		fclose(launch->dumps);
	/* A process that lives on can make the file anew in between. */
	while (launch->folder && rmdir(launch->folder) && launch->path &&
	       !unlink(launch->path))
		continue;
	free(launch->folder);
	free(launch->path);
	free(launch->line);
	launch->folder = launch->path = launch->line = NULL;
	launch->dumps = NULL;
}

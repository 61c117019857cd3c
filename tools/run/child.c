// SPDX-License-Identifier: MIT
/* Starts a program, and reads its output from a pipe. */
#include "tools/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int start_child(const char *const *argv, struct child *child)
{
	posix_spawn_file_actions_t actions;
	int ends[2], err;

	if (pipe2(ends, O_CLOEXEC))
		return errno;
	posix_spawn_file_actions_init(&actions);
	err = posix_spawn_file_actions_adddup2(&actions, ends[1],
					       STDOUT_FILENO);
	if (!err && child->input)
		err = posix_spawn_file_actions_adddup2(
			&actions, fileno(child->input), STDIN_FILENO);
	if (!err && child->errors)
		err = posix_spawn_file_actions_adddup2(
			&actions, fileno(child->errors), STDERR_FILENO);
	if (!err)
		err = posix_spawnp(&child->pid, argv[0], &actions, NULL,
				   (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);
	if (err)
		close(ends[0]);
	child->output = ends[0];
	return err;
}

bool finish_child(const struct child *child, struct bytes *output)
{
	enum status status = read_to_end(child->output, "clang's output",
					 CONTENT_ANY, output);
	int how;

	close(child->output);
	while (waitpid(child->pid, &how, 0) < 0) {
		if (errno != EINTR)
			return false;
	}
	return status == STATUS_OK && WIFEXITED(how) && !WEXITSTATUS(how);
}

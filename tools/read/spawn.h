/* SPDX-License-Identifier: MIT */
/*
 * Makes the process of a command.
 *
 * Linux carries a process's peak of memory across exec, so a command that is
 * forked from a large process seems to have been as large. A spawner is a copy
 * of us from when we were small, which forks commands as children of ours.
 * Only a wait with __WALL sees it, or a command that ends before its exec.
 */
#ifndef TOOLS_READ_SPAWN_H
#define TOOLS_READ_SPAWN_H

#include "tools/read/launch.h"

struct spawner {
	pid_t pid; /* 0 if the system gave none, and we fork commands */
	int socket;
};

/*
 * Call it before any thread starts. What the options of its commands point to
 * must be in place by then.
 */
void spawner_open(struct spawner *spawner);
void spawner_close(struct spawner *spawner);

struct birth {
	pid_t pid; /* if positive, there is a child to wait for */
	int error; /* why the command does not run, or 0 */
	uint64_t start_ns;
};

/* `path` is that of its mailbox, or NULL. */
struct birth spawn_command(const char *path,
			   const struct launch_options *options);

/* In spawner.c. A pid of -1 means that the spawner forked nothing. */
struct birth spawner_ask(const char *path,
			 const struct launch_options *options);

/* For it. Without flags of clone(2), this is a plain fork. */
struct birth spawn_here(const char *path, const struct launch_options *options,
			int flags);
pid_t fork_with(int flags, int (*child)(void *), void *context);

#endif

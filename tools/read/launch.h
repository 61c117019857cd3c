/* SPDX-License-Identifier: MIT */
/*
 * Starts a command, and receives the dumps of all of its processes. They append
 * to one file in a private folder, so a slow reader never holds them up.
 * Failures are reported here.
 */
#ifndef TOOLS_READ_LAUNCH_H
#define TOOLS_READ_LAUNCH_H

#include "tools/common/command.h"

#include <benchctr/snapshot.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* As shells give them. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

struct launch_options {
	char *const *argv; /* ends with NULL; argv[0] is looked up in PATH */

	/* BENCHCTR_* values. Where they are NULL or 0, the user's own apply. */
	const char *events;
	const char *filter;
	uint64_t interval_ns;
	bool threads;
	bool skip_windows; /* unparsed, as there may be thousands a second */

	const int *streams; /* three descriptors above 2, or NULL for our own */
	const sigset_t *blocked; /* its signal mask; NULL for an empty one */
	bool own_group; /* a process group, which launch_signal() reaches */
};

struct launch {
	const char *name; /* argv[0] */
	pid_t pid;
	bool ended;
	int status; /* once it has ended, as a shell gives it */
	int signal; /* that killed it, or 0 */
	uint64_t n_dumps; /* received so far */
	uint64_t n_lost; /* cut off or damaged, and reported */

	bool own_group;
	bool skip_windows;
	char *folder;
	char *path;
	FILE *dumps;
	off_t offset; /* of the first line that has not been received */
	char *line;
	size_t room;
};

/*
 * Returns 0, or the status to exit with: 127 if there is no such command, 126
 * if it cannot be run, and else 1. After a failure there is nothing to close.
 */
int launch_start(struct launch *launch, const struct launch_options *options);

/*
 * The next dump, for the caller to free, or NULL if none is waiting. It never
 * blocks, so call it on a timer, and once more after the command has ended.
 * Windows come too. Each process counts `seq` from 1, and pids may repeat.
 */
struct bctr_snapshot *launch_receive(struct launch *launch);

/* The bytes of all dumps so far. `offset` of them have been received. */
off_t launch_written(const struct launch *launch);

/* Whether the command has ended, with or without waiting for that. */
bool launch_poll(struct launch *launch);
void launch_wait(struct launch *launch);

void launch_signal(const struct launch *launch, int signal);

/* Reports why a command that has ended may have written no dump. */
void launch_explain_silence(const struct launch *launch);

/* Removes the folder. A command that still runs is left running. */
void launch_close(struct launch *launch);

#endif

/* SPDX-License-Identifier: MIT */
/* Starts a command, and waits for it. Failures are reported here. */
#ifndef TOOLS_READ_LAUNCH_H
#define TOOLS_READ_LAUNCH_H

#include "tools/read/mailbox.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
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

	bool skip_windows; /* as in struct mailbox */
	bool unwatched; /* it gets no variables, and has no mailbox */

	const int *streams; /* three descriptors above 2, or NULL for our own */
	int input; /* or only this one, as its standard input */
	const sigset_t *blocked; /* its signal mask; NULL for an empty one */
	bool own_group; /* a process group, which launch_signal() reaches */
	const struct spawner *spawner; /* or NULL to fork it from ourselves */
};

struct launch {
	const char *name; /* argv[0] */
	pid_t pid;
	bool ended;
	int status; /* once it has ended, as a shell gives it */
	int signal; /* that killed it, or 0 */
	uint64_t start_ns;
	struct rusage
		usage; /* at its end, with the children that it waited for */
	bool own_group;
	struct mailbox mailbox;
};

/*
 * Returns 0, or the status to exit with: 127 if there is no such command, 126
 * if it cannot be run, and else 1. After a failure there is nothing to close.
 */
int launch_start(struct launch *launch, const struct launch_options *options);

/* Whether the command has ended, with or without waiting for that. */
bool launch_poll(struct launch *launch);
void launch_wait(struct launch *launch);

void launch_signal(const struct launch *launch, int signal);

/* Reports why a command that has ended may have left no counts. */
void launch_explain_silence(const struct launch *launch);

/* Closes the mailbox. A command that still runs is left running. */
void launch_close(struct launch *launch);

#endif

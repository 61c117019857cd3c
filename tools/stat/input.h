/* SPDX-License-Identifier: MIT */
/*
 * Gives each of several runs the same standard input. A file is wound back. A
 * pipe or a socket is passed on as the command reads it, and kept in a file for
 * later runs. Anything else, such as a terminal, is left as it is. Failures are
 * reported here.
 */
#ifndef TOOLS_STAT_INPUT_H
#define TOOLS_STAT_INPUT_H

#include "tools/common/command.h"

#include <pthread.h>
#include <sys/types.h>

/* With zeros, it does nothing. */
struct input {
	enum {
		INPUT_AS_IT_IS,
		INPUT_FILE,
		INPUT_PIPE,
		INPUT_SOCKET
	} kind;
	off_t start; /* of a file */

	int copy; /* of what has been taken from a pipe or a socket */
	off_t size;
	bool has_ended;

	/* During a run: */
	int pipe[2];
	int stop; /* an eventfd */
	pthread_t feeder;
	int error;
};

/* Call it before anything else is opened. After a failure, do not close it. */
enum status input_open(struct input *input);
void input_close(struct input *input);

/* Before each run. It gives the command's descriptor, or 0 for our own. */
enum status input_begin(struct input *input, int *fd);

/* After one that began. It fails if the command did not get all its input. */
enum status input_end(struct input *input);

#endif

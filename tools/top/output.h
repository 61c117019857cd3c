/* SPDX-License-Identifier: MIT */
/*
 * Holds back what would be written over the screen, the command's output and
 * our own messages, in a temporary file.
 */
#ifndef TOOLS_TOP_OUTPUT_H
#define TOOLS_TOP_OUTPUT_H

#include "tools/common/command.h"

/* After a failure there is nothing to release. */
enum status output_hold(void);

/* Prints all that was held. Call it once the screen is closed. */
void output_release(void);

/*
 * Three descriptors for the command, which the caller closes even after a
 * failure. Those of ours that are not the terminal are passed on.
 */
enum status output_open_streams(int streams[3]);

/* Takes in what the command has written, without waiting. */
void output_collect(void);

/* Readable when there is some to collect. -1 if there will be none. */
int output_fd(void);

/* The last lines, without colours. It is good until the next call. */
const char *output_tail(int n_lines);

#endif

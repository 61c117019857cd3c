/* SPDX-License-Identifier: MIT */
/*
 * Where a result goes. A file is replaced only once the result is whole, and
 * never if it is an input. Failures are reported here.
 */
#ifndef TOOLS_COMMON_RESULT_H
#define TOOLS_COMMON_RESULT_H

#include "tools/common/command.h"

#include <stdio.h>
#include <sys/stat.h>

struct result_file {
	FILE *stream;
	const char *name;
	char *target;
	char *temporary; /* NULL if the stream is written in place */
};

/* Whether the path leads to this file; whether the descriptor does. */
bool names_file(const char *path, const struct stat *file);
bool is_open_as(int fd, const struct stat *file);

/* stdout or stderr, if the path is "-" or leads to their file; else NULL. */
FILE *standard_stream(const char *path);

/* NULL and "-" are standard output. Close it after a failure too. */
enum status result_open(struct result_file *file, const char *path,
			char *const *inputs, size_t n_inputs);

/* Keeps the result if `status` is STATUS_OK, and gives the final status. */
enum status result_close(struct result_file *file, enum status status);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * A file for perf. It stays open, so that it can be written after a change of
 * user or root. The host may still close the descriptor, or remove the file.
 */
#ifndef LIB_SYMBOLS_KEPT_FILE_H
#define LIB_SYMBOLS_KEPT_FILE_H

#include "lib/base/descriptor.h"

#include <stdatomic.h>

/* Non-blocking, or a FIFO in its place could hang the open. */
#define KEPT_FLAGS (O_RDWR | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)
#define KEPT_PATH_SIZE 256

struct kept_file {
	pid_t pid; /* a forked child finds its parent's; 0 for no file */
	struct known_file known;
	_Atomic off_t length; /* of what was written whole */
	char path[KEPT_PATH_SIZE];
};

/* A fork can come between any two stores, so one store switches files. */
struct kept_pair {
	struct kept_file files[2];
	atomic_bool which;
};

static inline struct kept_file *current_file(struct kept_pair *pair)
{
	return &pair->files[pair->which];
}

/* Closes the current file, and keeps `next` instead. */
void bctr_kept_replace(struct kept_pair *pair, const struct kept_file *next);

/*
 * Opens it again if need be. Returns 1 if known.fd is good, 0 if the file is
 * gone or out of reach, and a negative errno for a failure that may pass.
 */
int bctr_kept_regain(struct kept_file *file);

/* Appends the first from->length bytes of a file that was just regained. */
int bctr_kept_copy(const struct kept_file *from, int to);

/* -EFBIG where a file of that size would raise SIGXFSZ. */
int bctr_kept_check_size(off_t size);

/* One write, so that nothing of the host's can land inside it. */
int bctr_kept_append(int fd, const void *bytes, size_t length);

/* Explains a negative errno, and returns it. */
int bctr_kept_fail(const char *path, int err);

#endif

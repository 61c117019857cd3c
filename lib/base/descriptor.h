/* SPDX-License-Identifier: MIT */
/*
 * A host may close any descriptor, and its next file then gets that number. So
 * we note which file a number stood for, and look again before each use.
 */
#ifndef LIB_BASE_DESCRIPTOR_H
#define LIB_BASE_DESCRIPTOR_H

#include "lib/base/libc.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

struct known_file {
	int fd; /* -1 for none */
	dev_t device;
	ino_t inode;
};

#define NO_FILE ((struct known_file){ .fd = -1 })

static inline struct known_file know_file(int fd)
{
	struct stat file;

	/* Twice, as a file that we take for lost stays open, and locked. */
	for (int tries = 2; fd >= 0 && tries; tries--)
		if (!fstat(fd, &file))
			return (struct known_file){ fd, file.st_dev,
						    file.st_ino };
	return NO_FILE;
}

static inline bool is_still_open(const struct known_file *file)
{
	struct known_file now = know_file(file->fd);

	return now.fd >= 0 && now.device == file->device &&
	       now.inode == file->inode;
}

static inline void close_known(struct known_file *file)
{
	const struct known_file old = *file;

	file->fd = -1;
	if (is_still_open(&old))
		close(old.fd);
}

/* Where the host has closed 0, 1 or 2, its stdio must not reach our file. */
static inline int open_high(const char *path, int flags, mode_t mode)
{
	int fd = TEMP_FAILURE_RETRY(open(path, flags | O_CLOEXEC, mode)), high;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	high = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return high;
}

/* Non-blocking, or a FIFO would hang it. Returns 0 or a negative errno. */
static inline int open_known(struct known_file *file, const char *path,
			     int flags, mode_t mode)
{
	int fd = open_high(path, flags | O_NOCTTY | O_NONBLOCK, mode), err;

	*file = know_file(fd);
	err = file->fd < 0 ? -errno : 0;
	if (err && fd >= 0)
		close(fd);
	return err;
}

#endif

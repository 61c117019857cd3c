// SPDX-License-Identifier: MIT
/*
 * Getting a dump to its file, whole or not at all. A file is opened for each
 * dump, so it may be rotated, and its folder may appear late. This runs with
 * SIGPIPE and SIGXFSZ blocked, on a thread that never unblocks them.
 */
#include "lib/dump/output.h"
#include "lib/base/error.h"
#include "lib/base/parse.h"
#include "lib/core/process.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Non-blocking, or a FIFO without a reader would hang the open. */
#define OPEN_FLAGS (O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)

/* Opening these anew would give a second offset into the host's own file. */
static int standard_fd(const char *name)
{
	if (!strcmp(name, "-") || !strcasecmp(name, "stdout") ||
	    !strcmp(name, "/dev/stdout"))
		return STDOUT_FILENO;
	if (!name[0] || !strcasecmp(name, "stderr") ||
	    !strcmp(name, "/dev/stderr"))
		return STDERR_FILENO;
	return -1;
}

/* Returns whether the pattern has %p. Too long a result is left for open(). */
static bool expand(const char *pattern, char path[static PATH_MAX + 16])
{
	bool has_pid = false;
	char *end = path;

	for (; *pattern && end - path < PATH_MAX; pattern++) {
		if (pattern[0] == '%' && pattern[1] == 'p') {
			end += snprintf(end, 12, "%d", bctr_process.pid);
			has_pid = true;
			pattern++;
		} else {
			pattern += pattern[0] == '%' && pattern[1] == '%';
			*end++ = *pattern;
		}
	}
	*end = '\0';
	return has_pid;
}

/* Daemons change their folder after they start. */
static char *make_absolute(const char *name)
{
	char *folder = name[0] == '/' ? NULL : getcwd(NULL, 0);
	char *pattern, *end;

	if (name[0] != '/' && !folder && errno == ENOMEM)
		return NULL;
	pattern = malloc((folder ? 2 * strlen(folder) : 0) + strlen(name) + 2);
	end = pattern;
	if (pattern && folder) {
		for (const char *from = folder; *from; *end++ = *from++)
			if (*from == '%')
				*end++ = '%';
		*end++ = '/';
	}
	if (pattern)
		stpcpy(end, name);
	free(folder);
	return pattern;
}

int bctr_output_init(struct output *output, const char *given,
		     enum bctr_format format)
{
	struct span span = bctr_trim(given ?: "", strlen(given ?: ""));
	char name[PATH_MAX], path[PATH_MAX + 16];

	*output = (struct output){ .fd = -1 };
	if (span.length >= sizeof(name))
		return bctr_fail(ENAMETOOLONG,
				 "the output's path is longer than %d bytes",
				 PATH_MAX - 1);
	*(char *)mempcpy(name, span.start, span.length) = '\0';
	output->format = bctr_format_for(format, name);
	if (!output->format)
		return -EINVAL;
	output->standard_fd = standard_fd(name);
	if (output->standard_fd >= 0)
		return 0;
	output->per_process = expand(name, path);
	output->pattern = make_absolute(name);
	return output->pattern ? 0 : bctr_fail_memory("the output's path");
}

const char *bctr_output_name(const struct output *output)
{
	return output->pattern				    ?:
		       output->standard_fd == STDOUT_FILENO ? "stdout" :
							      "stderr";
}

/* The host may have closed all descriptors, and reused this number. */
static bool still_open(const struct output *output)
{
	struct stat status;

	return output->fd >= 0 && fstat(output->fd, &status) == 0 &&
	       status.st_dev == output->device &&
	       status.st_ino == output->inode;
}

void bctr_output_close(struct output *output)
{
	bool ours = still_open(output);
	int fd = output->fd;

	output->fd = -1;
	if (ours)
		close(fd);
}

void bctr_output_free(struct output *output)
{
	bctr_output_close(output);
	free(output->pattern);
	output->pattern = NULL;
}

/* From here on, functions return a bare negative errno. */
static int open_output(struct output *output, const char *path, int flags)
{
	int fd = TEMP_FAILURE_RETRY(open(path, OPEN_FLAGS | flags, 0666));
	struct stat status;

	if (fd < 0)
		return -errno;
	if (fstat(fd, &status)) {
		int err = -errno;

		close(fd);
		return err;
	}
	output->device = status.st_dev;
	output->inode = status.st_ino;
	output->fd = fd;
	return 0;
}

static int write_all(struct output *output, int fd, const char *text,
		     size_t length)
{
	struct pollfd writable = { .fd = fd, .events = POLLOUT };

	while (length) {
		ssize_t written = write(fd, text, length);

		if (written > 0) {
			output->torn = text[written - 1] != '\n';
			text += written;
			length -= written;
		} else if (written < 0 && errno == EAGAIN) {
			poll(&writable, 1, -1);
		} else if (written == 0 || errno != EINTR) {
			return written ? -errno : -EIO;
		}
	}
	return 0;
}

static int write_stream(struct output *output, int fd, const char *text,
			size_t length)
{
	const char *header = output->format->header;
	int err = output->torn ? write_all(output, fd, "\n", 1) : 0;

	if (!err && header && !output->has_header)
		err = write_all(output, fd, header, strlen(header));
	output->has_header |= !err;
	return err ?: write_all(output, fd, text, length);
}

/* A pipe stays open, or its reader would see the end after the first dump. */
static int write_special(struct output *output, const char *path,
			 const char *text, size_t length)
{
	int err = 0;

	if (!still_open(output)) {
		output->fd = -1;
		output->torn = false;
		err = open_output(output, path, O_WRONLY | O_APPEND);
	}
	err = err ?: write_stream(output, output->fd, text, length);
	if (err == -EPIPE)
		output->has_header = output->torn = false;
	return err;
}

/* Expects the file's lock. After a failure the file is as it was. */
static int append_whole(struct output *output, const char *text, size_t length)
{
	off_t size = lseek(output->fd, 0, SEEK_END);
	char last = '\n';
	int err;

	if (size < 0)
		return -errno;
	/* EBADF: we may write to it, but not read it. */
	if (size &&
	    TEMP_FAILURE_RETRY(pread(output->fd, &last, 1, size - 1)) < 0 &&
	    errno != EBADF)
		return -errno;
	output->has_header = size > 0;
	output->torn = last != '\n';
	err = write_stream(output, output->fd, text, length);
	if (err)
		TEMP_FAILURE_RETRY(ftruncate(output->fd, size));
	return err;
}

static int append_file(struct output *output, const char *path,
		       const char *text, size_t length)
{
	struct flock whole = { .l_type = F_WRLCK };
	int err = open_output(output, path, O_RDWR | O_APPEND);

	if (err == -EACCES)
		err = open_output(output, path, O_WRONLY | O_APPEND);
	if (err)
		return err;
	/* Dumpers that share the file agree on its header, and on its size. */
	TEMP_FAILURE_RETRY(fcntl(output->fd, F_OFD_SETLKW, &whole));
	err = append_whole(output, text, length);
	/* Closing is not enough: a child may have inherited the descriptor. */
	whole.l_type = F_UNLCK;
	fcntl(output->fd, F_OFD_SETLK, &whole);
	bctr_output_close(output);
	return err;
}

static int replace_file(struct output *output, const char *path,
			const char *text, size_t length)
{
	char target[PATH_MAX], temporary[PATH_MAX + 64];
	int err;

	/* Replace what a link points to, and keep the link. */
	if (realpath(path, target))
		path = target;
	else if (errno != ENOENT)
		return -errno;
	snprintf(temporary, sizeof(temporary), "%s.%d.tmp", path, gettid());
	unlink(temporary);
	err = open_output(output, temporary, O_WRONLY | O_EXCL);
	if (err)
		return err;
	err = write_all(output, output->fd, text, length);
	bctr_output_close(output);
	if (!err && rename(temporary, path))
		err = -errno;
	if (err)
		unlink(temporary);
	return err;
}

static int write_path(struct output *output, const char *path, const char *text,
		      size_t length)
{
	bool is_descriptor = !strncmp(path, "/dev/fd/", 8) ||
			     !strncmp(path, "/proc/", 6);
	struct stat status = { .st_mode = S_IFREG };

	if (still_open(output))
		return write_special(output, path, text, length);
	/* Not knowing what it is, we might replace a pipe or a device. */
	if (stat(path, &status) && errno != ENOENT)
		return -errno;
	if (!S_ISREG(status.st_mode))
		return write_special(output, path, text, length);
	if (output->format->replaces_file && !is_descriptor)
		return replace_file(output, path, text, length);
	return append_file(output, path, text, length);
}

int bctr_output_write(struct output *output, const char *text, size_t length)
{
	const char *name = bctr_output_name(output);
	char path[PATH_MAX + 16];
	int err;

	if (output->pattern) {
		expand(output->pattern, path);
		name = path + strlen(path) - min_size(strlen(path), 160);
		err = write_path(output, path, text, length);
	} else {
		err = write_stream(output, output->standard_fd, text, length);
	}
	if (err)
		bctr_explain("cannot write to %s: %s", name,
			     err == -ENXIO ? "it has no reader" :
					     strerror(-err));
	return err;
}

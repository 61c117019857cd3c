// SPDX-License-Identifier: MIT
/*
 * Getting a dump to its file, whole or not at all. A file is opened for each
 * dump, so it may be rotated, and its folder may appear late.
 */
#include "lib/base/error.h"
#include "lib/base/libc.h"
#include "lib/dump/replace.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define READER_WAIT_MS 5000

/* Static functions return a bare negative errno. */
static int open_output(struct output *output, const char *path, int flags)
{
	return open_known(&output->file, path, O_CREAT | flags, 0666);
}

int bctr_write_all(struct output *output, const struct known_file *to,
		   const char *text, size_t length)
{
	struct pollfd writable = { .fd = to->fd, .events = POLLOUT };

	while (length) {
		ssize_t written;

		if (!is_still_open(to))
			return -EBADF;
		written = write(to->fd, text, length);
		if (written > 0) {
			output->writing_since_ns = clock_ns(CLOCK_MONOTONIC);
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

static int write_stream(struct output *output, const struct known_file *to,
			const char *text, size_t length)
{
	const char *header = output->format->header;
	int err = output->torn ? bctr_write_all(output, to, "\n", 1) : 0;

	if (!err && header && !output->has_header)
		err = bctr_write_all(output, to, header, strlen(header));
	output->has_header |= !err;
	return err ?: bctr_write_all(output, to, text, length);
}

/* A pipe stays open, or its reader would see the end after the first dump. */
static int write_special(struct output *output, const char *path,
			 const char *text, size_t length)
{
	int err = 0;

	for (int ms = 0; !is_still_open(&output->file); ms++) {
		output->torn = false;
		err = open_output(output, path, O_WRONLY | O_APPEND);
		if (err != -ENXIO || !output->awaits_reader ||
		    ms == READER_WAIT_MS)
			break;
		usleep(1000);
	}
	err = err ?: write_stream(output, &output->file, text, length);
	if (err == -EPIPE)
		output->has_header = output->torn = false;
	return err;
}

/* Expects the file's lock. After a failure the file is as it was. */
static int append_whole(struct output *output, const char *text, size_t length)
{
	off_t size = lseek(output->file.fd, 0, SEEK_END);
	char last = '\n';
	int err;

	if (size < 0)
		return -errno;
	/* EBADF: we may write to it, but not read it. */
	if (size &&
	    TEMP_FAILURE_RETRY(pread(output->file.fd, &last, 1, size - 1)) <
		    0 &&
	    errno != EBADF)
		return -errno;
	output->is_appended = true;
	output->was_rotated |= output->has_header && !size;
	output->has_header = size > 0;
	output->torn = last != '\n';
	err = write_stream(output, &output->file, text, length);
	if (err && is_still_open(&output->file))
		TEMP_FAILURE_RETRY(ftruncate(output->file.fd, size));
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
	TEMP_FAILURE_RETRY(fcntl(output->file.fd, F_OFD_SETLKW, &whole));
	err = append_whole(output, text, length);
	/* Closing is not enough: a child may have inherited the descriptor. */
	whole.l_type = F_UNLCK;
	/* Also if fstat() cannot tell, or the next dump would wait for ever. */
	if (is_still_open(&output->file) || know_file(output->file.fd).fd < 0)
		fcntl(output->file.fd, F_OFD_SETLK, &whole);
	close_known(&output->file);
	return err;
}

static int write_path(struct output *output, const char *path,
		      const struct bctr_snapshot_info *info, const char *text,
		      size_t length)
{
	bool is_descriptor = !strncmp(path, "/dev/fd/", 8) ||
			     !strncmp(path, "/proc/", 6);
	struct stat status = { .st_mode = S_IFREG };

	if (is_still_open(&output->file))
		return write_special(output, path, text, length);
	/* Not knowing what it is, we might replace a pipe or a device. */
	if (stat(path, &status) && errno != ENOENT)
		return -errno;
	if (!S_ISREG(status.st_mode))
		return write_special(output, path, text, length);
	if (output->format->replaces_file && !is_descriptor)
		return bctr_replace(output, path, info, text);
	return append_file(output, path, text, length);
}

static const char *reason_for(int err)
{
	if (err == -EBADF)
		return "the program has closed it";
	return err == -ENXIO ? "it has no reader" : strerror(-err);
}

int bctr_output_write(struct output *output,
		      const struct bctr_snapshot_info *info, const char *text,
		      size_t length)
{
	const char *name = bctr_output_name(output);
	char path[EXPANDED_SIZE];
	struct hush hush;
	int err;

	bctr_hush_writes(&hush);
	output->is_appended = false;
	output->writing_since_ns = clock_ns(CLOCK_MONOTONIC);
	if (!output->pattern) {
		err = write_stream(output, &output->hosts, text, length);
	} else if (output->is_hosts && !is_still_open(&output->hosts) &&
		   !is_still_open(&output->file)) {
		err = -EBADF;
	} else {
		bctr_expand(output->pattern, info->pid, path);
		name = path + strlen(path) - min_size(strlen(path), 160);
		err = write_path(output, path, info, text, length);
	}
	output->writing_since_ns = 0;
	bctr_unhush_writes(&hush, err);
	if (err)
		bctr_explain("cannot write to %s: %s", name, reason_for(err));
	return err;
}

// SPDX-License-Identifier: MIT
/*
 * benchctr top FILE. The reader of dumps gets a stream that waits at the end of
 * the file, so it never sees half a line. The screen has its turns from there.
 */
#include "tools/read/reader.h"
#include "tools/top/screen.h"
#include "tools/top/top.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* Enough to take in the first dump's pid and time, after a CSV header. */
#define HEAD_SIZE 256

struct follower {
	struct top *top;
	const char *path; /* NULL for standard input */
	const char *name;
	struct reader *reader;
	int fd;
	struct stat opened;

	off_t offset;
	char head[HEAD_SIZE];
	char last; /* the latest byte that the reader was given */
	bool caught_up;
	bool replaced; /* the stream has ended, to start again */
};

/* One that was emptied may have grown again since, so its size is no proof. */
static bool was_truncated(const struct follower *follower)
{
	ssize_t known = MIN(follower->offset, HEAD_SIZE);
	char head[HEAD_SIZE];
	struct stat now;

	if (!S_ISREG(follower->opened.st_mode) || !follower->path ||
	    fstat(follower->fd, &now))
		return false;
	return now.st_size < follower->offset ||
	       pread(follower->fd, head, known, 0) != known ||
	       memcmp(head, follower->head, known) != 0;
}

static bool was_rotated(const struct follower *follower)
{
	struct stat now;

	return follower->path && !stat(follower->path, &now) &&
	       (now.st_ino != follower->opened.st_ino ||
		now.st_dev != follower->opened.st_dev);
}

/* As read(), but with EAGAIN for "nothing yet", and 0 only for the very end. */
static ssize_t read_some(struct follower *follower, char *buffer, size_t size)
{
	struct pollfd input = { follower->fd, POLLIN, 0 };
	ssize_t length = -1;

	errno = EAGAIN;
	if (poll(&input, 1, 0) > 0)
		length = read(follower->fd, buffer, size);
	/* A file may grow, and a named pipe may get another writer. */
	if (!length && (follower->path || S_ISREG(follower->opened.st_mode))) {
		errno = EAGAIN;
		return -1;
	}
	if (length <= 0)
		return length;
	if (follower->offset < HEAD_SIZE)
		memcpy(follower->head + follower->offset, buffer,
		       MIN(length, HEAD_SIZE - follower->offset));
	follower->offset += length;
	follower->last = buffer[length - 1];
	return length;
}

/*
 * Editors may leave out the last newline, so give the reader one after what may
 * be a whole JSON dump. If it is not, the reader joins the lines.
 */
static bool lacks_newline(const struct follower *follower)
{
	return follower->last == '}' &&
	       memchr(follower->head, '{', sizeof("\xef\xbb\xbf"));
}

/* Processes that dump on a timer are read only once they have ended. */
static void read_stores(struct follower *follower)
{
	struct top *top = follower->top;
	uint32_t flags = top->processes.period_ms ? BCTR_OUTSIDE_ENDED :
						    BCTR_OUTSIDE_THREADS;

	if (reader_complete(follower->reader, flags,
			    (struct taker){ top_take, top }))
		top->processes.ended[0].out_of_memory = true;
}

static ssize_t read_or_wait(void *cookie, char *buffer, size_t size)
{
	struct follower *follower = cookie;
	struct view *view = &follower->top->view;

	while (!follower->replaced && top_turn(follower->top)) {
		ssize_t length;

		follower->replaced = was_truncated(follower);
		if (follower->replaced)
			break;
		length = read_some(follower, buffer, size);
		if (length >= 0 || (errno != EAGAIN && errno != EINTR))
			return length;
		if (lacks_newline(follower)) {
			*buffer = follower->last = '\n';
			return 1;
		}
		if (top_wants_reading(follower->top) || !follower->caught_up)
			read_stores(follower);
		follower->caught_up = true;
		view->state = NULL;
		follower->replaced = was_rotated(follower);
		top_wait(follower->top,
			 follower->path || S_ISREG(follower->opened.st_mode) ?
				 -1 :
				 follower->fd);
	}
	return 0;
}

static bool has_stores(const char *path)
{
	struct reader reader = { 0 };
	bool found = !reader_find_stores(&reader, path) &&
		     reader.stored.processes.n;

	reader_close(&reader);
	return found;
}

/* Leaves the descriptor at -1 if the user quits first. */
static enum status open_or_wait(struct follower *follower)
{
	struct top *top = follower->top;

	top->view.waiting =
		"Waiting for the file, which does not exist yet. A program writes it with\n"
		"BENCHCTR_OUTPUT=FILE BENCHCTR_FORMAT=json BENCHCTR_INTERVAL=1s";
	for (;;) {
		follower->fd = follower->path ?
				       open(follower->path,
					    O_RDONLY | O_CLOEXEC | O_NONBLOCK |
						    O_NOCTTY) :
				       dup(STDIN_FILENO);
		/* It reads as empty, until was_rotated() finds the file. */
		if (follower->fd < 0 && errno == ENOENT) {
			if (has_stores(follower->path))
				follower->fd =
					open("/dev/null", O_RDONLY | O_CLOEXEC);
			else
				errno = ENOENT;
		}
		if (follower->fd >= 0 &&
		    !fstat(follower->fd, &follower->opened))
			return STATUS_OK;
		if (errno != ENOENT)
			return fail("%s: %s", follower->name, strerror(errno));
		if (!top_turn(top))
			return fail("%s: the file never appeared",
				    follower->name);
		top_wait(top, -1);
	}
}

static enum status read_dumps(struct follower *follower)
{
	FILE *stream = fopencookie(
		follower, "r", (cookie_io_functions_t){ .read = read_or_wait });
	struct top *top = follower->top;
	struct bctr_snapshot *dump;
	enum read_result result;
	struct reader reader;
	enum status status;

	if (!stream)
		return fail("out of memory");
	top->view.state = "reading";
	top->view.waiting =
		"Waiting for a whole dump. A program writes them with BENCHCTR_INTERVAL=1s.\n"
		"Windows are left out, and a dump in CSV is whole only at the next one.";
	reader_open_stream(&reader, follower->name, stream);
	follower->reader = &reader;
	result = reader_find_stores(&reader, follower->path) ? READ_FAILED :
							       READ_OK;
	while (result == READ_OK &&
	       (result = reader_next(&reader, &dump)) == READ_OK)
		processes_add(&top->processes, dump);
	follower->reader = NULL;
	if (result == READ_FAILED)
		status = STATUS_FAILED;
	else
		status = follower->replaced ? STATUS_OK :
					      reader_expect_some(&reader);
	reader_close(&reader);
	return status;
}

static enum status follow(struct top *top, const char *path)
{
	for (;;) {
		struct follower follower = { .top = top,
					     .path = path,
					     .name = top->view.source };
		enum status status = open_or_wait(&follower);

		status = status ?: read_dumps(&follower);
		if (follower.fd >= 0)
			close(follower.fd);
		if (!follower.replaced) {
			if (!status && !follower.caught_up && !top_turn(top))
				report("%s: the totals leave out what was not yet read",
				       follower.name);
			return status;
		}
		processes_clear(&top->processes);
	}
}

int watch_file(struct top *top, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	enum status status;

	if (is_stdin && isatty(STDIN_FILENO))
		return fail_usage(
			"standard input is the terminal; pipe dumps into top -");
	status = top_begin(top);
	if (status)
		return status;
	top->next_reading_ms = 0;
	top->view.source = is_stdin ? "standard input" : path;
	status = follow(top, is_stdin ? NULL : path);
	if (!top->processes.n_dumps)
		status = STATUS_FAILED;
	top->view.state = "no more input";
	while (!status && !top->is_plain && top_turn(top))
		top_wait(top, -1);
	top_end(top);
	return screen_signal() ? STATUS_SIGNALLED + screen_signal() :
				 (int)status;
}

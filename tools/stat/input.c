// SPDX-License-Identifier: MIT
#include "tools/stat/input.h"
#include "tools/read/mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHUNK_BYTES 65536

static enum status cannot_repeat(int error)
{
	return fail("cannot give each run the same input: %s", strerror(error));
}

enum status input_open(struct input *input)
{
	char path[PATH_MAX];
	struct stat file;

	*input = (struct input){ .start = lseek(STDIN_FILENO, 0, SEEK_CUR) };
	if (input->start >= 0)
		input->kind = INPUT_FILE;
	if (fstat(STDIN_FILENO, &file) ||
	    !(S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)))
		return STATUS_OK;
	input->kind = S_ISFIFO(file.st_mode) ? INPUT_PIPE : INPUT_SOCKET;
	snprintf(path, sizeof(path), "%s/benchctr-XXXXXX", temporary_folder());
	input->copy = mkostemp(path, O_CLOEXEC);
	if (input->copy < 0)
		return fail("cannot keep the input in %s: %s; set TMPDIR",
			    temporary_folder(), strerror(errno));
	unlink(path);
	return STATUS_OK;
}

void input_close(struct input *input)
{
	if (input->kind >= INPUT_PIPE)
		close(input->copy);
}

/* Whether there is reason to go on after a call with this result. */
static bool check(struct input *input, ssize_t result)
{
	if (result < 0 && errno != EAGAIN && errno != EINTR)
		input->error = errno;
	return !input->error;
}

/* False once the run is over. */
static bool await(struct input *input, int fd, short event)
{
	struct pollfd fds[] = { { fd, event, 0 }, { input->stop, POLLIN, 0 } };

	while (check(input, poll(fds, 2, -1)) && !fds[1].revents)
		if (fds[0].revents)
			return true;
	return false;
}

/* Moves what has come to the end of the copy. */
static bool take(struct input *input, char *buffer, size_t most)
{
	ssize_t length = read(STDIN_FILENO, buffer, most);

	input->has_ended = !length;
	while (check(input, length) && length > 0) {
		ssize_t kept = pwrite(input->copy, buffer, length, input->size);

		if (!check(input, kept) || kept < 0)
			continue;
		input->size += kept;
		buffer += kept;
		length -= kept;
	}
	return !input->error;
}

static ssize_t peek(const struct input *input, char *buffer)
{
	ssize_t length;

	if (input->kind == INPUT_PIPE)
		return tee(STDIN_FILENO, input->pipe[1], PIPE_BUF,
			   SPLICE_F_NONBLOCK);
	length = recv(STDIN_FILENO, buffer, PIPE_BUF, MSG_PEEK | MSG_DONTWAIT);
	return length > 0 ? write(input->pipe[1], buffer, length) : length;
}

/*
 * The input may be meant for another, as in a shell's "while read" loop. So we
 * take none until the command has emptied a pipe with a copy of the first
 * bytes. That pipe has one page, and so has room only when it is empty.
 */
static bool offer(struct input *input, char *buffer)
{
	ssize_t length = -1;

	fcntl(input->pipe[1], F_SETPIPE_SZ, PIPE_BUF);
	while (length < 0)
		if (!await(input, STDIN_FILENO, POLLIN) ||
		    !check(input, length = peek(input, buffer)))
			return false;
	if (!length || !await(input, input->pipe[1], POLLOUT))
		return false;
	fcntl(input->pipe[1], F_SETPIPE_SZ, CHUNK_BYTES);
	return take(input, buffer, length);
}

static bool pass_on(struct input *input, char *buffer, off_t *offset)
{
	ssize_t length;

	if (*offset == input->size)
		return !input->has_ended &&
		       await(input, STDIN_FILENO, POLLIN) &&
		       take(input, buffer, CHUNK_BYTES);
	if (!await(input, input->pipe[1], POLLOUT))
		return false;
	length = pread(input->copy, buffer, CHUNK_BYTES, *offset);
	if (length > 0)
		length = write(input->pipe[1], buffer, length);
	if (length > 0)
		*offset += length;
	return check(input, length);
}

static void *feed(void *context)
{
	static char buffer[CHUNK_BYTES];
	struct input *input = context;
	bool is_new = !input->size;
	bool goes_on = !is_new || offer(input, buffer);
	off_t offset = is_new ? input->size : 0;

	while (goes_on)
		goes_on = pass_on(input, buffer, &offset);
	close(input->pipe[1]);
	return NULL;
}

enum status input_begin(struct input *input, int *fd)
{
	int error;

	*fd = 0;
	if (input->kind == INPUT_FILE)
		lseek(STDIN_FILENO, input->start, SEEK_SET);
	if (input->kind < INPUT_PIPE)
		return STATUS_OK;
	if (pipe2(input->pipe, O_CLOEXEC))
		return cannot_repeat(errno);
	fcntl(input->pipe[1], F_SETFL, O_NONBLOCK);
	input->stop = eventfd(0, EFD_CLOEXEC);
	error = input->stop < 0 ?
			errno :
			pthread_create(&input->feeder, NULL, feed, input);
	if (!error) {
		*fd = input->pipe[0];
		return STATUS_OK;
	}
	close(input->pipe[0]);
	close(input->pipe[1]);
	if (input->stop >= 0)
		close(input->stop);
	return cannot_repeat(error);
}

enum status input_end(struct input *input)
{
	if (input->kind < INPUT_PIPE)
		return STATUS_OK;
	eventfd_write(input->stop, 1);
	pthread_join(input->feeder, NULL);
	close(input->stop);
	close(input->pipe[0]);
	return input->error ? cannot_repeat(input->error) : STATUS_OK;
}

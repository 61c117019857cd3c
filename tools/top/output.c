// SPDX-License-Identifier: MIT
#include "tools/top/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

#define CHUNK 16384
/* More than a pseudo-terminal buffers, yet few enough to leave a flood. */
#define CHUNKS_AT_ONCE 256

static FILE *held;
static int real_stderr = -1; /* unless ours is left as it is */
static int master = -1;
static int lost_error;

static int duplicate(int fd)
{
	return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

enum status output_hold(void)
{
	held = tmpfile();
	if (!held)
		return fail("cannot make a temporary file: %s",
			    strerror(errno));
	fcntl(fileno(held), F_SETFD, FD_CLOEXEC);
	if (isatty(STDERR_FILENO))
		real_stderr = duplicate(STDERR_FILENO);
	if (real_stderr >= 0)
		dup2(fileno(held), STDERR_FILENO);
	return STATUS_OK;
}

void output_release(void)
{
	/* Our messages must be seen even if standard output is no terminal. */
	FILE *to = real_stderr >= 0 ? stderr : stdout;
	char chunk[CHUNK], last = '\n';
	size_t length;

	output_collect();
	if (master >= 0)
		close(master);
	if (real_stderr >= 0) {
		dup2(real_stderr, STDERR_FILENO);
		close(real_stderr);
	}
	rewind(held);
	while ((length = fread(chunk, 1, sizeof(chunk), held))) {
		fwrite(chunk, 1, length, to);
		last = chunk[length - 1];
	}
	if (last != '\n')
		fputc('\n', to);
	fflush(to);
	fclose(held);
	if (lost_error)
		report("some output was lost, as a temporary file could not hold it: %s",
		       strerror(lost_error));
}

/*
 * Not a pipe, for which stdio buffers whole blocks: they would be shown late,
 * and lost when the command is ended.
 */
static int open_pseudo_terminal(void)
{
	const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
	struct termios modes;
	struct winsize size;

	master = posix_openpt(flags | O_NONBLOCK);
	if (master < 0 || unlockpt(master) || tcgetattr(master, &modes))
		return -1;
	cfmakeraw(&modes);
	tcsetattr(master, TCSANOW, &modes);
	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &size))
		ioctl(master, TIOCSWINSZ, &size);
	return open(ptsname(master), flags);
}

enum status output_open_streams(int streams[3])
{
	streams[0] = isatty(STDIN_FILENO) ?
			     open("/dev/null", O_RDONLY | O_CLOEXEC) :
			     duplicate(STDIN_FILENO);
	streams[1] = held ? open_pseudo_terminal() : duplicate(STDOUT_FILENO);
	streams[2] =
		streams[1] < 0 ?
			-1 :
			duplicate(real_stderr < 0 ? STDERR_FILENO : streams[1]);
	if (streams[0] < 0 || streams[2] < 0)
		return fail("cannot open the command's input and output: %s",
			    strerror(errno));
	return STATUS_OK;
}

static void hold(const char *bytes, ssize_t length)
{
	while (length > 0) {
		ssize_t written = write(fileno(held), bytes, length);

		if (written < 0) {
			lost_error = errno;
			return;
		}
		bytes += written;
		length -= written;
	}
}

void output_collect(void)
{
	for (int i = 0; master >= 0 && i < CHUNKS_AT_ONCE; i++) {
		char chunk[CHUNK];
		ssize_t length = read(master, chunk, sizeof(chunk));

		if (length < 0 && errno == EAGAIN)
			return;
		hold(chunk, length);
		/* EIO: no process has it open any more. */
		if (length <= 0) {
			close(master);
			master = -1;
		}
	}
}

int output_fd(void)
{
	return master;
}

/* Drops control sequences, and what a progress meter has written over. */
static char *simplify(char *text, const char *end)
{
	char *to = text, *line = text;

	for (const char *from = text; from < end; from++) {
		if (from[0] == '\033' && from[1] == '[') {
			from += 2 + strspn(from + 2, "0123456789:;<=>? ");
		} else if (*from == '\r') {
			if (from + 1 < end && from[1] != '\n')
				to = line;
		} else {
			*to++ = *from == '\t' || !*from ? ' ' : *from;
			line = to[-1] == '\n' ? to : line;
		}
	}
	return to;
}

const char *output_tail(int n_lines)
{
	static char tail[CHUNK + 1];
	off_t size = lseek(fileno(held), 0, SEEK_CUR);
	ssize_t length = pread(fileno(held), tail, CHUNK, MAX(size - CHUNK, 0));
	char *start;

	if (length <= 0)
		return "";
	tail[length] = '\0';
	start = simplify(tail, tail + length);
	while (start > tail && start[-1] == '\n')
		start--;
	*start = '\0';
	while (start > tail && (start[-1] != '\n' || --n_lines > 0))
		start--;
	return start;
}

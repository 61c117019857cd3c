// SPDX-License-Identifier: MIT
/*
 * /tmp/perf-PID.map. Anyone can guess its name, an earlier process may have
 * left one, and the host may write it too. It is opened for each line, so the
 * host can close all descriptors, or remove the file.
 */
#include "lib/symbols/map_file.h"
#include "lib/base/descriptor.h"
#include "lib/base/error.h"
#include "lib/base/util.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATH_SIZE sizeof("/tmp/perf--2147483648.map")
/* Non-blocking, or a FIFO in its place could hang the open. */
#define OPEN_FLAGS (O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)
#define START_TIME_FIELD 22
/* A file's times are those of the latest tick, which is at most 10 ms ago. */
#define TIME_MARGIN_NS (20 * NS_PER_MS)

/*
 * The file that was last written. A forked child finds its parent's here, and
 * as a fork can come between two stores, they are atomic and `pid` goes last.
 */
static struct {
	_Atomic pid_t pid;
	_Atomic ino_t inode;
	_Atomic off_t length;
} written;

static void path_of(pid_t pid, char path[static PATH_SIZE])
{
	snprintf(path, PATH_SIZE, "/tmp/perf-%d.map", pid);
}

/* Returns NULL if it is safe to write to. */
static const char *objection_to(const struct stat *file)
{
	if (S_ISLNK(file->st_mode))
		return "is a symbolic link";
	if (!S_ISREG(file->st_mode))
		return "is not a regular file";
	if (file->st_uid != geteuid())
		return "belongs to another user";
	return file->st_nlink > 1 ? "is a hard link" : NULL;
}

static int fail_to_write(const char *path, int error)
{
	return bctr_fail(error, "cannot write to %s: %s", path,
			 strerror(error));
}

static int open_own(const char *path, struct stat *file)
{
	/* Private, as addresses of code undo the randomising of the layout. */
	int fd =
		open_high(path, O_RDWR | O_APPEND | O_CREAT | OPEN_FLAGS, 0600);
	int error = errno;
	const char *objection;

	if (fd < 0 ? lstat(path, file) : fstat(fd, file)) {
		if (fd >= 0) {
			error = errno;
			close(fd);
		}
		return fail_to_write(path, error);
	}
	objection = objection_to(file);
	if (!objection)
		return fd < 0 ? fail_to_write(path, error) : fd;
	if (fd >= 0)
		close(fd);
	return bctr_fail(EEXIST, "%s %s; remove it", path, objection);
}

/* On the wall clock, rounded down. 0 if /proc does not say. */
static uint64_t process_start_ns(void)
{
	int fd = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
	char text[1024] = "";
	const char *field;
	uint64_t now, ticks;
	ssize_t length;

	if (fd < 0)
		return 0;
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	/* The second field is the command's name, which may hold anything. */
	field = length > 0 ? strrchr(text, ')') : NULL;
	for (int number = 2; field && number < START_TIME_FIELD; number++)
		field = strchr(field + 1, ' ');
	ticks = field ? strtoull(field, NULL, 10) : 0;
	if (!ticks)
		return 0;
	/* In this order, a delay between the two only makes it earlier. */
	now = clock_ns(CLOCK_REALTIME);
	return now - clock_ns(CLOCK_BOOTTIME) +
	       ticks * (NS_PER_S / sysconf(_SC_CLK_TCK));
}

static bool is_stale(const struct stat *file)
{
	uint64_t changed =
		file->st_mtim.tv_sec * NS_PER_S + file->st_mtim.tv_nsec;

	return file->st_size && changed + TIME_MARGIN_NS < process_start_ns();
}

/* One write, so that a line of the host's cannot land inside it. */
static int append(int fd, const char *text, size_t length)
{
	struct rlimit limit;
	ssize_t done;

	/* Past the limit, a write raises SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) &&
	    lseek(fd, 0, SEEK_END) + length > limit.rlim_cur)
		return -EFBIG;
	done = TEMP_FAILURE_RETRY(write(fd, text, length));
	if (done < 0)
		return -errno;
	return (size_t)done == length ? 0 : -ENOSPC;
}

/* A full disk, or the host, may have left half a line. */
static int end_last_line(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char last = '\n';

	if (size < 0 ||
	    (size && TEMP_FAILURE_RETRY(pread(fd, &last, 1, size - 1)) < 0))
		return -errno;
	return last == '\n' ? 0 : append(fd, "\n", 1);
}

/* It says nothing of the file, and may pass. */
static bool is_shortage(int error)
{
	return error == EMFILE || error == ENFILE || error == ENOMEM;
}

/* Copies the parent's file as it was at the fork, if it is still there. */
static int inherit(int fd)
{
	off_t left = written.length;
	char path[PATH_SIZE], text[4096];
	struct stat file;
	int from, err;

	if (!left)
		return 0;
	path_of(written.pid, path);
	from = TEMP_FAILURE_RETRY(open(path, O_RDONLY | OPEN_FLAGS));
	if (from < 0)
		return is_shortage(errno) ? -errno : 0;
	err = fstat(from, &file) ? -errno : end_last_line(fd);
	if (err || objection_to(&file) || file.st_ino != written.inode)
		left = 0;
	while (!err && left > 0) {
		ssize_t length = TEMP_FAILURE_RETRY(
			read(from, text, min_size(left, sizeof(text))));

		if (!length)
			break;
		err = length < 0 ? -errno : append(fd, text, length);
		left -= length;
	}
	close(from);
	return err;
}

/* A file that is newer than the process is the host's, and stays. */
static int take_over(int fd, const struct stat *file)
{
	if (is_stale(file) && ftruncate(fd, 0))
		return -errno;
	return inherit(fd);
}

int bctr_perf_file_append(const char *lines, size_t length)
{
	pid_t pid = getpid();
	char path[PATH_SIZE];
	struct stat file;
	int fd, err = 0;

	path_of(pid, path);
	fd = open_own(path, &file);
	if (fd < 0)
		return fd;
	if (written.pid != pid)
		err = take_over(fd, &file);
	if (!err && length)
		err = end_last_line(fd) ?: append(fd, lines, length);
	if (!err && fstat(fd, &file))
		err = -errno;
	if (!err) {
		written.inode = file.st_ino;
		written.length = file.st_size;
		written.pid = pid;
	}
	close(fd);
	return err ? fail_to_write(path, -err) : 0;
}

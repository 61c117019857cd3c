// SPDX-License-Identifier: MIT
/*
 * /tmp/perf-PID.map. Anyone can guess its name, an earlier process may have
 * left one, and the host may write it too.
 */
#include "lib/symbols/map_file.h"
#include "lib/base/error.h"
#include "lib/base/libc.h"
#include "lib/base/util.h"
#include "lib/symbols/kept_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START_TIME_FIELD 22
/* A file's times are those of the latest tick, which is at most 10 ms ago. */
#define TIME_MARGIN_NS (20 * NS_PER_MS)

static struct kept_pair maps;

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

static int open_own(const char *path, struct stat *file)
{
	/* Private, as addresses of code undo the randomising of the layout. */
	int fd = open_high(path, O_CREAT | KEPT_FLAGS, 0600);
	int error = errno;
	const char *objection;

	if (fd < 0 ? lstat(path, file) : fstat(fd, file)) {
		if (fd >= 0) {
			error = errno;
			close(fd);
		}
		return bctr_kept_fail(path, -error);
	}
	objection = objection_to(file);
	if (!objection)
		return fd < 0 ? bctr_kept_fail(path, -error) : fd;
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

/* A full disk, or the host, may have left half a line. */
static int end_last_line(int fd)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char last = '\n';

	if (size < 0 ||
	    (size && TEMP_FAILURE_RETRY(pread(fd, &last, 1, size - 1)) < 0))
		return -errno;
	return last == '\n' ? 0 : bctr_kept_append(fd, "\n", 1);
}

/* Copies the parent's file as it was at the fork, if it is still there. */
static int inherit_map(int fd)
{
	struct kept_file *parents = current_file(&maps);
	int found = parents->length ? bctr_kept_regain(parents) : 0;

	if (found <= 0)
		return found;
	return end_last_line(fd) ?: bctr_kept_copy(parents, fd);
}

/* A file that is newer than the process is the host's, and stays. */
static int take_over(int fd, const struct stat *file)
{
	if (is_stale(file) && ftruncate(fd, 0))
		return -errno;
	return inherit_map(fd);
}

static int start_map(pid_t pid)
{
	struct kept_file next = { .pid = pid };
	struct stat file;
	int fd, err;

	snprintf(next.path, sizeof(next.path), "/tmp/perf-%d.map", pid);
	fd = open_own(next.path, &file);
	if (fd < 0)
		return fd;
	err = current_file(&maps)->pid == pid ? 0 : take_over(fd, &file);
	if (err) {
		close(fd);
		return bctr_kept_fail(next.path, err);
	}
	next.known = (struct known_file){ fd, file.st_dev, file.st_ino };
	bctr_kept_replace(&maps, &next);
	return 0;
}

int bctr_perf_file_append(const char *lines, size_t length)
{
	struct kept_file *map = current_file(&maps);
	pid_t pid = getpid();
	int err = map->pid == pid ? bctr_kept_regain(map) : 0, fd;
	off_t end;

	if (err < 0)
		return bctr_kept_fail(map->path, err);
	err = err ? 0 : start_map(pid);
	if (err)
		return err;
	map = current_file(&maps);
	fd = map->known.fd;
	if (length)
		err = end_last_line(fd) ?: bctr_kept_append(fd, lines, length);
	end = lseek(fd, 0, SEEK_END);
	if (end >= 0)
		map->length = end;
	return err ? bctr_kept_fail(map->path, err) : 0;
}

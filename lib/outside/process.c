// SPDX-License-Identifier: MIT
/* Reading a running process, through /proc. It is never stopped or traced. */
#include "lib/base/descriptor.h"
#include "lib/outside/search.h"
#include "lib/outside/stores.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define PATH_SIZE 64

static int ptrace_scope(void)
{
	int fd = open_high("/proc/sys/kernel/yama/ptrace_scope", O_RDONLY, 0);
	char digit = '0';

	if (fd >= 0 && read(fd, &digit, 1) != 1)
		digit = '0';
	if (fd >= 0)
		close(fd);
	return digit - '0';
}

static int refused(pid_t pid, const char *path)
{
	int scope = ptrace_scope();
	struct stat owner;

	if (geteuid() && !stat(path, &owner) && owner.st_uid != geteuid())
		return bctr_fail(
			EACCES,
			"process %d is another user's, or has changed its user or made itself undumpable; read it as root",
			pid);
	if (scope)
		return bctr_fail(
			EACCES,
			"the kernel does not let us read process %d, as kernel.yama.ptrace_scope is %d; %s, or start it with BENCHCTR_OUTPUT set",
			pid, scope,
			scope < 3 ? "run as root, or set that to 0" :
				    "reboot with less");
	return bctr_fail(
		EACCES,
		"the kernel does not let us read process %d; that takes CAP_SYS_PTRACE, which a container may lack, or start it with BENCHCTR_OUTPUT set",
		pid);
}

/* Through any thread, as the first may have ended. */
static int open_memory(pid_t pid, char path[static PATH_SIZE], FILE **maps)
{
	int fd = -1, error = ESRCH;
	DIR *tasks;

	snprintf(path, PATH_SIZE, "/proc/%d/task", pid);
	tasks = opendir(path);
	if (!tasks)
		return errno == ENOENT ? -ESRCH : -errno;
	for (struct dirent *task; fd < 0 && (task = readdir(tasks));) {
		int tid = (int)strtol(task->d_name, NULL, 10), first;

		snprintf(path, PATH_SIZE, "/proc/%d/task/%d/maps", pid, tid);
		*maps = tid ? fopen(path, "re") : NULL;
		first = *maps ? getc(*maps) : EOF;
		snprintf(path, PATH_SIZE, "/proc/%d/task/%d/mem", pid, tid);
		if (first != EOF && ungetc(first, *maps) != EOF)
			fd = open_high(path, O_RDONLY, 0);
		if (fd < 0 && tid && (!*maps || first != EOF) &&
		    errno != ENOENT)
			error = errno;
		if (fd < 0 && *maps)
			fclose(*maps);
		if (error != ESRCH)
			break;
	}
	closedir(tasks);
	return fd < 0 ? -error : fd;
}

/* The anchor has an initial value, so it is in the data of a file with code. */
static int search_data(struct anchor_search *search, FILE *maps)
{
	uint64_t with_code = 0;
	char *line = NULL;
	size_t room = 0;
	int err = 0;

	while (!err && getline(&line, &room, maps) > 0) {
		uint64_t start, end, inode;
		char mode[5];

		/* NOLINTNEXTLINE(cert-err34-c): the kernel wrote it */
		if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %*s %*s %" SCNu64,
			   &start, &end, mode, &inode) != 4 ||
		    !inode)
			continue;
		if (mode[2] == 'x')
			with_code = inode;
		if (mode[1] == 'w' && mode[3] == 'p' && inode == with_code)
			err = bctr_search(search, start, end - start);
	}
	if (!err && !feof(maps))
		err = bctr_source_fail(&search->source);
	free(line);
	return err ?: bctr_search_result(search);
}

/* The last of its pids, which is the one in its own namespace. */
static int read_inner_pid(pid_t pid, struct anchor_search *search)
{
	char path[PATH_SIZE], line[400];
	FILE *status;

	snprintf(path, sizeof(path), "/proc/%d/status", pid);
	status = fopen(path, "re");
	if (!status)
		return errno == ENOENT ? 0 : bctr_source_fail(&search->source);
	while (fgets(line, sizeof(line), status))
		if (!strncmp(line, "NStgid:\t", strlen("NStgid:\t")))
			search->pid =
				(int32_t)strtol(strrchr(line, '\t'), NULL, 10);
	fclose(status);
	return 0;
}

static int read_memory(pid_t pid, const struct bctr_outside_options *options,
		       size_t *n_read)
{
	char name[32], path[PATH_SIZE];
	struct anchor_search search = {
		.source = { .name = name,
			    .is_memory = true,
			    .budget = UINT64_MAX },
		.known = { .pid = pid,
			   .now_ns = clock_ns(CLOCK_MONOTONIC),
			   .output = STORE_OUTPUTS,
			   .flags = options->flags },
		.options = *options,
	};
	FILE *maps = NULL;
	int err = open_memory(pid, path, &maps);

	snprintf(name, sizeof(name), "process %d", pid);
	if (err == -ESRCH)
		return bctr_fail(ESRCH,
				 "there is no process %d, nor a store of one",
				 pid);
	if (err == -EACCES || err == -EPERM)
		return refused(pid, path);
	if (err < 0)
		return bctr_fail(-err, "cannot read %s: %s", name,
				 strerror(-err));
	search.source.fd = err;
	err = read_inner_pid(pid, &search) ?: search_data(&search, maps);
	fclose(maps);
	close(search.source.fd);
	*n_read = search.n_read;
	return err;
}

int bctr_outside_process(int32_t pid, const struct bctr_outside_options *given)
{
	struct store_query query = { .pid = pid };
	int err = bctr_read_outside_options(&query.options, given), cancel;
	char why[ERROR_TEXT_SIZE];
	size_t n_read = 0;

	if (err)
		return err;
	if (pid <= 0)
		return bctr_fail(EINVAL, "%d is not the id of a process", pid);
	cancel = forbid_cancel();
	err = read_memory(pid, &query.options, &n_read);
	if (!n_read && (err == -ESRCH || err == -EACCES)) {
		int result;

		stpcpy(why, bctr_last_error());
		query.only_running = err == -EACCES;
		result = bctr_query_stores(&query);
		err = result || query.n_visited ? result :
						  bctr_fail(-err, "%s", why);
	}
	restore_cancel(cancel);
	return err;
}

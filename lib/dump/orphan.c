// SPDX-License-Identifier: MIT
/*
 * After main() has called pthread_exit(), we must not keep the process alive.
 */
#include "lib/core/process.h"
#include "lib/core/thread.h"
#include "lib/dump/dumper.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static bool main_has_ended(void)
{
	int fd = open_high("/proc/self/stat", O_RDONLY, 0);
	char line[128] = "";
	const char *name_end;

	if (fd < 0)
		return false;
	name_end = read(fd, line, sizeof(line) - 1) > 0 ? strrchr(line, ')') :
							  NULL;
	close(fd);
	return name_end && name_end[2] == 'Z';
}

/* By name, as another copy of this library has threads too. */
static bool only_ours_are_left(void)
{
	DIR *tasks = opendir("/proc/self/task");
	bool only_ours = tasks;

	for (struct dirent *task; only_ours && (task = readdir(tasks));) {
		pid_t tid = (pid_t)strtol(task->d_name, NULL, 10);
		char name[THREAD_NAME_SIZE + 1] = "";

		if (!tid || tid == bctr_process.pid)
			continue;
		bctr_read_thread_name(0, tid, name);
		only_ours = !strncmp(name, OWN_THREAD_PREFIX,
				     strlen(OWN_THREAD_PREFIX));
	}
	if (tasks)
		closedir(tasks);
	return only_ours;
}

void bctr_dumper_stop_if_orphaned(struct bctr_dumper *dumper)
{
	if (!main_has_ended() || !only_ours_are_left())
		return;
	pthread_mutex_lock(&bctr_dump_lock);
	if (dumper->state == DUMPER_RUNNING) {
		dumper->state = DUMPER_ABANDONED;
		pthread_detach(pthread_self());
	}
	pthread_mutex_unlock(&bctr_dump_lock);
}

// SPDX-License-Identifier: MIT
/* After main() has called pthread_exit(), we must not keep the process alive.
 */
#include "lib/dump/dumper.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number of threads, if the first has exited, and else 0. */
static long threads_beside_dead_main(void)
{
	int fd = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
	char line[1024] = "";
	const char *field;

	if (fd < 0)
		return 0;
	field = read(fd, line, sizeof(line) - 1) > 0 ? strrchr(line, ')') :
						       NULL;
	close(fd);
	if (!field || field[2] != 'Z')
		return 0;
	/* From the name, field 2, to num_threads, field 20. */
	for (int i = 2; field && i < 20; i++)
		field = strchr(field + 1, ' ');
	return field ? strtol(field, NULL, 10) - 1 : 0;
}

void bctr_dumper_stop_if_orphaned(struct bctr_dumper *dumper)
{
	long threads;

	if (!threads_beside_dead_main())
		return;
	pthread_mutex_lock(&bctr_dump_lock);
	threads = threads_beside_dead_main();
	for_each_dumper(other)
		threads -= other->state == DUMPER_RUNNING;
	if (threads == 0 && dumper->state == DUMPER_RUNNING) {
		dumper->state = DUMPER_ABANDONED;
		pthread_detach(pthread_self());
	}
	pthread_mutex_unlock(&bctr_dump_lock);
}

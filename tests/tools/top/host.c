// SPDX-License-Identifier: MIT
/*
 * Two processes that count under awkward names. They end, with the status in
 * the second argument, once the file that the first names is there.
 */
#include "tests/support/safe_fork.h"

#include <benchctr/benchctr.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_NAPS \
	60000 /* so that a failed test leaves nothing behind for long */

int main(int argc, char **argv)
{
	pid_t child;

	if (argc != 3 || bctr_thread_attach())
		return EXIT_FAILURE;
	child = safe_fork();
	pthread_setname_np(pthread_self(), child ? "boss\033[2J" : "helper");
	BCTR_COUNT("web", "<script>alert(1)</script>", 1000);
	BCTR_COUNT("web", "\\033[2J%s%n", 20);
	if (child) {
		/* Never flushed, as most programs leave that to stdio. */
		printf("\033[31mfirst words\033[0m\n");
		fprintf(stderr, "second words\n");
		printf("pids %d %d\n", getpid(), child);
	}
	for (int i = 0; i < MAX_NAPS && access(argv[1], F_OK); i++) {
		BCTR_COUNT("vm", "naps", 1);
		usleep(1000);
	}
	BCTR_COUNT("vm", "farewells", 3);
	wait(NULL);
	return (int)strtol(argv[2], NULL, 10);
}

// SPDX-License-Identifier: MIT
/* Programs for the command to watch, which end in all ways, or go on. */
#include "tests/hosts/host.h"
#include "tests/support/safe_fork.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NOBODY 65534

/* By a signal's number, "exec" or "_exit". */
static void end_by(const char *how)
{
	int number = (int)strtol(how, NULL, 10);

	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
	if (number) {
		signal(number, SIG_DFL);
		raise(number);
	}
	if (!strcmp(how, "exec"))
		execlp("true", "true", NULL);
	_exit(0);
}

static void wait_for_all(void)
{
	while (wait(NULL) > 0)
		continue;
}

SCENE(watched_ending)
{
	BCTR_COUNT("vm", "ops", 100);
	end_by(argument);
	return 1;
}

SCENE(watched_dump_then_ending)
{
	BCTR_COUNT("vm", "ops", 60);
	bctr_dump_request();
	bctr_dump_flush();
	BCTR_COUNT("vm", "ops", 40);
	end_by(argument);
	return 1;
}

SCENE(watched_workers)
{
	BCTR_COUNT("vm", "ops", 100);
	for (long n = strtol(argument, NULL, 10); n--;) {
		if (!safe_fork()) {
			BCTR_COUNT("vm", "ops", 1000);
			_exit(0);
		}
		if (n % 4 == 0)
			wait_for_all();
	}
	return 0;
}

/* The child ends only once it is an orphan. */
SCENE(watched_orphan)
{
	pid_t parent = getpid();

	BCTR_COUNT("vm", "ops", 100);
	if (safe_fork())
		return 0;
	BCTR_COUNT("vm", "ops", 1000);
	while (getppid() == parent)
		usleep(1000);
	end_by(argument);
	return 1;
}

SCENE(watched_drop)
{
	BCTR_COUNT("vm", "ops", 1);
	if (setgid(NOBODY) || setuid(NOBODY))
		return 77;
	BCTR_COUNT("vm", "ops", 99);
	if (argument)
		end_by(argument);
	return 0;
}

/* Only its workers count, and only once they are nobody. */
SCENE(watched_drop_first)
{
	for (int i = 0; i < 3; i++) {
		if (safe_fork()) {
			wait(NULL);
			continue;
		}
		if (setgid(NOBODY) || setuid(NOBODY))
			return 77;
		BCTR_COUNT("vm", "ops", 100);
		if (i)
			end_by(argument);
		return 0;
	}
	return 0;
}

/* That takes a process with one thread. */
SCENE(watched_sandbox)
{
	int status;

	BCTR_COUNT("vm", "ops", 1);
	if (!safe_fork())
		_exit(!!unshare(CLONE_NEWUSER));
	wait(&status);
	return !!status;
}

static void *burn_50_ms(void *unused)
{
	struct timespec used = { 0 };

	while (!used.tv_sec && used.tv_nsec < 50000000)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	return NULL;
}

static void work_until_killed(int ready)
{
	alarm(120);
	BCTR_COUNT("vm", "ops", 1000);
	if (write(ready, "", 1) == 1)
		pause();
	_exit(1);
}

/* Obeys a letter at a time, and answers each with a line. */
SCENE(watched_server)
{
	pid_t worker = 0;
	pthread_t thread;
	int ready[2];
	char order;

	alarm(120);
	BCTR_COUNT("vm", "ops", 100);
	BCTR_COUNT("gc", "runs", 1);
	if (pipe(ready))
		return 1;
	while (write(STDOUT_FILENO, "\n", 1) == 1 &&
	       read(STDIN_FILENO, &order, 1) == 1) {
		if (order == 'c') {
			BCTR_COUNT("vm", "ops", 10);
		} else if (order == 'w') {
			worker = safe_fork();
			if (!worker)
				work_until_killed(ready[1]);
			if (read(ready[0], &order, 1) != 1)
				return 1;
		} else if (order == 'k' && worker > 0) {
			kill(worker, SIGKILL);
			waitpid(worker, NULL, 0);
		} else if (order == 't') {
			pthread_create(&thread, NULL, burn_50_ms, NULL);
			pthread_join(thread, NULL);
		} else if (order == 'p') {
			if (!safe_fork())
				_exit(!!burn_50_ms(NULL));
			wait(NULL);
		}
	}
	return 0;
}

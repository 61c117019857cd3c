// SPDX-License-Identifier: MIT
/* A program for benchctr stat to run. Its arguments are steps, in order. */
#include "tests/support/safe_fork.h"

#include <benchctr/benchctr.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void require(int condition)
{
	if (!condition)
		abort();
}

/* NAME=N, in the group "vm". */
static void count(char *step)
{
	char *value = step ? strchr(step, '=') : NULL;
	bctr_id id;

	if (!value)
		abort();
	*value = '\0';
	require(!bctr_register("vm", step, &id));
	bctr_add(id, strtoull(value + 1, NULL, 10));
}

static void count_in_child(char *step)
{
	if (!safe_fork()) {
		pthread_setname_np(pthread_self(), "child");
		count(step);
		exit(0);
	}
	wait(NULL);
}

static void count_in_window(char *step)
{
	struct bctr_window *window;

	require(!bctr_window_begin("phase", &window));
	count(step);
	require(!bctr_window_end(window, NULL));
}

static int64_t sample(void *unused)
{
	return -7;
}

/* Its keys differ from run to run, even without ASLR. */
static void count_types(void)
{
	uint64_t address = (uint64_t)getpid() << 20;
	struct bctr_type_profile site;

	require(!bctr_type_profile_register("calls", "draw", 0, &site));
	bctr_type_profile_add(&site, address, 9);
	bctr_type_profile_add(&site, address + 8, 1);
}

static void add_other_kinds(void)
{
	struct bctr_histogram sizes;

	require(!bctr_gauge_register("heap", "slack", sample, NULL));
	require(!bctr_histogram_register("heap", "sizes", &sizes));
	bctr_histogram_add(&sizes, 100, 9);
	bctr_histogram_add(&sizes, 5, 2);
}

/* One of each multiple of the step, up to 100. */
static void add_pauses(const char *step)
{
	struct bctr_distribution pauses;

	require(!bctr_distribution_register("gc", "pause_ns", NULL, &pauses));
	for (int i = 1; i <= 100; i++)
		bctr_distribution_add(&pauses, i * strtoull(step, NULL, 10));
}

static void set_level(const char *name, const char *value)
{
	bctr_gauge_id id;

	require(!bctr_gauge_new("heap", name, &id));
	bctr_gauge_set(id, strtoll(value, NULL, 10));
}

/* The child takes the steps up to "join", and the parent those after it. */
static char **start_worker(char **step)
{
	if (!safe_fork())
		return step;
	wait(NULL);
	while (strcmp(*step, "join") != 0)
		step++;
	return step;
}

static void say_ready(void)
{
	require(write(STDOUT_FILENO, "ready\n", 6) == 6);
}

/* It then lingers, so that a shell above it has ended first. */
static void await_interrupt(void)
{
	sigset_t set;
	int number;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigprocmask(SIG_BLOCK, &set, NULL);
	say_ready();
	sigwait(&set, &number);
	usleep(20000);
}

int main(int argc, char **argv)
{
	/* A test that fails must not leave it behind for good. */
	alarm(120);
	for (char **step = argv + 1; step < argv + argc; step++) {
		if (!strcmp(*step, "fork")) {
			count_in_child(*++step);
		} else if (!strcmp(*step, "window")) {
			count_in_window(*++step);
		} else if (!strcmp(*step, "kinds")) {
			add_other_kinds();
		} else if (!strcmp(*step, "pauses")) {
			add_pauses(*++step);
		} else if (!strcmp(*step, "set")) {
			set_level(step[1], step[2]);
			step += 2;
		} else if (!strcmp(*step, "worker")) {
			step = start_worker(step);
		} else if (!strcmp(*step, "join")) {
			break;
		} else if (!strcmp(*step, "types")) {
			count_types();
		} else if (!strcmp(*step, "dump")) {
			bctr_dump_request();
			require(!bctr_dump_flush());
		} else if (!strcmp(*step, "flush")) {
			require(!bctr_dump_flush());
		} else if (!strcmp(*step, "exec")) {
			*step = argv[0];
			execv(argv[0], step);
			abort();
		} else if (!strcmp(*step, "ready")) {
			say_ready();
		} else if (!strcmp(*step, "read")) {
			getchar();
		} else if (!strcmp(*step, "await")) {
			await_interrupt();
		} else if (!strcmp(*step, "kill")) {
			raise(SIGKILL);
		} else if (!strcmp(*step, "_exit")) {
			_exit(0);
		} else {
			count(*step);
		}
	}
	return 0;
}

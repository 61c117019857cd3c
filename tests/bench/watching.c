// SPDX-License-Identifier: MIT
/* What benchctr stat costs on a program with many counters that lie idle. */
#include "tests/bench/host.h"
#include "tests/bench/sections.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define COUNTERS 300000
#define IDLE_S 6
#define TARGET_S 2.0
#define TARGET_MB 200.0
#define TARGET_TIME 1.01

#define OWN_TIME "own time, "
#define SHOWN_TIME "1 process, "

struct cost {
	double cpu_s, peak_mb;
	double own_s, shown_s; /* by the program, and by stat */
};

static double wall_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

int be_idle_host(void)
{
	char group[NAME_SIZE], name[NAME_SIZE];
	double start = wall_seconds();
	bctr_id id;

	for (size_t i = 0; i < COUNTERS; i++) {
		make_group(group, i % 100);
		make_name(name, i);
		bench_check(bctr_register(group, name, &id));
		bctr_add(id, 1);
	}
	sleep(IDLE_S);
	printf(OWN_TIME "%f\n", wall_seconds() - start);
	return 0;
}

/* The time is of it and its children together, and the peak the highest. */
static struct cost measure(const char *const *argv)
{
	struct cost cost = { 0 };
	FILE *out = tmpfile();
	pid_t pid = out ? fork() : -1;
	struct rusage usage;
	char line[PATH_MAX];
	int status;

	if (!pid) {
		dup2(fileno(out), STDOUT_FILENO);
		_exit(execv(argv[0], (char *const *)argv));
	}
	if (pid < 0 || wait4(pid, &status, 0, &usage) < 0 || status)
		bench_die("%s failed", argv[0]);
	cost.cpu_s = usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6 +
		     usage.ru_stime.tv_sec + usage.ru_stime.tv_usec / 1e6;
	cost.peak_mb = usage.ru_maxrss * 1024 / 1e6;
	rewind(out);
	while (fgets(line, sizeof(line), out))
		if (!strncmp(line, OWN_TIME, strlen(OWN_TIME)))
			cost.own_s = strtod(line + strlen(OWN_TIME), NULL);
		else if (!strncmp(line, SHOWN_TIME, strlen(SHOWN_TIME)))
			cost.shown_s = strtod(line + strlen(SHOWN_TIME), NULL);
	fclose(out);
	return cost;
}

static void print_row(const char *name, double figure, double target)
{
	printf("%-44s %9.2f  %g %s\n", name, figure, target,
	       judge(figure, target));
}

void bench_watching(void)
{
	char *self = realpath("/proc/self/exe", NULL);
	const char *argv[] = { COMMAND, "stat", self, IDLE_HOST_FLAG, NULL };
	struct cost watched;

	if (!self)
		bench_die("cannot find this program");
	puts("benchctr stat, on 300,000 counters that lie idle for 6 s.");
	fflush(stdout);
	watched = measure(argv);
	if (!watched.shown_s || !watched.own_s)
		bench_die("stat showed no time");
	print_row("CPU seconds, the program's included", watched.cpu_s,
		  TARGET_S);
	print_row("peak MB", watched.peak_mb, TARGET_MB);
	print_row("time shown, over the program's own",
		  watched.shown_s / watched.own_s, TARGET_TIME);
	putchar('\n');
	free(self);
}

// SPDX-License-Identifier: MIT
#include "tests/bench/host.h"

#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CROWD_STACK (256 * 1024)

void run_apart(void (*measure)(const void *arg, double *figures),
	       const void *arg, double figures[MAX_FIGURES])
{
	const size_t size = MAX_FIGURES * sizeof(*figures);
	double *shared = mmap(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;
	pid_t child;

	fflush(stdout);
	child = shared == MAP_FAILED ? -1 : fork();
	if (child == 0) {
		measure(arg, shared);
		_exit(fflush(stdout) != 0);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0 || status)
		bench_die("a measurement's process failed");
	memcpy(figures, shared, size);
	munmap(shared, size);
}

void make_name(char name[NAME_SIZE], size_t index)
{
	snprintf(name, NAME_SIZE,
		 "org.example.ast.Tree" NAME_MARK "%zu.visit@bci%zu",
		 index / 50, index % 50 * 7);
}

void make_group(char group[NAME_SIZE], size_t index)
{
	snprintf(group, NAME_SIZE, "compiler.phase%zu", index);
}

void fill_registry(size_t n, size_t n_groups)
{
	for (size_t i = 0; i < n; i++) {
		char group[NAME_SIZE], name[NAME_SIZE];
		bctr_id id;

		make_group(group, i % n_groups);
		make_name(name, i);
		bench_check(bctr_register(group, name, &id));
		if (id != i + 1)
			bench_die("the registry was not empty");
	}
}

static struct {
	pthread_t *threads;
	size_t n;
	void (*work)(void);
	sem_t worked, may_end;
} crowd;

static void *work_and_sleep(void *unused)
{
	crowd.work();
	sem_post(&crowd.worked);
	bctr_blocking_begin();
	sem_wait(&crowd.may_end);
	bctr_blocking_end();
	return NULL;
}

void start_crowd(size_t n, void (*work)(void))
{
	pthread_attr_t small;

	crowd.threads = bench_calloc(n + 1, sizeof(*crowd.threads));
	crowd.n = n;
	crowd.work = work;
	sem_init(&crowd.worked, 0, 0);
	sem_init(&crowd.may_end, 0, 0);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, CROWD_STACK);
	for (size_t i = 0; i < n; i++)
		if (pthread_create(&crowd.threads[i], &small, work_and_sleep,
				   NULL))
			bench_die("cannot start %zu threads", n);
	for (size_t i = 0; i < n; i++)
		sem_wait(&crowd.worked);
	pthread_attr_destroy(&small);
}

void end_crowd(void)
{
	for (size_t i = 0; i < crowd.n; i++)
		sem_post(&crowd.may_end);
	for (size_t i = 0; i < crowd.n; i++)
		pthread_join(crowd.threads[i], NULL);
	free(crowd.threads);
}

static char dump_path[PATH_MAX];

void start_dumper(enum bctr_format format, uint32_t max_rows)
{
	const struct bctr_dump_options options = {
		.size = sizeof(options),
		.output = dump_path,
		.format = format,
		.flags = BCTR_DUMP_NO_LAST,
		.max_rows = max_rows,
	};

	snprintf(dump_path, sizeof(dump_path), "%s/benchctr-XXXXXX",
		 getenv("TMPDIR") ?: "/tmp");
	if (close(mkstemp(dump_path)))
		bench_die("cannot make %s: %m", dump_path);
	bench_check(bctr_dumper_start(&options, NULL));
}

void dump_once(void)
{
	bctr_dump_request();
	bench_check(bctr_dump_flush());
}

size_t end_dumper(void)
{
	FILE *file = fopen(dump_path, "r");
	size_t names = 0, room = 0;
	char *piece = NULL;

	bench_check(bctr_dumper_stop_all());
	if (!file || unlink(dump_path))
		bench_die("cannot read %s: %m", dump_path);
	while (getdelim(&piece, &room, '@', file) > 0)
		names += strstr(piece, NAME_MARK) != NULL;
	free(piece);
	fclose(file);
	return names;
}

double clock_seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double status_kib(const char *key)
{
	FILE *file = fopen("/proc/self/status", "r");
	char line[256];

	while (file && fgets(line, sizeof(line), file)) {
		if (strncmp(line, key, strlen(key)) != 0)
			continue;
		fclose(file);
		return strtod(line + strlen(key) + 1, NULL);
	}
	bench_die("/proc/self/status has no %s", key);
}

double median(double *values, size_t n)
{
	qsort(values, n, sizeof(*values), bench_compare_doubles);
	return values[n / 2];
}

const char *judge(double value, double target)
{
	return value <= target ? "met" : "MISSED";
}

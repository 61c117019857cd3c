// SPDX-License-Identifier: MIT
/* Dumpers and their outputs, and the perf map. */
#include "tests/torture/faults/scenario.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DUMP(...) \
	OPTIONS(bctr_dump_options, .flags = BCTR_DUMP_NO_LAST, __VA_ARGS__)

static bctr_id id;

/* A dump of these outgrows a stream's first buffer. */
static void start_counting(void)
{
	char name[4000];

	for (int i = 0; i < 5; i++) {
		memset(name, 'v' + i, sizeof(name) - 1);
		name[sizeof(name) - 1] = '\0';
		CHECK(!bctr_register("long", name, &id));
		bctr_add(id, 100);
	}
}

/* Times and pids change from run to run, so only Graal's rows keep numbers. */
static void note_file(const char *path)
{
	const char *text = file_text(path);
	const char *varying = strchr(text, ';') ? "" : "0123456789abcdef.";

	for (size_t kept; *text; text += kept + strspn(text + kept, varying)) {
		kept = strcspn(text, varying);
		note("%.*s", (int)kept, text);
	}
	unlink(path);
}

/* A flush gives up on a thread that a busy machine has not run for a second. */
static int flush(void)
{
	int err;

	do
		err = bctr_dump_flush();
	while (err && strstr(bctr_last_error(), "stalled"));
	return err;
}

static int dump(void)
{
	bctr_dump_request();
	return flush();
}

/* The library can only warn of these. */
void scenario_environment(void)
{
	setenv("BENCHCTR_OUTPUT", "out", 1);
	setenv("BENCHCTR_FORMAT", "graal", 1);
	setenv("BENCHCTR_FILTER", "-hidden", 1);
	setenv("BENCHCTR_SIGNAL", "USR1", 1);
	setenv("BENCHCTR_EVENTS", "task-clock", 1);
	setenv("BENCHCTR_GROUPS_OFF", "off", 1);
	TRY(bctr_init(NULL));
	BCTR_COUNT("off", "a", 1);
	BCTR_COUNT("hidden", "a", 1);
	BCTR_COUNT("shown", "a", 3);
	if (FAILED(bctr_dumper_stop_all()) || has_warned())
		excuse();
	note("%d\n", !!strstr(file_text("out"), "counters;shown;a;3\n"));
	note("%d\n", !!strstr(file_text("out"), ";off;"));
	note("%d\n", !!strstr(file_text("out"), ";hidden;"));
	unlink("out");
}

void scenario_warning(void)
{
	setenv("BENCHCTR_CAPACITY", "plenty", 1);
	TRY(bctr_init(NULL));
	CHECK(has_warned() || injection->error);
}

static void dump_twice(const char *path, enum bctr_format format)
{
	struct bctr_dumper *dumper;

	TRY(bctr_dumper_start(DUMP(.output = path, .format = format), &dumper));
	CHECK(!chdir(".."));
	TRY(dump());
	bctr_add(id, 20);
	TRY(dump());
	TRY(bctr_dumper_stop(dumper));
	CHECK(!chdir("empty"));
	note_file(path);
}

void scenario_files(void)
{
	start_counting();
	dump_twice("graal", BCTR_FORMAT_GRAAL);
	dump_twice("csv", BCTR_FORMAT_CSV);
	close(creat("target", 0600));
	CHECK(!symlink("target", "link"));
	dump_twice("link", BCTR_FORMAT_PROMETHEUS);
	note_file("target");
}

/* What has gone into a pipe stays there, but the next dump is whole. */
void scenario_pipes(void)
{
	struct bctr_dumper *dumper;
	struct stat status;
	int reader;

	BCTR_COUNT("gc", "copied", 7);
	CHECK(!mkfifo("pipe", 0600));
	reader = open("pipe", O_RDONLY | O_NONBLOCK);
	TRY(bctr_dumper_start(DUMP(.output = "pipe", .signal = SIGUSR2,
				   .format = BCTR_FORMAT_PROMETHEUS),
			      &dumper));
	TRY(dump());
	CHECK(!stat("pipe", &status) && S_ISFIFO(status.st_mode));
	CHECK(strstr(file_text("pipe"), "name=\"copied\"} 7\n"));
	TRY(bctr_dumper_stop(dumper));
	close(reader);
	unlink("pipe");
}

/* A window that is queued stays so until it has been written. */
static int count_in_window(void)
{
	static bool queued;
	struct bctr_window *window;
	int err = queued ? 0 : bctr_window_begin("phase", &window);

	if (!err && !queued) {
		bctr_add(id, 5);
		err = bctr_window_end(window, NULL);
		queued = !err;
	}
	return err ?: flush();
}

void scenario_windows(void)
{
	struct bctr_dump_options *options =
		DUMP(.output = "out", .format = BCTR_FORMAT_GRAAL);

	CHECK(!bctr_register("gc", "copied", &id));
	bctr_add(id, 100);
	TRY(bctr_dump_options_set(options, "threads", "1"));
	TRY(bctr_dump_options_set(options, "filter", "gc"));
	TRY(bctr_dumper_start(options, NULL));
	TRY(count_in_window());
	CHECK(!bctr_dumper_stop_all());
	note_file("out");
}

/* The parent waits here, so that the faults stay armed for the child. */
static int fork_and_wait(pid_t *child)
{
	int status;

	*child = fork();
	CHECK(!*child || (wait(&status) == *child && !status));
	return 0;
}

void scenario_forks(void)
{
	pid_t child;

	CHECK(!bctr_register("gc", "copied", &id));
	bctr_add(id, 100);
	CHECK(!bctr_dumper_start(OPTIONS(bctr_dump_options, .output = "out",
					 .format = BCTR_FORMAT_GRAAL,
					 .flags = BCTR_DUMP_CHILDREN |
						  BCTR_DUMP_NO_LAST),
				 NULL));
	CHECK(!dump());
	TRY(fork_and_wait(&child));
	if (!child) {
		bctr_add(id, 3);
		if (has_warned())
			excuse();
		TRY(dump());
		_exit(EXIT_SUCCESS);
	}
	CHECK(bctr_read(id) == 100 && !bctr_dumper_stop_all());
	note_file("out");
}

static void check_and_remove_map(const char *line)
{
	const char *path = perf_map_path();

	note("%d %d\n", !!strstr(file_text(path), "1000 10 first\n"),
	     !!strstr(file_text(path), line));
	unlink(path);
}

void scenario_perf_map(void)
{
	const struct timespec long_ago[2] = { 0 };
	int status, stale = creat(perf_map_path(), 0600);

	CHECK(write(stale, "1 1 old\n", 8) == 8 && !futimens(stale, long_ago));
	close(stale);
	TRY(bctr_perf_map_enable());
	TRY(bctr_perf_map_add((void *)0x1000, 16, "first"));
	TRY(bctr_perf_map_add((void *)0x2000, 16, "second"));
	if (!fork()) {
		TRY(bctr_perf_map_add((void *)0x3000, 16, "child"));
		check_and_remove_map("\n3000 10 child\n");
		exit(EXIT_SUCCESS);
	}
	CHECK(wait(&status) > 0 && !status);
	check_and_remove_map("\n2000 10 second\n");
}

// SPDX-License-Identifier: MIT
#include "tests/support/support.h"
#include "lib/base/libc.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bctr_id must_register(const char *group, const char *name)
{
	bctr_id id;

	assert_ok(bctr_register(group, name, &id));
	return id;
}

const struct bctr_counter *must_find(const struct bctr_snapshot *snapshot,
				     const char *group, const char *name)
{
	const struct bctr_counter *counter =
		bctr_snapshot_find(snapshot, group, name);

	ck_assert_msg(counter, "no counter %s/%s", group, name);
	return counter;
}

pthread_t start_thread(void *(*run)(void *), void *arg)
{
	pthread_t thread;
	int error = pthread_create(&thread, NULL, run, arg);

	/* Check writes to a file for each assertion that holds. */
	if (error)
		ck_abort_msg("pthread_create: %s", strerror(error));
	return thread;
}

void join_thread(pthread_t thread)
{
	int error = pthread_join(thread, NULL);

	if (error)
		ck_abort_msg("pthread_join: %s", strerror(error));
}

void run_thread(void *(*run)(void *), void *arg)
{
	join_thread(start_thread(run, arg));
}

int wait_for_exit(pid_t child)
{
	int status;

	ck_assert_int_gt(child, 0);
	ck_assert_int_eq(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)), child);
	ck_assert_msg(WIFEXITED(status), "the child died of signal %d",
		      WTERMSIG(status));
	return WEXITSTATUS(status);
}

const char *read_file(const char *path)
{
	static char *text;
	static size_t room;
	FILE *file = fopen(path, "re");
	ssize_t length;

	if (!file)
		return "";
	length = getdelim(&text, &room, '\0', file);
	fclose(file);
	return length > 0 ? text : "";
}

size_t count_matches(const char *text, const char *part)
{
	size_t matches = 0;

	while ((text = strstr(text, part))) {
		text += strlen(part);
		matches++;
	}
	return matches;
}

void wait_for_text(const char *path, const char *part, size_t times)
{
	for (int tries = 0; tries < 10000; tries++) {
		if (count_matches(read_file(path), part) >= times)
			return;
		usleep(2000);
	}
	ck_abort_msg("%s never held \"%s\" %zu times", path, part, times);
}

long process_status(const char *key)
{
	const char *line = strstr(read_file("/proc/self/status"), key);

	ck_assert_ptr_nonnull(line);
	return strtol(line + strlen(key) + 1, NULL, 10);
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
	uint64_t bits = *state += 0x9e3779b97f4a7c15;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

void report_skip(const char *why)
{
	printf("SKIP %s: %s\n", tcase_name(), why);
	fflush(stdout);
}

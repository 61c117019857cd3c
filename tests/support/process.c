// SPDX-License-Identifier: MIT
#include "tests/support/process.h"
#include "lib/base/libc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Several of the batches in which the library folds exited threads. */
#define MAX_SPARE_BLOCKS 300

static sem_t dump_held, dump_released;
static atomic_bool hold_next_dump;

pid_t start_child(void (*run)(void))
{
	pid_t child = fork();

	if (child == 0) {
		run();
		exit(EXIT_SUCCESS);
	}
	return child;
}

pid_t run_child(void (*run)(void))
{
	pid_t child = start_child(run);

	ck_assert_int_eq(wait_for_exit(child), EXIT_SUCCESS);
	return child;
}

bool skip_threads_after_fork(void)
{
	if (!getenv("BENCHCTR_TEST_EMULATED"))
		return false;
	report_skip("qemu-user cannot start a thread after a threaded fork");
	return true;
}

bool skip_under_musl(const char *why)
{
	if (UNDER_MUSL)
		report_skip(why);
	return UNDER_MUSL;
}

bool skip_fork_beside_malloc(void)
{
	if (UNDER_ASAN)
		report_skip("AddressSanitizer's malloc can hang after a fork");
	return UNDER_ASAN;
}

void let_dumpers_settle(void)
{
	assert_ok(bctr_dump_flush());
}

void redirect_to_file(int fd, const char *path)
{
	int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);

	ck_assert_int_ge(file, 0);
	ck_assert_int_eq(dup2(file, fd), fd);
	close(file);
}

void capture_stderr(void)
{
	redirect_to_file(STDERR_FILENO, STDERR_LOG);
	/* The library trusts a new stderr only along with new variables. */
	setenv("BENCHCTR_TEST_STDERR", STDERR_LOG, 1);
}

void assert_warnings(size_t n)
{
	const char *text = read_file(STDERR_LOG);
	const char *line = text;

	ck_assert_msg(count_matches(text, "\n") == n,
		      "not %zu lines: \"%.1500s\"", n, text);
	for (; *line; line += strcspn(line, "\n") + 1)
		ck_assert_msg(strstr(line, "benchctr: ") == line &&
				      strchr(line, '\n'),
			      "not a warning: \"%.1500s\"", line);
}

void set_handler(int number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler,
				    .sa_flags = SA_RESTART };

	ck_assert_int_eq(sigaction(number, &action, NULL), 0);
}

bool has_default_action(int number)
{
	struct sigaction action;

	ck_assert_int_eq(sigaction(number, NULL, &action), 0);
	return action.sa_handler == SIG_DFL;
}

void wait_for_post(sem_t *semaphore)
{
	TEMP_FAILURE_RETRY(sem_wait(semaphore));
}

size_t count_files(const char *folder)
{
	DIR *entries = opendir(folder);
	size_t n = 0;

	ck_assert_ptr_nonnull(entries);
	while (readdir(entries))
		n++;
	closedir(entries);
	return n - 2; /* "." and ".." */
}

const char *path_with_pid(const char *stem, pid_t pid)
{
	static char path[128];

	snprintf(path, sizeof(path), "%s%d.json", stem, pid);
	return path;
}

void add_filler_counters(int n)
{
	for (int i = 0; i < n; i++) {
		char name[16];

		snprintf(name, sizeof(name), "%d", i);
		bctr_inc(must_register("filler", name));
	}
}

struct bctr_dumper *must_start_dumper(const struct bctr_dump_options *options)
{
	struct bctr_dumper *dumper;

	assert_ok(bctr_dumper_start(options, &dumper));
	return dumper;
}

int dump_now(void)
{
	bctr_dump_request();
	return bctr_dump_flush();
}

static int64_t sample_and_hold(void *unused)
{
	if (atomic_exchange(&hold_next_dump, false)) {
		sem_post(&dump_held);
		wait_for_post(&dump_released);
	}
	return 0;
}

void hold_a_dump(void)
{
	sem_init(&dump_held, 0, 0);
	sem_init(&dump_released, 0, 0);
	hold_next_dump = true;
	assert_ok(bctr_gauge_register("test", "hold", sample_and_hold, NULL));
	bctr_dump_request();
	wait_for_post(&dump_held);
}

void release_the_dump(void)
{
	sem_post(&dump_released);
}

size_t count_dumps(const char *path)
{
	const char *line = read_file(path);
	size_t n = 0;

	for (const char *end; *line; line = end + 1, n++) {
		end = strchr(line, '\n');
		if (!end || end == line || end[-1] != '}' ||
		    strncmp(line, "{\"schema\":", 10) != 0 ||
		    memmem(line + 1, end - line, "{\"schema\":", 10))
			ck_abort_msg("%s: torn dump: %.500s", path, line);
	}
	return n;
}

const char *nth_dump(const char *path, size_t n)
{
	static char *dump;
	const char *line = read_file(path);

	ck_assert_msg(n >= 1 && count_matches(line, "\n") >= n,
		      "%s has no dump %zu", path, n);
	while (--n)
		line += strcspn(line, "\n") + 1;
	free(dump);
	dump = strndup(line, strcspn(line, "\n"));
	return dump;
}

const char *last_dump(const char *path)
{
	return nth_dump(path, count_dumps(path));
}

uint64_t json_number(const char *json, const char *key)
{
	char quoted[64];
	int length = snprintf(quoted, sizeof(quoted), "\"%s\":", key);
	const char *found = strstr(json, quoted);

	ck_assert_msg(found, "no %s in %.1500s", quoted, json);
	return strtoull(found + length, NULL, 10);
}

const char *json_counter(const char *json, const char *name)
{
	char member[64];
	const char *found;

	snprintf(member, sizeof(member), "\"name\":\"%s\"", name);
	found = strstr(json, member);
	ck_assert_msg(found, "no %s in %.1500s", member, json);
	return found;
}

struct bctr_snapshot *snapshot_by_thread(void)
{
	struct bctr_snapshot_options options = {
		.size = sizeof(options),
		.flags = BCTR_SNAPSHOT_THREADS,
	};
	struct bctr_snapshot *snapshot;

	assert_ok(bctr_snapshot_take(&options, &snapshot));
	return snapshot;
}

uint64_t thread_share(pid_t tid, const char *group, const char *name)
{
	struct bctr_snapshot *snapshot = snapshot_by_thread();
	const struct bctr_snapshot *share;
	uint64_t total = 0;

	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++) {
		const struct bctr_counter *counter =
			bctr_snapshot_find(share, group, name);

		if (counter && bctr_snapshot_get_thread_info(share)->tid == tid)
			total += counter->total;
	}
	bctr_snapshot_free(snapshot);
	return total;
}

size_t count_live_threads(void)
{
	struct bctr_snapshot *snapshot = snapshot_by_thread();
	const struct bctr_snapshot *share;
	size_t n = 0;

	for (size_t i = 0; (share = bctr_snapshot_thread(snapshot, i)); i++) {
		const struct bctr_thread_info *thread =
			bctr_snapshot_get_thread_info(share);

		n += thread->tid && !(thread->flags & BCTR_THREAD_INFO_EXITED);
	}
	bctr_snapshot_free(snapshot);
	return n;
}

void assert_blocks_reused(uint64_t *const *bases, size_t n)
{
	size_t distinct = 0;

	ck_assert_uint_ge(n, 2 * MAX_SPARE_BLOCKS);
	for (size_t i = 0; i < n; i++) {
		size_t first = 0;

		while (bases[first] != bases[i])
			first++;
		distinct += first == i;
	}
	ck_assert_uint_le(distinct, MAX_SPARE_BLOCKS);
}

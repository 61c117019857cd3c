/* SPDX-License-Identifier: MIT */
/* For tests that watch a whole process: its children, signals and dumps. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include "tests/support/support.h"

#include <semaphore.h>

#define NS_PER_MS UINT64_C(1000000)

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#define UNDER_ASAN __has_feature(address_sanitizer)
#else
#define UNDER_ASAN 0
#endif

#ifdef __GLIBC__
#define UNDER_MUSL 0
#else
#define UNDER_MUSL 1
#endif

/* Where capture_stderr() sends standard error. */
#define STDERR_LOG "stderr.log"

/* Forks. The child calls `run`, then exit(0), so its last dump is written. */
pid_t start_child(void (*run)(void));

/* Likewise, and waits for it to succeed. Returns the pid that it had. */
pid_t run_child(void (*run)(void));

/*
 * qemu-user aborts when the child of a threaded process creates a thread.
 * There this reports a skip and returns true.
 */
bool skip_threads_after_fork(void);

/*
 * AddressSanitizer's malloc has no fork hooks, so a child can inherit its locks
 * held. Under it this reports a skip and returns true.
 */
bool skip_fork_beside_malloc(void);

/* Under musl this reports a skip, and returns true. */
bool skip_under_musl(const char *why);

/* For the same reason: waits until new dump threads are done starting. */
void let_dumpers_settle(void);

void redirect_to_file(int fd, const char *path);
void capture_stderr(void);

/* The captured standard error holds n lines, and all are the library's. */
void assert_warnings(size_t n);

void set_handler(int number, void (*handler)(int));
bool has_default_action(int number);

/* sem_wait() that outlasts signals. */
void wait_for_post(sem_t *semaphore);

/* Entries in a folder, hidden ones included. */
size_t count_files(const char *folder);

/* `stem`, a pid and ".json". Good until the next call. */
const char *path_with_pid(const char *stem, pid_t pid);

/* Registers "filler/0" and so on, each at 1, to make dumps large. */
void add_filler_counters(int n);

/* The arguments initialise a struct bctr_dump_options. */
#define DUMP_OPTIONS(...)             \
	(&(struct bctr_dump_options){ \
		.size = sizeof(struct bctr_dump_options), __VA_ARGS__ })
#define start_dumper(...) must_start_dumper(DUMP_OPTIONS(__VA_ARGS__))

struct bctr_dumper *must_start_dumper(const struct bctr_dump_options *options);

/* Requests a dump, and returns what bctr_dump_flush() makes of it. */
int dump_now(void);

/*
 * Registers a gauge that stops the next snapshot half way, requests a dump,
 * and returns once a dump thread is stuck in it.
 */
void hold_a_dump(void);
void release_the_dump(void);

/* Dumps in a JSON file, whose every line must be a whole one. */
size_t count_dumps(const char *path);

/* Line n of a JSON file, from 1. Good until the next call. */
const char *nth_dump(const char *path, size_t n);
const char *last_dump(const char *path);

/* The number after the first `key` in a piece of JSON. */
uint64_t json_number(const char *json, const char *key);

/* The JSON from a counter's first entry on. */
const char *json_counter(const char *json, const char *name);

#define assert_reason(json, reason) \
	assert_contains(json, "\"reason\":\"" reason "\"")

#define assert_dumped(json, name, total, delta)                         \
	do {                                                            \
		const char *entry_ = json_counter(json, name);          \
		ck_assert_uint_eq(json_number(entry_, "total"), total); \
		ck_assert_uint_eq(json_number(entry_, "delta"), delta); \
	} while (0)

#define assert_lacks(text, part) \
	ck_assert_msg(!strstr(text, part), "\"%s\" in \"%.1500s\"", part, text)

/* The calling process's view by thread. */
struct bctr_snapshot *snapshot_by_thread(void);

/* What the live thread `tid` has counted. */
uint64_t thread_share(pid_t tid, const char *group, const char *name);

/* Threads with a block that the library takes to be alive. */
size_t count_live_threads(void);

/*
 * Each base came from a thread that ended before the next began. Blocks that
 * were left behind would keep their addresses, so few may differ.
 */
void assert_blocks_reused(uint64_t *const *bases, size_t n);

#endif

/* SPDX-License-Identifier: MIT */
/*
 * What the Check programs share. Each test runs in a process of its own, in
 * an empty folder, before the library's first use and with no settings.
 */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <benchctr/benchctr.h>
#include <check.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/types.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Check notes in a file each assertion that passes, to say where a test died.
 * Once for each is enough: loops run faster, and a kill tears no note.
 */
#define _mark_point(file, line)                                          \
	({                                                               \
		static bool passed_;                                     \
		if (!__atomic_exchange_n(&passed_, 1, __ATOMIC_RELAXED)) \
			(_mark_point)(file, line);                       \
	})

/* Each program defines this; main() is shared. */
void add_tests(TCase *tests);

#define assert_ok(call)                                                   \
	do {                                                              \
		int result_ = (call);                                     \
		ck_assert_msg(result_ == 0, "%s: %d, %s", #call, result_, \
			      bctr_last_error());                         \
	} while (0)

#define assert_contains(text, part)                                         \
	ck_assert_msg(strstr(text, part), "no \"%s\" in \"%.1500s\"", part, \
		      text)

/* The call gives -error, and the sentence for it holds `cause`. */
#define assert_fails(call, error, cause)                   \
	do {                                               \
		ck_assert_int_eq(call, -(error));          \
		assert_contains(bctr_last_error(), cause); \
	} while (0)

bctr_id must_register(const char *group, const char *name);
const struct bctr_counter *must_find(const struct bctr_snapshot *snapshot,
				     const char *group, const char *name);

pthread_t start_thread(void *(*run)(void *), void *arg);
void join_thread(pthread_t thread);
void run_thread(void *(*run)(void *), void *arg);

/* The exit status of a child, which must not have died of a signal. */
int wait_for_exit(pid_t child);

/* The whole file, "" if there is none. Good until the next call. */
const char *read_file(const char *path);
size_t count_matches(const char *text, const char *part);

/* Waits until the file holds `part` at least `times` times. */
void wait_for_text(const char *path, const char *part, size_t times);

/* A number from /proc/self/status, such as "Threads" or "VmSize". */
long process_status(const char *key);

/* Seeded and repeatable: the state starts as any number. */
uint64_t next_random(uint64_t *state);

/* Says why the current test cannot run here. The test then returns. */
void report_skip(const char *why);

#endif

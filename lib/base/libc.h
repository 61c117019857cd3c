/* SPDX-License-Identifier: MIT */
/* What glibc has and musl lacks. No other file asks which of them it is on. */
#ifndef LIB_BASE_LIBC_H
#define LIB_BASE_LIBC_H

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Code runs on a thread even after its destructors: only the kernel knows. */
static inline bool kernel_lacks_thread(pid_t pid, pid_t tid)
{
	return syscall(SYS_tgkill, pid, tid, 0) && errno == ESRCH;
}

/* Fills `entries` with struct dirent, each of d_reclen bytes. */
static inline ssize_t read_entries(int folder, void *entries, size_t size)
{
	return syscall(SYS_getdents64, folder, entries, size);
}

#ifdef __GLIBC__

/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern char __libc_single_threaded __attribute__((visibility("default")));
int __cxa_thread_atexit_impl(void (*handler)(void *), void *arg, void *object)
	__attribute__((visibility("default")));
/* NOLINTEND(bugprone-reserved-identifier) */

/* False in case of doubt. */
static inline bool is_single_threaded(void)
{
	return __libc_single_threaded;
}

/* As a C++ thread_local's destructor. `object` is any address in our data. */
static inline void call_at_thread_exit(void (*handler)(void *), void *object)
{
	__cxa_thread_atexit_impl(handler, NULL, object);
}

#else

#define TEMP_FAILURE_RETRY(call)                         \
	({                                               \
		long result_;                            \
		do                                       \
			result_ = (call);                \
		while (result_ == -1 && errno == EINTR); \
		result_;                                 \
	})

/* That folder has a link for each thread, and two more. */
static inline bool is_single_threaded(void)
{
	struct stat tasks;

	return !stat("/proc/self/task", &tasks) && tasks.st_nlink == 3;
}

/* musl's exit() runs nothing before its handlers. */
static inline void call_at_thread_exit(void (*handler)(void *), void *object)
{
	(void)handler;
	(void)object;
}

#endif
#endif

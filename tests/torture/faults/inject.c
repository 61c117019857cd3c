// SPDX-License-Identifier: MIT
/* The wrappers. The build gives the linker --wrap for each that it finds. */
#include "tests/torture/faults/inject.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */

struct injection *injection;
_Atomic long heap_blocks, mapped_bytes;

/* What a wrapped function allocates is part of that one call. */
static __thread const char *volatile in_wrapper;

static bool is_armed(void)
{
	return injection && injection->armed;
}

bool must_fail(const char *name, const void *site, unsigned int faults,
	       int error)
{
	size_t n;

	if (!is_armed())
		return false;
	n = ++injection->n_calls;
	if (n <= MAX_CALLS)
		injection->calls[n - 1] =
			(struct call){ name, site, faults, error };
	if (n == injection->target && faults & 1u << injection->fault) {
		injection->error = error;
		if (injection->fault == FAULT_LASTING ||
		    injection->fault == FAULT_TORN)
			injection->lasting = error;
		if (injection->fault >= FAULT_SHORT)
			return false;
		errno = injection->fault == FAULT_INTERRUPTED ? EINTR : error;
		return true;
	}
	if (injection->lasting == error)
		errno = error;
	return injection->lasting == error;
}

static size_t shortened(size_t length)
{
	bool is_target = is_armed() && injection->n_calls == injection->target;

	return is_target ? (length + 1) / 2 : length;
}

#define SITE __builtin_return_address(0)

#define DECLARE(type, name, parameters) \
	type __real_##name parameters;  \
	type __wrap_##name parameters

#define WRAP(type, name, faults, error, failure, parameters, arguments) \
	DECLARE(type, name, parameters);                                \
	type __wrap_##name parameters                                   \
	{                                                               \
		type result;                                            \
                                                                        \
		if (must_fail(#name, SITE, faults, error))              \
			return failure;                                 \
		in_wrapper = #name;                                     \
		result = __real_##name arguments;                       \
		in_wrapper = NULL;                                      \
		return result;                                          \
	}

/* clang-format off */
#define ALLOCATES(type, name, ...) WRAP(type, name, FAILS, ENOMEM, NULL, __VA_ARGS__)
#define SYSTEM(name, faults, error, ...) WRAP(int, name, faults, error, -1, __VA_ARGS__)
#define PTHREAD(name, error, ...) WRAP(int, name, FAILS, error, error, __VA_ARGS__)

typedef void (*hook)(void);
typedef const char *text;

ALLOCATES(void *, malloc, (size_t a), (a))
ALLOCATES(void *, calloc, (size_t a, size_t b), (a, b))
ALLOCATES(void *, realloc, (void *a, size_t b), (a, b))
ALLOCATES(void *, reallocarray, (void *a, size_t b, size_t c), (a, b, c))
ALLOCATES(char *, strdup, (text a), (a))
ALLOCATES(char *, strndup, (text a, size_t b), (a, b))
ALLOCATES(char *, getcwd, (char *a, size_t b), (a, b))
ALLOCATES(char *, realpath, (text a, char *b), (a, b))
ALLOCATES(FILE *, fdopen, (int a, text b), (a, b))
ALLOCATES(FILE *, fmemopen, (void *a, size_t b, text c), (a, b, c))
ALLOCATES(FILE *, fopencookie, (void *a, text b, cookie_io_functions_t c), (a, b, c))
ALLOCATES(void *, tsearch, (const void *a, void **b, void *c), (a, b, c))
WRAP(FILE *, fopen, FAILS, EMFILE, NULL, (text a, text b), (a, b))
WRAP(DIR *, opendir, FAILS, EMFILE, NULL, (text a), (a))
WRAP(FILE *, tmpfile, FAILS, EMFILE, NULL, (void), ())
WRAP(char *, mkdtemp, FAILS, ENOSPC, NULL, (char *a), (a))
WRAP(off_t, lseek, FAILS, EIO, -1, (int a, off_t b, int c), (a, b, c))
WRAP(ssize_t, pread, WAITS, EIO, -1, (int a, void *b, size_t c, off_t d), (a, b, c, d))
WRAP(ssize_t, read, WAITS, EIO, -1, (int a, void *b, size_t c), (a, b, c))
WRAP(ssize_t, write, WRITES, ENOSPC, -1, (int a, const void *b, size_t c), (a, b, shortened(c)))
SYSTEM(fnmatch, FAILS, ENOMEM, (text a, text b, int c), (a, b, c))
SYSTEM(fstat, FAILS, ESTALE, (int a, struct stat *b), (a, b))
SYSTEM(ftruncate, WAITS, EIO, (int a, off_t b), (a, b))
SYSTEM(getrlimit, FAILS, EPERM, (int a, struct rlimit *b), (a, b))
SYSTEM(lstat, FAILS, EIO, (text a, struct stat *b), (a, b))
SYSTEM(madvise, FAILS, EINVAL, (void *a, size_t b, int c), (a, b, c))
SYSTEM(mkostemp, FAILS, EMFILE, (char *a, int b), (a, b))
SYSTEM(mprotect, FAILS, ENOMEM, (void *a, size_t b, int c), (a, b, c))
SYSTEM(pipe2, FAILS, EMFILE, (int *a, int b), (a, b))
SYSTEM(poll, WAITS, ENOMEM, (struct pollfd *a, nfds_t b, int c), (a, b, c))
SYSTEM(rename, FAILS, ENOSPC, (text a, text b), (a, b))
SYSTEM(sigaction, FAILS, EINVAL, (int a, const void *b, void *c), (a, b, c))
SYSTEM(stat, FAILS, EIO, (text a, struct stat *b), (a, b))
PTHREAD(pthread_atfork, ENOMEM, (hook a, hook b, hook c), (a, b, c))
PTHREAD(pthread_create, EAGAIN, (pthread_t *a, const void *b, void *c, void *d), (a, b, c, d))
PTHREAD(pthread_key_create, EAGAIN, (pthread_key_t *a, void *b), (a, b))
PTHREAD(pthread_setspecific, ENOMEM, (pthread_key_t a, const void *b), (a, b))
/* clang-format on */

/* These take one more argument, or ignore it. */
#define WRAP_VARIADIC(name, faults, error, first, second, third) \
	DECLARE(int, name, (first a, second b, ...));            \
	int __wrap_##name(first a, second b, ...)                \
	{                                                        \
		va_list args;                                    \
		third c;                                         \
                                                                 \
		va_start(args, b);                               \
		c = va_arg(args, third);                         \
		va_end(args);                                    \
		if (must_fail(#name, SITE, faults, error))       \
			return -1;                               \
		return __real_##name(a, b, c);                   \
	}

WRAP_VARIADIC(open, WAITS, EMFILE, text, int, mode_t)
WRAP_VARIADIC(fcntl, WAITS, ENOLCK, int, int, void *)
WRAP_VARIADIC(ioctl, FAILS, ESTALE, int, unsigned long, void *)
WRAP_VARIADIC(prctl, FAILS, EPERM, int, unsigned long, unsigned long)

/* As the real one does, it reads six arguments however many there are. */
DECLARE(long, syscall, (long number, ...));
__attribute__((no_sanitize_address)) long __wrap_syscall(long number, ...)
{
	int error = number == SYS_perf_event_open ? EMFILE : EIO;
	va_list args;
	long a[6];

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		a[i] = va_arg(args, long);
	va_end(args);
	/* Of these two, a failure would only hide a leak or lose a wake-up. */
	if (number != SYS_close && number != SYS_futex &&
	    must_fail("syscall", SITE, FAILS, error))
		return -1;
	return __real_syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
}

DECLARE(int, asprintf, (char **result, text format, ...))
__attribute__((format(printf, 2, 3)));
int __wrap_asprintf(char **result, text format, ...)
{
	va_list args;
	int length;

	if (must_fail("asprintf", SITE, FAILS, ENOMEM))
		return -1;
	va_start(args, format);
	length = vasprintf(result, format, args);
	va_end(args);
	return length;
}

DECLARE(void *, mmap, (void *a, size_t length, int c, int d, int e, off_t f));
void *__wrap_mmap(void *a, size_t length, int c, int d, int e, off_t f)
{
	if (must_fail("mmap", SITE, FAILS, ENOMEM))
		return MAP_FAILED;
	a = __real_mmap(a, length, c, d, e, f);
	/* A fixed one lies inside addresses that are counted already. */
	mapped_bytes += a == MAP_FAILED || d & MAP_FIXED ? 0 : (long)length;
	return a;
}

DECLARE(void *, mremap,
	(void *a, size_t old, size_t length, int flags, void *e));
void *__wrap_mremap(void *a, size_t old, size_t length, int flags, void *e)
{
	if (must_fail("mremap", SITE, FAILS, ENOMEM))
		return MAP_FAILED;
	a = __real_mremap(a, old, length, flags, e);
	if (a != MAP_FAILED)
		mapped_bytes +=
			(flags & MREMAP_FIXED ? 0 : (long)length) - (long)old;
	return a;
}

DECLARE(int, munmap, (void *start, size_t length));
int __wrap_munmap(void *start, size_t length)
{
	mapped_bytes -= (long)length;
	return __real_munmap(start, length);
}

/*
 * What libc and libelf allocate on our behalf fails too. A sanitizer has its
 * own malloc, and finds leaks itself.
 */
#if !UNDER_SANITIZER
void *__libc_calloc(size_t n, size_t size);
void *__libc_realloc(void *old, size_t size);
void __libc_free(void *block);

static bool fails_in_other_library(void)
{
	return is_armed() && !in_wrapper &&
	       must_fail("malloc", NULL, FAILS, ENOMEM);
}

void *realloc(void *old, size_t size)
{
	void *block = fails_in_other_library() ? NULL :
						 __libc_realloc(old, size);

	heap_blocks += (block && !old) - (old && !size);
	return block;
}

void *malloc(size_t size)
{
	void *block = fails_in_other_library() ? NULL :
						 __libc_realloc(NULL, size);

	heap_blocks += block != NULL;
	return block;
}

/* libc keeps a block with each stack that it caches. How many is up to chance.
 */
static void *_Atomic of_stacks[64];

static bool replace_of_stack(void *old, void *block)
{
	for (size_t i = 0; i < sizeof(of_stacks) / sizeof(*of_stacks); i++)
		if (of_stacks[i] == old &&
		    atomic_compare_exchange_strong(&of_stacks[i],
						   &(void *){ old }, block))
			return true;
	return false;
}

void *calloc(size_t n, size_t size)
{
	void *block = fails_in_other_library() ? NULL : __libc_calloc(n, size);
	bool is_of_stack = in_wrapper && !strcmp(in_wrapper, "pthread_create");

	heap_blocks += block && !(is_of_stack && replace_of_stack(NULL, block));
	return block;
}

void free(void *block)
{
	heap_blocks -= block && !replace_of_stack(block, NULL);
	__libc_free(block);
}
#endif

/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

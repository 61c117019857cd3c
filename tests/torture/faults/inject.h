/* SPDX-License-Identifier: MIT */
/*
 * Makes calls fail. The linker sends the product's calls of NAME to
 * __wrap_NAME, so the product itself has no hook.
 */
#ifndef TESTS_TORTURE_FAULTS_INJECT_H
#define TESTS_TORTURE_FAULTS_INJECT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define UNDER_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_SANITIZER \
	(__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define UNDER_SANITIZER 0
#endif

#define MAX_CALLS 16384

enum fault {
	FAULT_ONCE,
	FAULT_LASTING, /* and every later call that can give the same error */
	FAULT_INTERRUPTED, /* EINTR */
	FAULT_SHORT, /* it moves half of its bytes */
	FAULT_TORN, /* likewise, and then the disk is full */
	FAULTS
};

/* The faults that a call can have, as masks. */
#define FAILS (1u << FAULT_ONCE | 1u << FAULT_LASTING)
#define WAITS (FAILS | 1u << FAULT_INTERRUPTED)
#define WRITES (WAITS | 1u << FAULT_SHORT | 1u << FAULT_TORN)

struct call {
	const char *name;
	const void *site; /* its return address, or NULL in another library */
	unsigned int faults;
	int error;
};

/* For addr2line, or 0. */
static inline size_t offset_of_site(const struct call *call)
{
	extern const char program_start[] __asm__("__executable_start");

	return call->site ? (const char *)call->site - program_start : 0;
}

/* In shared memory, so that it follows a fork and the parent can read it. */
struct injection {
	size_t target; /* the call to fail, from 1; 0 for none */
	enum fault fault;
	atomic_bool armed;
	_Atomic size_t n_calls; /* made while armed */
	_Atomic int error; /* that of the target, once it has struck */
	_Atomic int lasting;
	struct call calls[MAX_CALLS];
};

extern struct injection *injection;
extern _Atomic long heap_blocks, mapped_bytes;

/* Counts a call. Returns true, with errno set, if it is to fail. */
bool must_fail(const char *name, const void *site, unsigned int faults,
	       int error);

#endif

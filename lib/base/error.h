/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_ERROR_H
#define LIB_BASE_ERROR_H

#include <errno.h>
#include <signal.h>
#include <stddef.h>

#define ERROR_TEXT_SIZE 232

/* Sets the text of bctr_last_error(), which may be among the arguments. */
void bctr_explain(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

/* The value to return: -error, with the sentence that explains it. */
#define bctr_fail(error, ...) (bctr_explain(__VA_ARGS__), -(error))
#define bctr_fail_null(what) bctr_fail(EINVAL, "%s is NULL", what)
#define bctr_fail_memory(what) bctr_fail(ENOMEM, "no memory for %s", what)

/* In a child, whose thread has another tid. */
void bctr_error_after_fork(void);

/*
 * Prints bctr_last_error() as one line, and raises no signal. It goes to the
 * file that was stderr at bctr_note_stderr(), if that still is.
 */
void bctr_warn(const char *prefix);
void bctr_note_stderr(void);

/* Between these, a write that fails with `err` raises no signal in the host. */
struct hush {
	sigset_t mask, pending;
};

void bctr_hush_writes(struct hush *hush);
void bctr_unhush_writes(const struct hush *hush, int err);

#endif

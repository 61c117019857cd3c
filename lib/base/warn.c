// SPDX-License-Identifier: MIT
/* The one line that a mistake in the environment, or a failed dump, prints. */
#include "lib/base/descriptor.h"
#include "lib/base/error.h"
#include "lib/base/util.h"

#include <benchctr/common.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WARN_WAIT_MS 100

static struct known_file given_stderr = { .fd = -1 };

void bctr_note_stderr(void)
{
	int saved_errno = errno;

	given_stderr = know_file(STDERR_FILENO);
	errno = saved_errno;
}

/* Takes back a signal that our own failed write left pending. */
static void discard_signal(int number, const sigset_t *pending_before)
{
	const struct timespec no_wait = { 0 };
	sigset_t only;

	if (sigismember(pending_before, number))
		return;
	sigemptyset(&only);
	sigaddset(&only, number);
	sigtimedwait(&only, NULL, &no_wait);
}

void bctr_warn(const char *prefix)
{
	struct pollfd room = { .fd = STDERR_FILENO, .events = POLLOUT };
	char line[ERROR_TEXT_SIZE + 80];
	int cancel = forbid_cancel();
	sigset_t saved, pending;

	snprintf(line, sizeof(line), "benchctr: %.60s: %s\n", prefix,
		 bctr_last_error());
	sigemptyset(&pending);
	sigaddset(&pending, SIGPIPE);
	sigaddset(&pending, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &pending, &saved);
	sigpending(&pending);
	/* The host must not hang because its stderr has stalled. */
	if (poll(&room, 1, WARN_WAIT_MS) != 0 && is_still_open(&given_stderr) &&
	    TEMP_FAILURE_RETRY(write(STDERR_FILENO, line, strlen(line))) < 0 &&
	    (errno == EPIPE || errno == EFBIG))
		discard_signal(errno == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
	restore_signals(&saved);
	restore_cancel(cancel);
}

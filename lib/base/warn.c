// SPDX-License-Identifier: MIT
/* The one line that a mistake in the environment, or a failed dump, prints. */
#include "lib/base/descriptor.h"
#include "lib/base/error.h"
#include "lib/base/libc.h"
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

void bctr_hush_writes(struct hush *hush)
{
	sigset_t both;

	sigemptyset(&both);
	sigaddset(&both, SIGPIPE);
	sigaddset(&both, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &both, &hush->mask);
	sigpending(&hush->pending);
}

void bctr_unhush_writes(const struct hush *hush, int err)
{
	const struct timespec no_wait = { 0 };
	int number = err == -EPIPE ? SIGPIPE : err == -EFBIG ? SIGXFSZ : 0;
	sigset_t only;

	/* Takes back the signal that our own failed write left pending. */
	if (number && !sigismember(&hush->pending, number)) {
		sigemptyset(&only);
		sigaddset(&only, number);
		sigtimedwait(&only, NULL, &no_wait);
	}
	restore_signals(&hush->mask);
}

void bctr_warn(const char *prefix)
{
	struct pollfd room = { .fd = STDERR_FILENO, .events = POLLOUT };
	char line[ERROR_TEXT_SIZE + 80];
	int cancel = forbid_cancel(), err = 0;
	struct hush hush;

	snprintf(line, sizeof(line), "benchctr: %.60s: %s\n", prefix,
		 bctr_last_error());
	bctr_hush_writes(&hush);
	/* The host must not hang because its stderr has stalled. */
	if (poll(&room, 1, WARN_WAIT_MS) != 0 && is_still_open(&given_stderr) &&
	    TEMP_FAILURE_RETRY(write(STDERR_FILENO, line, strlen(line))) < 0)
		err = -errno;
	bctr_unhush_writes(&hush, err);
	restore_cancel(cancel);
}

/* SPDX-License-Identifier: MIT */
/*
 * The output of a command that we watch: a file in a private folder, and the
 * stores that belong to it. Its processes append to the file only that they
 * have a store, and what it cannot hold. Failures are reported here.
 */
#ifndef TOOLS_READ_MAILBOX_H
#define TOOLS_READ_MAILBOX_H

#include "tools/read/latest.h"

#include <sys/types.h>

/* Often enough that the stores of ended children do not fill tmpfs. */
#define MAILBOX_POLL_NS (100 * NS_PER_MS)

struct mailbox {
	/* Set before it is opened. */
	bool threads; /* readings have the view by thread */
	bool skip_windows; /* unparsed, as there may be thousands a second */

	char *folder;
	char *path; /* NULL unless it is open */
	uint64_t n_lost; /* dumps and stores that were damaged, and reported */

	struct latest latest;
	FILE *dumps;
	off_t offset; /* of the first line that has not been read */
	char *line;
	size_t room;
};

enum collection {
	COLLECT_ENDED = BCTR_OUTSIDE_TAKE | BCTR_OUTSIDE_ENDED,
	COLLECT_ALL = BCTR_OUTSIDE_TAKE,
	COLLECT_LAST = BCTR_OUTSIDE_TAKE | BCTR_OUTSIDE_REMOVE,
};

const char *temporary_folder(void);

/* Close it after a failure too. */
enum status mailbox_open(struct mailbox *mailbox);

/*
 * Hands over the dumps that are new, windows too, and readings of the stores.
 * It never waits for the command. Pids may repeat.
 */
enum status mailbox_collect(struct mailbox *mailbox, enum collection which,
			    struct taker to);

/* Removes the folder and the stores. */
void mailbox_close(struct mailbox *mailbox);

#endif

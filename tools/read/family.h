/* SPDX-License-Identifier: MIT */
/*
 * Follows a process that we did not start, and its descendants: those that
 * /proc shows, even once they are orphans, and those that only a store still
 * has. It changes nothing. Failures are reported here.
 */
#ifndef TOOLS_READ_FAMILY_H
#define TOOLS_READ_FAMILY_H

#include "tools/read/latest.h"

struct member {
	struct proc_entry entry;
	bool was_refused; /* and that has been said */
};

struct family {
	/* Set before it is opened, with zeros in the rest. */
	int32_t pid;
	const char *filter;
	bool threads;
	struct taker to;

	struct member *members; /* that still run, in order of pid */
	size_t n_members;

	struct latest latest;
	struct by_name stores;
};

/* Takes the first readings, and fails if there are none. Close it anyway. */
enum status family_open(struct family *family);

/* Hands over a reading of each process that runs, or has ended since. */
enum status family_read(struct family *family);
void family_close(struct family *family);

#endif

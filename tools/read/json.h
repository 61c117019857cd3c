/* SPDX-License-Identifier: MIT */
/* Reads JSON dumps back into snapshots, one at a time. */
#ifndef TOOLS_READ_JSON_H
#define TOOLS_READ_JSON_H

#include "tools/read/lines.h"

#include <benchctr/snapshot.h>

/* For lines_open(). A dump of a million counters is one line. */
#define JSON_MAX_LINE ((size_t)1 << 30)

struct members;

/* Borrows each JIT profile, and leaves any failure in its document. */
struct profile_hook {
	void (*call)(void *context, const struct members *profile);
	void *context;
};

/*
 * The caller frees the snapshot, which is NULL unless READ_OK is returned, and
 * after a profile. Without a hook that is an error. A dump that is cut off is
 * skipped, with a warning.
 */
enum read_result read_json(struct lines *lines, const struct profile_hook *hook,
			   struct bctr_snapshot **snapshot);

#endif

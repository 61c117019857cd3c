/* SPDX-License-Identifier: MIT */
/* Reads JSON dumps back into snapshots, one at a time. */
#ifndef TOOLS_READ_JSON_H
#define TOOLS_READ_JSON_H

#include "tools/read/lines.h"

#include <benchctr/snapshot.h>

/* For lines_open(). A dump of a million counters is one line. */
#define JSON_MAX_LINE ((size_t)1 << 30)

/*
 * The caller frees the snapshot, which is NULL unless READ_OK is returned. A
 * dump that is cut off is skipped, with a warning.
 */
enum read_result read_json_dump(struct lines *lines,
				struct bctr_snapshot **snapshot);

struct json_object;

/* Gets each JIT profile. It only borrows the object, and reports its failures.
 */
struct profile_hook {
	enum status (*call)(void *context, struct json_object *profile,
			    const char *file, uint64_t line);
	void *context;
};

/* Likewise, but after a profile it gives READ_OK and no snapshot. */
enum read_result read_json_object(struct lines *lines,
				  const struct profile_hook *hook,
				  struct bctr_snapshot **snapshot);

/* As a dump spells it. */
const char *reason_name(enum bctr_reason reason);

#endif

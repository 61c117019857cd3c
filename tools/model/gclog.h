/* SPDX-License-Identifier: MIT */
/*
 * Reads the log of the classic collector simulator. Each collection becomes a
 * window, with the counters that the gc model expects, and with its start, in
 * the simulator's own time, as elapsed_ns.
 */
#ifndef TOOLS_MODEL_GCLOG_H
#define TOOLS_MODEL_GCLOG_H

#include "tools/read/lines.h"

#include <benchctr/snapshot.h>

#define GCLOG_MAX_LINE ((size_t)1 << 20)
#define GCLOG_KEYS 9
#define GCLOG_TYPES 18

/* It starts zeroed. */
struct gclog {
	uint64_t records; /* begun so far */
	uint64_t totals[GCLOG_KEYS][GCLOG_TYPES + 1];
};

/* As read_json(). */
enum read_result read_gclog_record(struct gclog *log, struct lines *lines,
				   struct bctr_snapshot **snapshot);

#endif

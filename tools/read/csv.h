/* SPDX-License-Identifier: MIT */
/* Reads CSV dumps back into snapshots, one at a time. */
#ifndef TOOLS_READ_CSV_H
#define TOOLS_READ_CSV_H

#include "tools/read/lines.h"

#include <benchctr/snapshot.h>

struct csv_reader;

/* Reads up to the header. NULL after a failure, which is reported here. */
struct csv_reader *csv_open(struct lines *lines);
void csv_close(struct csv_reader *csv);

/* As read_json(). */
enum read_result csv_next(struct csv_reader *csv,
			  struct bctr_snapshot **snapshot);

/* Of the dump that csv_next() gave, as it reads one row ahead. */
uint64_t csv_last_line(const struct csv_reader *csv);

#endif

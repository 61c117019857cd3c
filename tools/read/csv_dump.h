/* SPDX-License-Identifier: MIT */
/* Builds one snapshot from its CSV rows, which may come in any order. */
#ifndef TOOLS_READ_CSV_DUMP_H
#define TOOLS_READ_CSV_DUMP_H

#include "tools/common/by_name.h"
#include "tools/read/columns.h"

#include <benchctr/snapshot.h>

struct csv_dump {
	struct bctr_snapshot *snapshot; /* NULL between dumps */
	uint64_t first_line;
	struct by_name threads;
	uint64_t refused, cpu_ns, peak_bytes;

	/* Rows of data: as the writer counted, and as found. */
	uint64_t rows_written, rows_found;

	/* Numbers that look rounded: as the writer counted, and as found. */
	uint64_t round_written;
	uint64_t round_found;
	uint64_t round_line;
	uint64_t round_example;
};

/* These leave their failures in row->status. */
void csv_dump_begin(struct csv_dump *dump, struct row *row,
		    const struct bctr_snapshot_info *info);

/* False if the kind of row is unknown. */
bool csv_dump_add(struct csv_dump *dump, struct row *row);

/* Hands over the snapshot, or NULL after a failure, and clears `dump`. */
struct bctr_snapshot *csv_dump_finish(struct csv_dump *dump, struct row *row);
void csv_dump_clear(struct csv_dump *dump);

#endif

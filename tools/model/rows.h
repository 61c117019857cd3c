/* SPDX-License-Identifier: MIT */
/* Turns snapshots into rows: reads and pools sources, checks invariants. */
#ifndef TOOLS_MODEL_ROWS_H
#define TOOLS_MODEL_ROWS_H

#include "tools/common/identity.h"
#include "tools/model/model.h"

/* table.c. Prints a model's values on standard output, as they come. */

struct row {
	uint64_t number; /* from 1; 0 for the Total, which has no start */
	uint64_t start;
	const struct bctr_snapshot_info *info; /* NULL for the Total */
};

struct table {
	const struct model *model;
	bool shares; /* in every row, where the format would leave them out */
	enum bctr_format format;
};

/* Puts any header before row 1. */
void table_print(const struct table *table, struct row row);

struct rows {
	struct model *model;
	struct table table;
	const struct lines *input; /* for messages */
	uint64_t line; /* likewise: where the row ends */
	const char *noun; /* what the input calls a row */
	const char *window; /* a glob, if only such windows make rows */

	uint64_t n;
	bool broken;
	bool lacks_counts; /* a note has said so */
	uint64_t overlapping[2]; /* the first two rows of windows that do */
	struct identities of_dumps, of_windows; /* each process's history */
	struct identities unchanged; /* what its windows leave out */
	/* Windows lie within dumps, so the two are pooled apart. */
	struct pool {
		bool used;
		struct reading readings[MAX_SOURCES];
	} dumps, windows;
};

/* Prints the snapshot's row, if the model wants one. */
enum status rows_add(struct rows *rows, struct bctr_snapshot *snapshot);

/* Prints the Total. Fails if an invariant broke, or was never checked. */
enum status rows_finish(struct rows *rows);

void rows_free(struct rows *rows);

/* unchanged.c. Give it every dump, in order. It adds to those of windows. */
enum status unchanged_add(struct identities *processes,
			  const struct model *model,
			  struct bctr_snapshot *dump);
void unchanged_clear(struct identities *processes);

#endif

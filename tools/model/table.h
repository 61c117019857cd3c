/* SPDX-License-Identifier: MIT */
/* Prints a model's values on standard output, each row as it comes. */
#ifndef TOOLS_MODEL_TABLE_H
#define TOOLS_MODEL_TABLE_H

#include "tools/model/model.h"

struct row {
	uint64_t number; /* from 1; 0 for the Total, which has no start */
	uint64_t start;
	const struct bctr_snapshot_info *info; /* NULL for the Total */
};

struct table {
	const struct model *model;
	bool shares; /* in every row, where the format would leave them out */
	void (*print)(const struct table *table, struct row row);
};

/* Sets `print`, which puts any header before row 1. */
enum status table_set_format(struct table *table, const char *name);

#endif
